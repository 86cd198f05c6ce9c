// Clears away what was on its way to a destination that no longer wants it.
import type { Subscription } from '../alerts/subscription.js';
import { batches } from '../store/batches.js';
import type { Db } from '../store/tables.js';
import { DAY } from '../support/units.js';

/** Longer than a monthly digest's period, so that a subscription removed by a slip comes back with its digest. */
const ORPHANS_KEPT = 40 * DAY;

export async function dropOldOrphans(trx: Db, now: number): Promise<void> {
  const watching = trx.selectFrom('watches').select('destination');
  await trx
    .deleteFrom('alerts')
    .where('schedule', 'is not', null)
    .where('destination', 'not in', watching)
    .where('created_at', '<', now - ORPHANS_KEPT)
    .execute();
  await trx.deleteFrom('left_out').where('destination', 'not in', watching).execute();
}

export async function dropUnwatchedNews(trx: Db): Promise<void> {
  await trx
    .deleteFrom('news')
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('watches')
            .innerJoin('releases', 'releases.package_id', 'watches.package_id')
            .select('releases.id')
            .whereRef('releases.id', '=', 'news.release_id')
            .whereRef('watches.destination', '=', 'news.destination'),
        ),
      ),
    )
    .execute();
}

/** Returns the destination of each. */
export async function cancelDeliveries(trx: Db, subscriptions: Subscription[], operator = ''): Promise<string[]> {
  const subscribed = ['', ...new Set(subscriptions.flatMap(({ to }) => to))];
  const cancelled = await trx
    .updateTable('deliveries')
    .set({ state: 'cancelled', next_try_at: null, claimed_by: null, error: null, failing_since: null })
    .where('state', 'in', ['waiting', 'refused'])
    .where((eb) =>
      eb.or([
        eb('kind', '=', 'notice').and('destination', '!=', operator),
        eb('kind', '!=', 'notice').and('destination', 'not in', subscribed),
      ]),
    )
    .returning(['id', 'destination', 'uncertain_since'])
    .execute();
  // What cannot have arrived is forgotten, so that a backfill or a handover can still tell it.
  const unseen = cancelled.filter(({ uncertain_since }) => uncertain_since === null).map(({ id }) => id);
  await forgetAlerts(trx, 'delivery_id', unseen);
  return cancelled.map(({ destination }) => destination);
}

/** As if they had never been, so that the destination can be told again. */
export async function forgetAlerts(trx: Db, by: 'id' | 'delivery_id', keys: number[]): Promise<void> {
  const forgotten = [];
  for (const batch of batches(keys)) {
    const deletion = trx.deleteFrom('alerts').where(by, 'in', batch);
    forgotten.push(...(await deletion.returning(['destination', 'family', 'kind', 'release_ids']).execute()));
  }
  // A withdrawal's message also speaks for the versions that went with it.
  for (const { release_ids, ...alike } of forgotten.filter(({ kind }) => kind === 'withdrawal')) {
    for (const ids of batches<number>(JSON.parse(release_ids))) {
      await trx
        .deleteFrom('alerts')
        .where((eb) => eb.and(alike))
        .where('version_key', 'in', trx.selectFrom('releases').select('version_key').where('id', 'in', ids))
        .execute();
    }
  }
}
