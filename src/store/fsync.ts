import { SqliteAdapter, sql } from 'kysely';
import type { Db } from './tables.js';

/**
 * A transaction that survives a power cut, along with all before it: for what cannot be worked out again, such as
 * that a message was sent. SQLite's other commits skip the flush, which would be most of the time that a poll takes.
 */
export function withFsync<T>(db: Db, work: (trx: Db) => Promise<T>): Promise<T> {
  if (!(db.getExecutor().adapter instanceof SqliteAdapter)) return db.transaction().execute(work);
  return db.connection().execute(async (connection) => {
    await sql`pragma synchronous = full`.execute(connection);
    try {
      return await connection.transaction().execute(work);
    } finally {
      await sql`pragma synchronous = normal`.execute(connection);
    }
  });
}
