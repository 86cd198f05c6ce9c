// What Slack's `diff` leaves in the store.
import { describe, expect, test } from 'vitest';
import { REQUEST_LIMIT, requestListedComparison } from '../../src/pipeline/compare/on-demand.js';
import { HOUR } from '../../src/support/units.js';
import { createPages } from '../../src/web/pages/pages.js';
import { install, SETUPS } from '../support/service.js';

const [ACME, BOLT] = ['@pulumi/acme', '@pulumi/bolt'];
const VERSIONS = ['1.0.0', '1.1.0', '1.2.0', '1.3.0', '1.4.0', '1.5.0'];

async function ask(service, name, from, to) {
  const { releases } = await service.registries.npm.list(name);
  const listed = [from, to].map((wanted) => releases.find(({ version }) => version === wanted));
  return requestListedComparison(service, { registry: 'npm', name }, ...listed);
}

async function stored(db, table, column) {
  return (await db.selectFrom(table).select(column).orderBy(column).execute()).map((row) => row[column]);
}

describe.each(SETUPS)('%s', (setup) => {
  test('of a package that nobody watches, only the two releases are stored, and watching it later works', async () => {
    const world = await install(setup);
    for (const version of VERSIONS) world.publish(ACME, version);
    await world.withService((service) => ask(service, ACME, '1.1.0', '1.4.0'));
    await world.settle();
    await world.withService(async (service) => {
      expect(await stored(service.db, 'releases', 'version')).toEqual(['1.1.0', '1.4.0']);
      const pages = createPages(service);
      expect((await pages.request(`/npm/${ACME}/1.1.0/1.4.0`)).status).toBe(200);
      // Either page would pass 1.1.0 off as a first release.
      for (const path of [`/npm/${ACME}`, `/npm/${ACME}/1.1.0`]) {
        expect(await (await pages.request(path)).text()).toContain('is not watched');
      }
    });

    world.configure({ subscriptions: [{ name: 'team', packages: ACME, to: 'slack:C01' }] });
    await world.settle(HOUR);
    world.publish(ACME, '1.6.0');
    await world.settle(HOUR);
    expect(world.headlines()).toEqual(['acme 1.6.0: no SDK breaks found']);
  });

  test('a request that is over the limit stores nothing', async () => {
    const world = await install(setup);
    for (const name of [ACME, BOLT]) for (const version of VERSIONS) world.publish(name, version);
    const pairs = VERSIONS.flatMap((from) => VERSIONS.filter((to) => to !== from).map((to) => [from, to]));
    await world.withService(async (service) => {
      for (const pair of pairs.slice(0, REQUEST_LIMIT.count)) await ask(service, ACME, ...pair);
      await expect(ask(service, BOLT, '1.0.0', '1.1.0')).rejects.toThrow('Too many comparisons');
      expect(await stored(service.db, 'packages', 'name')).toEqual([ACME]);
      expect(await stored(service.db, 'releases', 'version')).toEqual(VERSIONS);
    });
  });
});

test("a watched package's new release is left to its poll, and so is still announced", async () => {
  const world = await install('embedded', { subscriptions: [{ name: 'team', packages: ACME, to: 'slack:C01' }] });
  world.publish(ACME, '1.0.0');
  await world.settle();
  world.publish(ACME, '1.1.0');
  const asked = world.withService((service) => ask(service, ACME, '1.0.0', '1.1.0'));
  await expect(asked).rejects.toThrow('1.1.0 has only just appeared');
  await world.settle(HOUR);
  expect(world.headlines()).toEqual(['acme 1.1.0: no SDK breaks found']);
});
