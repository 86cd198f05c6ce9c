import { freshStart } from '../store/comparisons.js';
import { addReanalysisAlerts, wakePendingAlerts } from '../store/pending-alerts.js';
import type { Db } from '../store/tables.js';
import { WORK_TABLES } from '../store/work.js';

export type Retried = Record<(typeof WORK_TABLES)[number], number>;

/** Makes everything that failed due again, and returns how much of each kind there was. */
export function retryFailures(db: Db, now: number): Promise<Retried> {
  return db.transaction().execute(async (trx) => {
    const retried: Retried = { patterns: 0, packages: 0, comparisons: 0, deliveries: 0 };
    for (const table of WORK_TABLES) {
      const { numUpdatedRows } = await trx
        .updateTable(table)
        .set({ next_try_at: now })
        .where('failing_since', 'is not', null)
        .where('next_try_at', 'is not', null)
        .where('claimed_by', 'is', null)
        .executeTakeFirst();
      retried[table] = Number(numUpdatedRows);
    }

    // A refused body was never accepted, so it is composed afresh: the fix may have been to the config.
    const { numUpdatedRows: refused } = await trx
      .updateTable('deliveries')
      .set({ state: 'waiting', next_try_at: now, failures: 0, body: null })
      .where('failing_since', 'is not', null)
      .where('state', '=', 'refused')
      .executeTakeFirst();
    retried.deliveries += Number(refused);

    const revived = await trx
      .updateTable('comparisons')
      .set(freshStart(now))
      .where('failing_since', 'is not', null)
      .where('state', '=', 'failed')
      .where('purpose', '=', 'release')
      .returning('to_id')
      .execute();
    retried.comparisons += revived.length;
    for (const { to_id } of revived) await addReanalysisAlerts(trx, to_id, now);
    await wakePendingAlerts(trx, now);
    return retried;
  });
}
