import type { RegistryName } from '../../ecosystems/ecosystems.js';
import { parseVersion, sortByVersion } from '../../ecosystems/version.js';
import type { Version } from '../../ecosystems/version-schemes.js';
import { forEachYielding } from '../../support/yielding.js';

/** What `sortByVersion` returns, without keeping the process waiting: each release's prereleases are sorted apart. */
export async function sortYielding<T extends { version: string }>(
  registry: RegistryName,
  releases: readonly T[],
): Promise<(T & { parsed: Version })[]> {
  const groups = new Map<string, { version: string; members: T[] }>();
  await forEachYielding(releases, (release) => {
    const [numbers] = parseVersion(registry, release.version)?.key.split('-') ?? [];
    if (numbers === undefined) return;
    const group = groups.get(numbers) ?? { version: release.version, members: [] };
    group.members.push(release);
    groups.set(numbers, group);
  });
  const sorted: (T & { parsed: Version })[][] = [];
  await forEachYielding(sortByVersion(registry, [...groups.values()]), ({ members }) => {
    sorted.push(sortByVersion(registry, members));
  });
  return sorted.flat();
}
