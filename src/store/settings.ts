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
 * Tells the scheduler that who watches what may have changed. Called first in a transaction, it also makes such
 * transactions take turns.
 */
export async function beginSubscriptionChange(db: Db): Promise<string> {
  const value = randomUUID();
  await db.updateTable('settings').set({ value }).where('key', '=', 'subscriptions-revision').execute();
  return value;
}
