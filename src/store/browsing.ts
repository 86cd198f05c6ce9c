// What the pages read, and the one thing that they write: a reader's request for a comparison.
import type { ExpressionBuilder } from 'kysely';
import type { PackageRef } from '../ecosystems/package.js';
import { MINUTE } from '../support/units.js';
import { type ComparisonRow, ensureComparison, findComparison, freshStart } from './comparisons.js';
import type { Db, Row, Tables } from './tables.js';

/** How many comparisons all readers together may start. */
export const REQUEST_LIMIT = { count: 20, window: 10 * MINUTE };
/** How long a failure stands before a reader may try again. */
const RETRY_PAUSE = 5 * MINUTE;

function packages(db: Db) {
  return db
    .selectFrom('packages')
    .select(['id', 'registry', 'name', 'family', 'state', 'polled_at', 'error'])
    .select((eb) =>
      eb.selectFrom('watches').select('package_id').whereRef('package_id', '=', 'packages.id').limit(1).as('watched'),
    );
}

export type KnownPackage = Awaited<ReturnType<typeof watchedPackages>>[number];

export function findPackage(db: Db, { registry, name }: PackageRef): Promise<KnownPackage | undefined> {
  return packages(db).where('registry', '=', registry).where('name', '=', name).executeTakeFirst();
}

export function findTwin(db: Db, { family, registry }: KnownPackage): Promise<KnownPackage | undefined> {
  return packages(db)
    .where('family', '=', family)
    .where('registry', '!=', registry)
    .where('state', '=', 'listed')
    .executeTakeFirst();
}

/** Twins side by side. A provider's name stands for a package on each registry, of which one may not exist. */
export function watchedPackages(db: Db) {
  return packages(db)
    .where('id', 'in', db.selectFrom('watches').select('package_id'))
    .where((eb) => eb.or([eb('required', '=', 1), eb('state', 'is', null), eb('state', '!=', 'unknown')]))
    .orderBy('family')
    .orderBy('registry')
    .execute();
}

const RELEASE_COLUMNS = [
  'id',
  'version',
  'stage',
  'published_at',
  'missing_since',
  'withdrawn',
  'withdrawal_reason',
  'baseline_id',
  'prerelease_id',
] as const;

export type KnownRelease = Pick<Row<'releases'>, (typeof RELEASE_COLUMNS)[number]>;

export function releasesOf(db: Db, packageId: number): Promise<KnownRelease[]> {
  return db.selectFrom('releases').select(RELEASE_COLUMNS).where('package_id', '=', packageId).execute();
}

export function comparisonsTo(db: Db, releaseIds: number[]) {
  if (releaseIds.length === 0) return Promise.resolve([]);
  return db
    .selectFrom('comparisons')
    .select(['from_id', 'to_id', 'state', 'verdict', 'problematic', 'headline'])
    .where('to_id', 'in', releaseIds)
    .execute();
}

/** A pattern also matches libraries and tools: what was read and is no provider is news only if somebody named it. */
function isOfMatchedLibrary(eb: ExpressionBuilder<Tables, 'comparisons'>) {
  const watches = eb
    .selectFrom('releases')
    .innerJoin('watches', 'watches.package_id', 'releases.package_id')
    .select('by_pattern')
    .whereRef('releases.id', '=', 'comparisons.to_id');
  return eb.and([
    eb('state', '=', 'done'),
    eb('provider', 'is', null),
    eb.not(eb.exists(watches.where('by_pattern', '=', 0))),
  ]);
}

/** The releases that were reported last, newest first. The page is cut from an index before anything is joined. */
export function recentReleases(db: Db, offset: number, limit: number) {
  const recent = db
    .selectFrom('comparisons')
    .select(['id', 'created_at', 'from_id', 'to_id', 'state', 'verdict', 'problematic', 'headline'])
    .where('purpose', '=', 'release')
    .where((eb) => eb.not(isOfMatchedLibrary(eb)))
    .orderBy('created_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit)
    .offset(offset);
  return db
    .selectFrom(recent.as('recent'))
    .innerJoin('releases', 'releases.id', 'recent.to_id')
    .innerJoin('packages', 'packages.id', 'releases.package_id')
    .leftJoin('releases as baseline', 'baseline.id', 'recent.from_id')
    .leftJoin('releases as prerelease', 'prerelease.id', 'releases.prerelease_id')
    .select([
      'recent.state',
      'recent.verdict',
      'recent.problematic',
      'recent.headline',
      'packages.registry',
      'packages.name',
    ])
    .select(['releases.version', 'releases.published_at', 'releases.discovered_at', 'releases.withdrawn'])
    .select(['baseline.version as from', 'prerelease.stage as promotes'])
    .orderBy('recent.created_at', 'desc')
    .orderBy('recent.id', 'desc')
    .execute();
}

/** When a reader may start a failed comparison again. Null for one that an alert rests on, which is the operator's. */
export function retryableAt({ state, purpose, tried_at, created_at }: ComparisonRow): number | null {
  return state === 'failed' && purpose !== 'release' ? (tried_at ?? created_at) + RETRY_PAUSE : null;
}

export function canBeRequested(comparison: ComparisonRow | undefined, now: number): boolean {
  return !comparison || (retryableAt(comparison) ?? Number.POSITIVE_INFINITY) <= now;
}

/** Puts a pair in line for a reader, or says when the limit will allow it. */
export function requestComparison(
  db: Db,
  pair: [number, number],
  now: number,
): Promise<ComparisonRow | { allowedAt: number }> {
  return db.transaction().execute(async (trx) => {
    // Writing one row makes the requests of all replicas take turns.
    await trx
      .updateTable('settings')
      .set((eb) => ({ value: eb.ref('value') }))
      .where('key', '=', 'installation')
      .execute();
    const existing = await findComparison(trx, ...pair);
    if (existing && !canBeRequested(existing, now)) return existing;

    const blocking = await trx
      .selectFrom('comparisons')
      .select('created_at')
      .where('purpose', '=', 'page')
      .where('created_at', '>', now - REQUEST_LIMIT.window)
      .orderBy('created_at', 'desc')
      .limit(1)
      .offset(REQUEST_LIMIT.count - 1)
      .executeTakeFirst();
    if (blocking) return { allowedAt: blocking.created_at + REQUEST_LIMIT.window };

    if (existing) {
      // As a new request: it counts towards the limit, and stays out of the lane that alerts wait on.
      await trx
        .updateTable('comparisons')
        .set({ ...freshStart(now), purpose: 'page', created_at: now })
        .where('id', '=', existing.id)
        .where('state', '=', 'failed')
        .where('purpose', '=', existing.purpose)
        .execute();
    }
    return ensureComparison(trx, pair, 'page', now);
  });
}
