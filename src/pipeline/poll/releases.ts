// Brings a package's stored releases into line with what its registry lists. A package can have 10,000, and SQLite
// serves nobody else during a transaction, so the differences are worked out before it begins.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Insertable, Updateable } from 'kysely';
import type { Version } from '../../ecosystems/version-schemes.js';
import type { ListedRelease, Listing } from '../../registries/registry.js';
import { batches } from '../../store/batches.js';
import type { Db, Row, Tables } from '../../store/tables.js';
import { MINUTE } from '../../support/units.js';
import { forEachYielding } from '../../support/yielding.js';
import { sortYielding } from './order.js';

type Release = Row<'releases'>;

export interface ReleasePlan {
  /** Lowest version first. */
  fresh: Insertable<Tables['releases']>[];
  updates: [Release, Updateable<Tables['releases']>][];
  /** Every version, stored or fresh, lowest first. Null where the registry listed none. */
  order: Version[] | null;
}

export interface ReleaseChanges {
  /** Lowest version first. */
  discovered: Release[];
  withdrawn: Release[];
}

/** Caches in front of both registries serve a stale page for up to about a quarter of an hour. */
const LONGEST_STALE_REPLY = 30 * MINUTE;

const PAGE = 1000;

/** What a package has before its first poll is news to nobody, so that is stored right away, a batch at a time. */
export async function prepareReleases(
  db: Db,
  pkg: Row<'packages'>,
  listing: Listing,
  moved: boolean,
  now: number,
): Promise<ReleasePlan> {
  if (listing.state === 'unpublished' || listing.state === 'quarantined') {
    const gone = { missing_since: now, withdrawn: listing.state, withdrawal_reason: listing.reason };
    const present = (await storedReleases(db, pkg)).filter(({ missing_since }) => missing_since === null);
    return { fresh: [], updates: present.map((release) => [release, gone]), order: null };
  }
  if (listing.state !== 'listed') return { fresh: [], updates: [], order: null };

  const known = await storedReleases(db, pkg);
  const spellings = new Set(listing.releases.map(({ version }) => version));
  const sorted = await sortYielding<{ version: string; entry?: ListedRelease }>(pkg.registry, [
    ...listing.releases.map((entry) => ({ version: entry.version, entry })),
    ...known.filter(({ version }) => !spellings.has(version)),
  ]);
  const listed = new Map(sorted.flatMap(({ parsed, entry }) => (entry ? [[parsed.key, { parsed, entry }]] : [])));
  const knownKeys = new Set(known.map(({ version_key }) => version_key));
  const order = [...new Map(sorted.map(({ parsed }) => [parsed.key, parsed])).values()];
  const plan: ReleasePlan = { fresh: [], updates: [], order };
  await forEachYielding(listed.values(), ({ parsed: { key, stage }, entry }) => {
    if (knownKeys.has(key)) return;
    plan.fresh.push({ package_id: pkg.id, version_key: key, stage, discovered_at: now, ...columnsOf(entry) });
  });

  const revised = listing.revision !== null && pkg.revision !== null && listing.revision > pkg.revision;
  const latestDiscovery = known
    .filter(({ version_key }) => listed.has(version_key))
    .reduce((latest, { discovered_at }) => Math.max(latest, discovered_at), plan.fresh.length > 0 ? now : 0);
  await forEachYielding(known, (release) => {
    const entry = listed.get(release.version_key)?.entry;
    if (entry) {
      const columns = columnsOf(entry);
      if (differs(release, columns)) plan.updates.push([release, columns]);
    } else if (release.missing_since === null || !release.withdrawn) {
      // A stale reply is an old one. This one is not, if it is a later revision or holds a later release.
      const certain = moved || revised || latestDiscovery > release.discovered_at;
      const withdrawn = release.withdrawn ?? (certain ? 'unpublished' : null);
      plan.updates.push([release, { missing_since: release.missing_since ?? now, withdrawn }]);
    }
  });

  if (pkg.polled_at !== null) return plan;
  for (const batch of batches(plan.fresh)) {
    await inserting(db, batch).execute();
    await nextTurn();
  }
  return { ...plan, fresh: [] };
}

/** What a registry that has `moved` adds or lacks is recorded, and is no news. */
export async function recordReleases(
  trx: Db,
  pkg: Row<'packages'>,
  { fresh, updates }: ReleasePlan,
  moved: boolean,
  now: number,
): Promise<ReleaseChanges> {
  const changes: ReleaseChanges = { discovered: [], withdrawn: [] };
  const update = async (release: Release, values: Updateable<Tables['releases']>) => {
    await trx.updateTable('releases').set(values).where('id', '=', release.id).execute();
    if (values.withdrawn && !release.withdrawn) changes.withdrawn.push(release);
  };

  for (const batch of batches(fresh))
    changes.discovered.push(...(await inserting(trx, batch).returningAll().execute()));
  changes.discovered.sort((a, b) => a.id - b.id);
  for (const [release, values] of updates) await update(release, values);

  const longMissing = releasesOf(trx, pkg)
    .where('missing_since', '<=', now - LONGEST_STALE_REPLY)
    .where('withdrawn', 'is', null);
  for (const release of await longMissing.execute()) await update(release, { withdrawn: 'unpublished' });
  return moved ? { discovered: [], withdrawn: [] } : changes;
}

function releasesOf(db: Db, pkg: Row<'packages'>) {
  return db.selectFrom('releases').selectAll().where('package_id', '=', pkg.id);
}

/** In the order of their discovery. */
async function storedReleases(db: Db, pkg: Row<'packages'>): Promise<Release[]> {
  const releases: Release[] = [];
  for (;;) {
    const after = releases.at(-1)?.version_key ?? '';
    const page = await releasesOf(db, pkg)
      .where('version_key', '>', after)
      .orderBy('version_key')
      .limit(PAGE)
      .execute();
    releases.push(...page);
    if (page.length < PAGE) return releases.sort((a, b) => a.id - b.id);
    await nextTurn();
  }
}

/** The slash command may be storing the same history. */
function inserting(db: Db, rows: ReleasePlan['fresh']) {
  return db
    .insertInto('releases')
    .values(rows)
    .onConflict((conflict) => conflict.doNothing());
}

function columnsOf({ version, files, publishedAt, withdrawal }: ListedRelease) {
  return {
    version,
    files: JSON.stringify(files),
    published_at: publishedAt,
    missing_since: null,
    withdrawn: withdrawal?.how ?? null,
    withdrawal_reason: withdrawal?.reason ?? null,
  };
}

function differs(release: Release, columns: Partial<Release>): boolean {
  const stored: Record<string, unknown> = release;
  return Object.entries(columns).some(([column, value]) => stored[column] !== value);
}
