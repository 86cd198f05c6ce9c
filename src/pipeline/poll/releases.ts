// Brings a package's stored releases into line with what its registry lists. A package can have 10,000, and SQLite
// serves nobody else during a transaction, so the differences are worked out before it begins.
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { sortByVersion } from '../../ecosystems/version.js';
import type { Version } from '../../ecosystems/version-schemes.js';
import type { ListedRelease, Listing } from '../../registries/registry.js';
import { batches } from '../../store/lists.js';
import type { StoredPackage } from '../../store/packages.js';
import {
  addReleases,
  asListed,
  asMissing,
  confirmMissing,
  type ReleaseRow,
  type ReleaseUpdate,
  releaseRows,
  updateRelease,
  wouldChange,
} from '../../store/releases.js';
import type { Db } from '../../store/tables.js';
import { MINUTE } from '../../support/units.js';
import { forEachYielding } from '../../support/yielding.js';

interface ReleasePlan {
  /** Lowest version first. */
  fresh: (ListedRelease & { parsed: Version })[];
  updates: [ReleaseRow, ReleaseUpdate][];
}

export interface ReleaseChanges {
  /** Lowest version first. */
  discovered: { id: number; version: string }[];
  withdrawn: { id: number }[];
}

export const NO_CHANGES: ReleaseChanges = { discovered: [], withdrawn: [] };

/** Caches in front of both registries serve a stale page for up to about a quarter of an hour. */
const LONGEST_STALE_REPLY = 30 * MINUTE;

/** `moved` says that the listing comes from another registry URL than the last one did. */
export async function planReleases(
  db: Db,
  pkg: StoredPackage,
  listing: Listing,
  moved: boolean,
  now: number,
): Promise<ReleasePlan> {
  if (listing.state === 'unchanged' || listing.state === 'unknown') return { fresh: [], updates: [] };
  const stored = await releaseRows(db, pkg.id);
  if (listing.state !== 'listed') {
    const gone = asMissing(now, listing.state, listing.reason);
    const present = stored.filter(({ missing_since }) => missing_since === null);
    return { fresh: [], updates: present.map((release) => [release, gone]) };
  }

  const listed = new Map(sortByVersion(pkg.registry, listing.releases).map((entry) => [entry.parsed.key, entry]));
  const storedKeys = new Set(stored.map(({ version_key }) => version_key));
  const fresh = [...listed.values()].filter(({ parsed }) => !storedKeys.has(parsed.key));

  const revised = listing.revision !== null && pkg.revision !== null && listing.revision > pkg.revision;
  const latestDiscovery = stored
    .filter(({ version_key }) => listed.has(version_key))
    .reduce((latest, { discovered_at }) => Math.max(latest, discovered_at), fresh.length > 0 ? now : 0);
  const updates: ReleasePlan['updates'] = [];
  await forEachYielding(stored, (release) => {
    const entry = listed.get(release.version_key);
    // A release may be absent only because the reply is stale, from before it was published. That cannot be so if the
    // reply is a later revision than the last, or lists a release that was discovered after this one.
    const goneIfAbsent = moved || revised || latestDiscovery > release.discovered_at;
    const update = entry ? asListed(entry) : asAbsent(release, goneIfAbsent, now);
    if (wouldChange(release, update)) updates.push([release, update]);
  });
  return { fresh, updates };
}

function asAbsent(release: ReleaseRow, isGone: boolean, now: number): ReleaseUpdate {
  const withdrawn = release.withdrawn ?? (isGone ? 'unpublished' : null);
  return asMissing(release.missing_since ?? now, withdrawn, release.withdrawal_reason);
}

/**
 * Nobody is told of the releases that a package has at its first poll, so they need not wait for the transaction.
 * Stores them a batch at a time, and returns the rest of the plan.
 */
export async function storeHistory(db: Db, pkg: StoredPackage, plan: ReleasePlan, now: number): Promise<ReleasePlan> {
  for (const batch of batches(plan.fresh)) {
    await yieldToEventLoop();
    await addReleases(db, pkg.id, batch, now);
  }
  return { ...plan, fresh: [] };
}

export async function recordReleases(
  trx: Db,
  pkg: StoredPackage,
  { fresh, updates }: ReleasePlan,
  now: number,
): Promise<ReleaseChanges> {
  const discovered = await addReleases(trx, pkg.id, fresh, now);
  const withdrawn: ReleaseChanges['withdrawn'] = [];
  for (const [release, update] of updates) {
    await updateRelease(trx, release.id, update);
    if (update.withdrawn && !release.withdrawn) withdrawn.push(release);
  }
  const longMissing = await confirmMissing(trx, pkg.id, now - LONGEST_STALE_REPLY);
  return { discovered, withdrawn: [...withdrawn, ...longMissing] };
}
