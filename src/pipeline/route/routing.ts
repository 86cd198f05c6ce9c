// What the steps of routing share: a family's state, read once, and the way a decision is committed.
import type { Alert } from '../../alerts/message.js';
import { IMMEDIATE, nextDigestTime, scheduleId } from '../../alerts/schedule.js';
import type { Subscription } from '../../alerts/subscription.js';
import type { PackageRef } from '../../ecosystems/package.js';
import type { Report } from '../../report/report.js';
import { addDelivery } from '../../store/deliveries.js';
import { batches } from '../../store/lists.js';
import type { StoredRelease } from '../../store/releases.js';
import type { Db, Row } from '../../store/tables.js';
import { enqueue, type Service } from '../service.js';

/** A destination's watch on one package of the family. */
export interface Watch extends PackageRef, Pick<Row<'packages'>, 'state' | 'error'> {
  packageId: number;
  started: boolean;
  byPattern: boolean;
  /** A pattern found the package after the subscription was made. */
  announced: boolean;
  subscriptions: Subscription[];
}

export interface Item extends Pick<Row<'news'>, 'id' | 'kind' | 'created_at' | 'wakes'> {
  release: StoredRelease;
  watch: Watch;
}

/** One destination's view of one family. */
export interface Routing {
  service: Service;
  family: string;
  destination: string;
  watches: Watch[];
  reportOf(comparisonId: number): Promise<Report>;
}

/** Why news stays unrouted. While a release is `comparing`, later ones wait too, so that alerts keep their order. */
export class Wait {
  constructor(
    readonly why: 'comparing' | 'other',
    readonly until = Number.POSITIVE_INFINITY,
  ) {}
}

/** Another router got there first. The transaction is undone, and what is left is routed again. */
export class LostRace extends Error {}

/** Deletes the news and runs `record` in one transaction, so that each item takes effect exactly once. */
export async function conclude(
  { service, destination }: Routing,
  items: readonly Item[],
  record?: (trx: Db) => Promise<{ sendNow: boolean } | undefined>,
): Promise<void> {
  if (items.length === 0) return;
  const result = await service.db.transaction().execute(async (trx) => {
    for (const ids of batches(items.map(({ id }) => id))) {
      const { numDeletedRows } = await trx.deleteFrom('news').where('id', 'in', ids).executeTakeFirst();
      if (Number(numDeletedRows) !== ids.length) throw new LostRace();
    }
    return record?.(trx);
  });
  if (result?.sendNow) await enqueue(service, 'deliver', [destination]);
}

export function findAlert({ service, family, destination }: Routing, versionKey: string, kind: Row<'alerts'>['kind']) {
  return service.db
    .selectFrom('alerts')
    .select(['id', 'release_ids', 'schedule'])
    .where((eb) => eb.and({ family, destination, version_key: versionKey, kind }))
    .executeTakeFirst();
}

export interface NewAlert extends Pick<Row<'alerts'>, 'kind' | 'version_key'> {
  releases: readonly StoredRelease[];
  /** Null where another alert speaks for this one. */
  message: Alert | null;
  /** The digest to wait for; null to send at once. */
  schedule: string | null;
}

export async function addAlert(
  trx: Db,
  { service, family, destination }: Routing,
  alert: NewAlert,
): Promise<{ sendNow: boolean }> {
  const { kind, version_key, releases, message, schedule } = alert;
  const now = service.now();
  const sendNow = message !== null && schedule === null;
  const discoveredAt = kind === 'release' ? Math.min(...releases.map(({ discovered_at }) => discovered_at)) : undefined;
  const inserted = await trx
    .insertInto('alerts')
    .values({
      destination,
      family,
      version_key,
      kind,
      release_ids: JSON.stringify(releases.map(({ id }) => id)),
      message: message && JSON.stringify(message),
      schedule: message && schedule,
      delivery_id: sendNow ? await addDelivery(trx, { destination, message, discoveredAt }, now) : null,
      created_at: now,
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!inserted) throw new LostRace();
  return { sendNow };
}

/** The schedule whose digest comes first; null where any of the subscriptions is immediate, or there is none. */
export function soonestSchedule(subscriptions: readonly Subscription[], now: number): string | null {
  if (subscriptions.some(({ digest }) => digest === IMMEDIATE)) return null;
  const [soonest] = subscriptions.toSorted((a, b) => nextDigestTime(a, now) - nextDigestTime(b, now));
  return soonest ? scheduleId(soonest) : null;
}
