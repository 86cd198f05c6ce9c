import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { CompiledQuery, type DatabaseConnection, type Dialect, SqliteDialect, SqliteDriver } from 'kysely';
import { codeOf } from '../support/errors.js';
import { SECOND } from '../support/units.js';

const BUSY_TIMEOUT = 30 * SECOND;

/** Takes the write lock as a transaction begins: SQLite fails one that has read and then has to wait for the lock. */
class WriteLockingDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }

  /** On a full disk SQLite has rolled back already, and a second rollback's error would hide the cause. */
  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    await super.rollbackTransaction(connection).catch(() => {});
  }
}

export async function sqliteDialect(file: string): Promise<Dialect> {
  mkdirSync(dirname(file), { recursive: true });
  const database = new Sqlite(file, { timeout: BUSY_TIMEOUT });
  await useWriteAheadLog(database);
  // A power cut may undo the last commits, but never corrupts. What must last goes through `withFsync`.
  database.pragma('synchronous = normal');
  const dialect = new SqliteDialect({ database });
  dialect.createDriver = () => new WriteLockingDriver({ database });
  return dialect;
}

/** Tries until it works: two processes that open a new file contend for a lock, and SQLite does not wait for this one. */
async function useWriteAheadLog(database: Sqlite.Database): Promise<void> {
  for (const deadline = Date.now() + BUSY_TIMEOUT; ; await sleep(20)) {
    try {
      database.pragma('journal_mode = wal');
      return;
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY' || Date.now() > deadline) throw error;
    }
  }
}
