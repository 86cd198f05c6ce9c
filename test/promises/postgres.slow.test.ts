import { beforeAll, test } from 'vitest';
import { createDatabase, startPostgres } from '../support/servers.js';
import { expectToCarryOn } from './carrying-on.js';
import { RECORDINGS } from './recordings.js';

let server;
beforeAll(async () => {
  server = await startPostgres();
  return server.stop;
});

test.each(RECORDINGS)('a PostgreSQL dump of %s opens whole, sends what waited and repeats nothing', async (recording) =>
  expectToCarryOn(recording, await createDatabase(server.url)),
);
