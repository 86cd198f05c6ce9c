import { chooseBaseline } from '../../ecosystems/baseline.js';
import { sortByVersion } from '../../ecosystems/version.js';
import type { Version } from '../../ecosystems/version-schemes.js';
import { demoteFormerBaselines } from '../../store/comparisons.js';
import type { StoredPackage } from '../../store/packages.js';
import { isAvailable, releaseSummaries, releasesNeedingBaseline, setBaseline } from '../../store/releases.js';
import type { Db } from '../../store/tables.js';

export interface OrderedRelease {
  id: number;
  parsed: Version;
  publishedAt: number | null;
  discoveredAt: number;
  available: boolean;
}

/** Lowest version first. */
export async function orderedReleases(trx: Db, pkg: StoredPackage): Promise<OrderedRelease[]> {
  return sortByVersion(pkg.registry, await releaseSummaries(trx, pkg.id)).map((release) => ({
    id: release.id,
    parsed: release.parsed,
    publishedAt: release.published_at,
    discoveredAt: release.discovered_at,
    available: isAvailable(release),
  }));
}

/**
 * Gives a baseline to each release that someone is to be told of. It is chosen once, and again only if it vanishes
 * before the comparison is done.
 */
export async function assignBaselines(trx: Db, pkg: StoredPackage, ordered: OrderedRelease[]): Promise<void> {
  const needing = await releasesNeedingBaseline(trx, pkg.id);
  for (const [position, release] of ordered.entries()) {
    if (!needing.has(release.id)) continue;
    const choice = chooseBaseline(release.parsed, ordered.slice(0, position).reverse());
    await demoteFormerBaselines(trx, release.id, choice.baseline?.id ?? null);
    await setBaseline(trx, release.id, choice);
  }
}
