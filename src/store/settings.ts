import { randomUUID } from 'node:crypto';
import type { Db } from './tables.js';

export async function readSetting(
  db: Db,
  key: 'installation' | 'signing-key' | 'subscriptions-revision',
): Promise<string> {
  const { value } = await db.selectFrom('settings').select('value').where('key', '=', key).executeTakeFirstOrThrow();
  return value;
}

/**
 * The first step of any transaction that may change who watches what. It makes such transactions take turns, and
 * gives the subscriptions a new revision, which the scheduler notices. Returns that revision.
 */
export async function beginSubscriptionChange(db: Db): Promise<string> {
  const value = randomUUID();
  await db.updateTable('settings').set({ value }).where('key', '=', 'subscriptions-revision').execute();
  return value;
}

/** Makes the requests for on-demand comparisons take turns, on all replicas, until the transaction ends. */
export async function lockOnDemandRequests(trx: Db): Promise<void> {
  // An update that changes nothing, since SQLite has no `select for update`.
  await trx
    .updateTable('settings')
    .set((eb) => ({ value: eb.ref('value') }))
    .where('key', '=', 'installation')
    .execute();
}
