// Pending alerts that routing turned into nothing. They are kept for a week, for `status`; no decision reads them.
import type { DropReason } from '../alerts/reasons.js';
import { DAY } from '../support/units.js';
import { batches } from './lists.js';
import type { Db, TableRow } from './tables.js';

const KEPT_FOR = 7 * DAY;

/** For each reason, so that a stream of prereleases does not crowd out the one drop that somebody is looking for. */
const LISTED_PER_REASON = 100;

export async function addDrops(
  trx: Db,
  destination: string,
  dropped: readonly { kind: TableRow<'drops'>['kind']; release: { id: number } }[],
  reason: DropReason,
  now: number,
): Promise<void> {
  for (const batch of batches(dropped)) {
    const rows = batch.map(({ kind, release }) => ({
      destination,
      release_id: release.id,
      kind,
      reason,
      dropped_at: now,
    }));
    await trx.insertInto('drops').values(rows).execute();
  }
}

/** Newest first. */
export function recentDrops(db: Db, now: number) {
  const ranked = db
    .selectFrom('drops')
    .selectAll()
    .select(({ fn }) =>
      fn
        .agg<number>('row_number')
        .over((over) => over.partitionBy('reason').orderBy('id', 'desc'))
        .as('place'),
    )
    .where('dropped_at', '>=', now - KEPT_FOR);
  return db
    .selectFrom(ranked.as('drops'))
    .innerJoin('releases', 'releases.id', 'drops.release_id')
    .innerJoin('packages', 'packages.id', 'releases.package_id')
    .select(['destination', 'registry', 'name', 'version', 'kind', 'reason', 'dropped_at'])
    .where('place', '<=', LISTED_PER_REASON)
    .orderBy('drops.id', 'desc')
    .execute();
}

export async function pruneDrops(db: Db, now: number): Promise<void> {
  await db
    .deleteFrom('drops')
    .where('dropped_at', '<', now - KEPT_FOR)
    .execute();
}
