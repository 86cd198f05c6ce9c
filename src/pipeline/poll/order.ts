import type { RegistryName } from '../../packages/package.js';
import { forEachInTurns } from '../../support/turns.js';
import { parseVersion, sortByVersion, type Version } from '../../versions/version.js';

/** What `sortByVersion` returns, without keeping the process waiting: each release's prereleases are sorted apart. */
export async function sortInTurns<T extends { version: string }>(
  registry: RegistryName,
  releases: readonly T[],
): Promise<(T & { parsed: Version })[]> {
  const groups = new Map<string, { version: string; members: T[] }>();
  await forEachInTurns(releases, (release) => {
    const [numbers] = parseVersion(registry, release.version)?.key.split('-') ?? [];
    if (numbers === undefined) return;
    const group = groups.get(numbers) ?? { version: release.version, members: [] };
    group.members.push(release);
    groups.set(numbers, group);
  });
  const sorted: (T & { parsed: Version })[][] = [];
  await forEachInTurns(sortByVersion(registry, [...groups.values()]), ({ members }) => {
    sorted.push(sortByVersion(registry, members));
  });
  return sorted.flat();
}
