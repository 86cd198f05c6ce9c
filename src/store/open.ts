import { join } from 'node:path';
import { Kysely } from 'kysely';
import type { Config } from '../config/schema.js';
import { codeOf, InputError, messageOf, OutageError } from '../support/errors.js';
import { migrate } from './migrate.js';
import { MIGRATIONS } from './migrations/all.js';
import type { Db, Tables } from './tables.js';

type StoreSettings = Pick<Config, 'databaseUrl' | 'dataDir'>;

const sqliteFile = (dataDir: string) => join(dataDir, 'provider-watch.sqlite');

/** Where the store is, without credentials. */
export function describeStore({ databaseUrl, dataDir }: StoreSettings): string {
  if (!databaseUrl) return `SQLite at ${sqliteFile(dataDir)}`;
  const { host, pathname } = new URL(databaseUrl);
  return `PostgreSQL at ${host}${pathname}`;
}

/** Opens the store and brings it up to date. */
export async function openStore(settings: StoreSettings): Promise<Db> {
  const { databaseUrl, dataDir } = settings;
  let db: Db | undefined;
  try {
    const dialect = databaseUrl
      ? (await import('./postgres.js')).postgresDialect(databaseUrl)
      : await (await import('./sqlite.js')).sqliteDialect(sqliteFile(dataDir));
    db = new Kysely<Tables>({ dialect });
    await migrate(db, databaseUrl ? 'postgres' : 'sqlite', MIGRATIONS);
    return db;
  } catch (error) {
    await db?.destroy();
    if (error instanceof InputError) throw error;
    const problem = `Could not open ${describeStore(settings)}: ${messageOf(error)}.`;
    if (codeOf(error) === 'SQLITE_NOTADB')
      throw new InputError(`${problem} Restore a backup, or choose another dataDir.`);
    const remedy = databaseUrl ? 'Check databaseUrl, and that the server is up.' : 'Check that dataDir can be written.';
    throw new OutageError(`${problem} ${remedy}`, { cause: error });
  }
}
