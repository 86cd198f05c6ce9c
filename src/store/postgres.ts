import { type Dialect, PostgresDialect } from 'kysely';
import pg from 'pg';
import { MINUTE, SECOND } from '../support/units.js';

export function postgresDialect(connectionString: string): Dialect {
  // Our bigints are times and ids, all far below 2^53.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString,
    types,
    application_name: 'provider-watch',
    connectionTimeoutMillis: 10 * SECOND,
    query_timeout: MINUTE,
    keepAlive: true,
  });
  // A lost connection also fails the query that uses it. Without listeners, it would end the process as well.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  return new PostgresDialect({ pool });
}
