import { SqliteAdapter, sql } from 'kysely';
import type { Db } from './tables.js';

/** Commits all that `work` does through `trx`, or none of it if `work` throws. */
export function inTransaction<T>(db: Db, work: (trx: Db) => Promise<T>): Promise<T> {
  return db.transaction().execute(work);
}

/**
 * A transaction that survives a power cut, along with all before it: for what cannot be worked out again, such as
 * that a message was sent. SQLite's other commits skip the flush, which would be most of the time that a poll takes.
 */
export function withFsync<T>(db: Db, work: (trx: Db) => Promise<T>): Promise<T> {
  if (!(db.getExecutor().adapter instanceof SqliteAdapter)) return inTransaction(db, work);
  return db.connection().execute(async (connection) => {
    await sql`pragma synchronous = full`.execute(connection);
    try {
      return await inTransaction(connection, work);
    } finally {
      await sql`pragma synchronous = normal`.execute(connection);
    }
  });
}
