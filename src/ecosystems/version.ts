import { ECOSYSTEMS, type RegistryName } from './ecosystems.js';
import { PEP_440, SEMVER, type Version } from './version-schemes.js';

/** Null for text that the registry's own scheme cannot order. */
export function parseVersion(registry: RegistryName, text: string): Version | null {
  return ECOSYSTEMS[registry].versions.parse(text);
}

/** For versions that users write, in any registry's spelling. */
export function parseAnyVersion(text: string): Version | null {
  // `1.0.0-post.1` is valid in both, and Pulumi means PEP 440's post-release by it.
  return PEP_440.parse(text.trim()) ?? SEMVER.parse(text.trim());
}

/** Orders two versions by their registry's rules; the schemes disagree about `dev`. Unparsable text sorts first. */
export function compareVersions(registry: RegistryName, a: string, b: string): number {
  return ECOSYSTEMS[registry].versions.compare(a, b);
}

/** For showing a version, which may come from a twin or from an archive, beside others of this registry. */
export function spellVersion(registry: RegistryName, text: string): string {
  return ECOSYSTEMS[registry].versions.spell(text);
}

/** The listed version that `wanted` names, whichever way it is spelled. */
export function findVersion<T extends { version: string }>(
  registry: RegistryName,
  releases: readonly T[],
  wanted: string,
): T | undefined {
  const key = (parseVersion(registry, wanted.trim()) ?? parseAnyVersion(wanted))?.key;
  return (
    releases.find(({ version }) => version === wanted) ??
    (key === undefined ? undefined : releases.find(({ version }) => parseVersion(registry, version)?.key === key))
  );
}

/** Lowest first, without the versions that cannot be ordered. Parses each once, as a package can have 10,000. */
export function sortByVersion<T extends { version: string }>(
  registry: RegistryName,
  releases: readonly T[],
): (T & { parsed: Version })[] {
  const sortable = releases.flatMap((release) => {
    const parsed = parseVersion(registry, release.version);
    return parsed ? [{ ...release, parsed }] : [];
  });
  const hasEpoch = sortable.some(({ parsed }) => parsed.key.includes('!'));
  return sortable.sort(
    (a, b) => (hasEpoch ? 0 : compareNumbers(a.parsed, b.parsed)) || compareVersions(registry, a.version, b.version),
  );
}

function compareNumbers({ numbers: a }: Version, { numbers: b }: Version): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}
