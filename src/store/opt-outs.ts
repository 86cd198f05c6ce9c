// Addresses that used an email's unsubscribe link.
import type { Db } from './tables.js';

export async function optedOut(db: Db): Promise<Set<string>> {
  const rows = await db.selectFrom('opt_outs').select('destination').execute();
  return new Set(rows.map(({ destination }) => destination));
}

export async function addOptOut(trx: Db, destination: string, now: number): Promise<void> {
  await trx
    .insertInto('opt_outs')
    .values({ destination, created_at: now })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function deleteOptOuts(trx: Db, destinations: string[]): Promise<void> {
  await trx.deleteFrom('opt_outs').where('destination', 'in', destinations).execute();
}
