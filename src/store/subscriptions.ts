// Subscriptions made by command or in Slack, and the scheduler's copy of those in the config file.
import type { Subscription } from '../alerts/subscription.js';
import { subscriptionSchema } from '../config/subscription.js';
import type { Db, TableRow } from './tables.js';

export type SubscriptionSource = TableRow<'subscriptions'>['source'];

export interface StoredSubscription extends Subscription {
  source: SubscriptionSource;
}

const DEFAULTS = subscriptionSchema.omit({ name: true, packages: true, to: true }).parse({});

/**
 * A key that did not exist when a subscription was stored gets its default. What was stored is not validated again:
 * a later release may be stricter than the one that accepted it.
 */
export async function storedSubscriptions(db: Db): Promise<StoredSubscription[]> {
  const rows = await db.selectFrom('subscriptions').selectAll().orderBy('name').execute();
  return rows.map(({ name, source, spec }) => {
    // The column has the name in force, since renaming leaves the JSON as it was.
    const { name: _, packages, to, ...settings }: Subscription = JSON.parse(spec);
    return { name, packages, to, ...DEFAULTS, ...settings, source };
  });
}

export async function addSubscription(trx: Db, subscription: Subscription, source: SubscriptionSource): Promise<void> {
  await trx
    .insertInto('subscriptions')
    .values({ name: subscription.name, source, spec: JSON.stringify(subscription) })
    .execute();
}

export async function renameSubscription(trx: Db, name: string, newName: string): Promise<void> {
  await trx.updateTable('subscriptions').set({ name: newName }).where('name', '=', name).execute();
}

/** Whether there was one of that name, from any source. */
export async function deleteSubscription(trx: Db, name: string): Promise<boolean> {
  const { numDeletedRows } = await trx.deleteFrom('subscriptions').where('name', '=', name).executeTakeFirst();
  return numDeletedRows > 0n;
}

/** Whether there was one of that name, other than a copy from the config file. */
export async function deleteAddedSubscription(trx: Db, name: string): Promise<boolean> {
  const { numDeletedRows } = await trx
    .deleteFrom('subscriptions')
    .where('name', '=', name)
    .where('source', '!=', 'file')
    .executeTakeFirst();
  return numDeletedRows > 0n;
}

export async function deleteFileSubscriptions(trx: Db): Promise<void> {
  await trx.deleteFrom('subscriptions').where('source', '=', 'file').execute();
}
