// When a subscription swaps one destination for another, as in correcting a typo, the new one carries on from the old.
import type { Alert } from '../alerts/message.js';
import { batches } from '../store/batches.js';
import { addPendingAlerts, type NewPendingAlert } from '../store/pending-alerts.js';
import type { Db, Row } from '../store/tables.js';
import { groupBy } from '../support/collections.js';
import { forgetAlerts } from './cleanup.js';

type Watch = Row<'watches'>;
type Interest = Pick<Watch, 'package_id' | 'destination' | 'subscriptions'>;

interface Move {
  from: Watch;
  to: string;
  /** False where another subscription keeps the old destination watching the package. */
  isLeft: boolean;
}

/** `before` and `after` are all the watches, either side of a change that is still to be made. */
export async function prepareHandover(trx: Db, before: Watch[], after: Interest[]): Promise<Move[]> {
  const heirs = groupBy(onlyIn(after, before), ({ slot }) => slot);
  const staying = new Set(after.map(({ package_id, destination }) => `${package_id} ${destination}`));
  const moves = onlyIn(before, after).flatMap(({ watch: from, slot }) => {
    const isLeft = !staying.has(`${from.package_id} ${from.destination}`);
    return (heirs.get(slot) ?? []).map(({ watch }) => ({ from, to: watch.destination, isLeft }));
  });
  // Takes the lock that a poll holds while it writes news, or that could go to the old watch unseen.
  for (const ids of batches(moves.map(({ from }) => from.package_id))) {
    await trx
      .updateTable('packages')
      .set('required', (eb) => eb.ref('required'))
      .where('id', 'in', ids)
      .execute();
  }
  return moves;
}

/**
 * What was never sent becomes news to the heir, so routing applies its filters and schedule, and passes over what it
 * has been told already.
 */
export async function handOver(trx: Db, moves: Move[], now: number): Promise<void> {
  for (const [destination, leaving] of groupBy(moves, ({ from }) => from.destination)) {
    const all = await untoldNews(trx, destination);
    const untold = groupBy(all, ({ package_id }) => package_id);
    const left = new Set<number | undefined>(leaving.filter(({ isLeft }) => isLeft).map(({ from }) => from.package_id));
    // Or the old destination's digest would tell it too, should it ever come back.
    const moved = [...groupBy(all, ({ digestAlert }) => digestAlert)].flatMap(([id, items]) =>
      id !== null && items.every(({ package_id }) => left.has(package_id)) ? [id] : [],
    );
    await forgetAlerts(trx, 'id', moved);
    for (const { from, to } of leaving) {
      // Or a release that appeared since the last poll would be history to the heir.
      await trx
        .updateTable('watches')
        .set({ started_at: from.started_at, announce: from.announce })
        .where((eb) => eb.and({ package_id: from.package_id, destination: to }))
        .where('started_at', 'is', null)
        .execute();
      const news = (untold.get(from.package_id) ?? []).map(({ release_id, kind }) => ({
        destination: to,
        release_id,
        kind,
      }));
      await addPendingAlerts(trx, news, now);
    }
  }
}

/** Each subscription that has a watch in `watches`, and not in `others`. Its `slot` is the same for any destination. */
function onlyIn<T extends Interest>(watches: T[], others: Interest[]): { watch: T; slot: string }[] {
  const slotsOf = ({ package_id, subscriptions }: Interest): string[] =>
    JSON.parse(subscriptions).map((name: string) => `${package_id} ${name}`);
  const shared = new Set(others.flatMap((watch) => slotsOf(watch).map((slot) => `${watch.destination} ${slot}`)));
  return watches.flatMap((watch) =>
    slotsOf(watch).flatMap((slot) => (shared.has(`${watch.destination} ${slot}`) ? [] : [{ watch, slot }])),
  );
}

/** Oldest first: what was refused, is still to be sent, waits for a digest, or has not been routed. */
async function untoldNews(trx: Db, destination: string) {
  // News first, since a router may turn it into an alert meanwhile.
  const unrouted = await trx
    .selectFrom('news')
    .select(['release_id', 'kind'])
    .where('destination', '=', destination)
    .orderBy('id')
    .execute();
  const unsent = trx.selectFrom('deliveries').select('id').where('state', 'in', ['waiting', 'refused']);
  const alerts = await trx
    .selectFrom('alerts')
    .select(['id', 'schedule', 'release_ids', 'message'])
    .where('destination', '=', destination)
    .where((eb) => eb('schedule', 'is not', null).or('delivery_id', 'in', unsent))
    .orderBy('id')
    .execute();
  const routed = alerts.flatMap(({ id, schedule, release_ids, message }) => {
    const [ids, kind]: [number[], NewPendingAlert['kind']] = [
      JSON.parse(release_ids),
      kindOf(JSON.parse(message ?? 'null')),
    ];
    return ids.map((release_id) => ({ release_id, kind, digestAlert: schedule === null ? null : id }));
  });

  const news = [...routed, ...unrouted.map((item) => ({ ...item, digestAlert: null }))];
  const packageIds = new Map<number, number>();
  for (const ids of batches(news.map(({ release_id }) => release_id))) {
    const rows = await trx.selectFrom('releases').select(['id', 'package_id']).where('id', 'in', ids).execute();
    for (const { id, package_id } of rows) packageIds.set(id, package_id);
  }
  return news.map((item) => ({ ...item, package_id: packageIds.get(item.release_id) }));
}

/** A release has waited for its twin once, and a backfill does not wait again. */
function kindOf(alert: Alert): NewPendingAlert['kind'] {
  if (alert.kind === 'withdrawal') return 'withdrawal';
  return alert.newProvider ? 'new-provider' : 'backfill';
}
