// Problems that the operator has been told of, until they pass.
import { batches } from './lists.js';
import type { Db, TableRow } from './tables.js';

export function reportedProblems(db: Db): Promise<TableRow<'reported_troubles'>[]> {
  return db.selectFrom('reported_troubles').selectAll().execute();
}

/** Returns how many of them no other process has marked first. */
export async function markReported(trx: Db, keys: readonly string[], now: number): Promise<number> {
  let marked = 0;
  for (const batch of batches(keys)) {
    const inserted = await trx
      .insertInto('reported_troubles')
      .values(batch.map((key) => ({ key, reported_at: now })))
      .onConflict((conflict) => conflict.doNothing())
      .returning('key')
      .execute();
    marked += inserted.length;
  }
  return marked;
}

export async function forgetReported(db: Db, keys: readonly string[]): Promise<void> {
  for (const batch of batches(keys)) await db.deleteFrom('reported_troubles').where('key', 'in', batch).execute();
}
