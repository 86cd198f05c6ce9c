import type { Insertable } from 'kysely';
import { batches } from './batches.js';
import type { Db, Tables } from './tables.js';

export type NewsItem = Pick<Insertable<Tables['news']>, 'destination' | 'release_id' | 'kind'>;

export async function addNews(db: Db, items: readonly NewsItem[], now: number): Promise<void> {
  for (const batch of batches(items)) {
    await db
      .insertInto('news')
      .values(batch.map((item) => ({ ...item, created_at: now, next_try_at: now })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** Makes waiting news due, because something that it may wait for has happened. True if there was any. */
export async function wakeNews(db: Db, now: number, family?: string): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('news')
    .set((eb) => ({ next_try_at: now, wakes: eb('wakes', '+', 1) }))
    .$if(family !== undefined, (query) =>
      query.where(({ exists, selectFrom }) =>
        exists(
          selectFrom('releases')
            .innerJoin('packages', 'packages.id', 'releases.package_id')
            .select('releases.id')
            .whereRef('releases.id', '=', 'news.release_id')
            .where('packages.family', '=', family ?? ''),
        ),
      ),
    )
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

/** Whoever was told, or is being told, that the release could not be analysed hears the result if there is one. */
export async function followUp(trx: Db, releaseId: number, now: number): Promise<void> {
  const told = await trx
    .selectFrom('releases')
    .innerJoin('packages', 'packages.id', 'releases.package_id')
    .innerJoin('watches', 'watches.package_id', 'packages.id')
    .innerJoin('alerts', (join) =>
      join
        .onRef('alerts.family', '=', 'packages.family')
        .onRef('alerts.destination', '=', 'watches.destination')
        .onRef('alerts.version_key', '=', 'releases.version_key'),
    )
    .select('alerts.destination')
    .where('releases.id', '=', releaseId)
    .where('alerts.kind', '=', 'release')
    .union(
      trx
        .selectFrom('news')
        .select('destination')
        .where('release_id', '=', releaseId)
        .where('kind', '!=', 'withdrawal'),
    )
    .execute();
  const items = told.map(({ destination }): NewsItem => ({ destination, release_id: releaseId, kind: 'reanalysis' }));
  await addNews(trx, items, now);
}
