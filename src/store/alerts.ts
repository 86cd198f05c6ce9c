// What each destination has been told, or will be told in a digest. A row here is what stops a repeat.
import type { Alert } from '../alerts/message.js';
import { addDelivery } from './deliveries.js';
import type { Db, Row } from './tables.js';

export type AlertKind = Row<'alerts'>['kind'];

/** One version of one provider, as told to one destination. It has at most one alert of each kind. */
export interface AlertKey {
  destination: string;
  providerKey: string;
  versionKey: string;
}

export type StoredAlert = {
  id: number;
  kind: AlertKind;
  /** Every release that its message speaks of. */
  releaseIds: number[];
} & (
  | { state: 'held-for-digest'; schedule: string }
  /** Passed on for sending, alone or in a digest that has closed. */
  | { state: 'dispatched'; schedule: null }
);

export async function alertsOfVersion(db: Db, key: AlertKey): Promise<StoredAlert[]> {
  const rows = await db
    .selectFrom('alerts')
    .select(['id', 'kind', 'release_ids', 'schedule'])
    .where((eb) => eb.and({ family: key.providerKey, destination: key.destination, version_key: key.versionKey }))
    .execute();
  return rows.map(({ id, kind, release_ids, schedule }) => {
    const alert = { id, kind, releaseIds: JSON.parse(release_ids) };
    return schedule === null
      ? { ...alert, state: 'dispatched', schedule }
      : { ...alert, state: 'held-for-digest', schedule };
  });
}

/** Whether the destination has an alert about any other version of the provider. */
export async function hasAlertOfOtherVersion(db: Db, key: AlertKey): Promise<boolean> {
  const row = await db
    .selectFrom('alerts')
    .select('id')
    .where((eb) => eb.and({ family: key.providerKey, destination: key.destination }))
    .where('version_key', '!=', key.versionKey)
    .limit(1)
    .executeTakeFirst();
  return row !== undefined;
}

export interface NewAlert extends AlertKey {
  kind: AlertKind;
  releases: readonly { id: number; discovered_at: number }[];
  /** Null where another alert speaks for this one. */
  message: Alert | null;
  /** The digest to wait for; null to send at once. */
  schedule: string | null;
}

/**
 * Adds the alert, and its delivery if it goes out at once. After `duplicate`, which means that another router got
 * there first, the caller must undo its transaction.
 */
export async function addAlert(trx: Db, alert: NewAlert, now: number): Promise<'to-deliver' | 'stored' | 'duplicate'> {
  const { destination, kind, releases, message, schedule } = alert;
  const sendNow = message !== null && schedule === null;
  const discoveredAt = kind === 'release' ? Math.min(...releases.map(({ discovered_at }) => discovered_at)) : undefined;
  const inserted = await trx
    .insertInto('alerts')
    .values({
      destination,
      family: alert.providerKey,
      version_key: alert.versionKey,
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
  if (!inserted) return 'duplicate';
  return sendNow ? 'to-deliver' : 'stored';
}

/** Takes an alert out of its digest, to be made again. False if the digest has closed meanwhile. */
export async function deleteHeldAlert(trx: Db, id: number): Promise<boolean> {
  const { numDeletedRows } = await trx
    .deleteFrom('alerts')
    .where('id', '=', id)
    .where('schedule', 'is not', null)
    .executeTakeFirst();
  return numDeletedRows > 0n;
}
