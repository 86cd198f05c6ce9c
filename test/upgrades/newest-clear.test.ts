import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newestClear } from '../../src/upgrades/newest-clear.js';

/** Releases are 0 to count - 1, and a project is the first release that blocks it. */
async function search(count, limits, faulty = []) {
  const projects = limits.map((limit) => ({ limit }));
  const probes = [];
  const probe = async (release, some) => {
    probes.push(release);
    return some.map(({ limit }) => (faulty.includes(release) ? 'faulty' : release < limit ? 'clear' : 'blocked'));
  };
  const found = await newestClear([...Array(count).keys()], projects, probe);
  return { found: projects.map((project) => found.get(project) ?? -1), probes };
}

test('finds the release before each first break, and probes none twice', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(200), fc.array(fc.nat(220), { minLength: 1, maxLength: 6 }), async (count, limits) => {
      const { found, probes } = await search(count, limits);
      expect(found).toEqual(limits.map((limit) => Math.min(limit, count) - 1));
      expect(new Set(probes).size).toBe(probes.length);
      expect(probes.length).toBeLessThanOrEqual(new Set(limits).size * Math.ceil(Math.log2(count + 1)));
    }),
    { seed: 1 },
  ));

test('passes over a faulty release, and never names it', async () => {
  expect((await search(15, [12], [7])).found).toEqual([11]);
  expect((await search(15, [12], [11])).found).toEqual([10]);
});

test('a fault that lasts costs only a few more probes', async () => {
  const { found, probes } = await search(127, [127], [...Array(127).keys()].slice(5));
  expect([found, probes.length]).toEqual([[4], 10]);
});
