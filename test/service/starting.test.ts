import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { OutageError } from '../../src/support/errors.js';
import { install } from '../support/service.js';

test('a database that fails just after it was opened is an outage, which the service waits out', async () => {
  const world = await install('cluster');
  await world.withService(({ db }) => sql`alter table settings rename to hidden`.execute(db));
  await expect(world.withService(() => {})).rejects.toThrow(OutageError);
});
