import { sql } from 'kysely';
import type { Migration } from '../migrate.js';

/** Keeps why an alert waits, and why one was dropped. Finds a version's alerts under any provider key. */
export const reasons: Migration = async (db, { id }) => {
  const statements = [
    'alter table news add column wait_reason text',
    'alter table news add column wait_until bigint',
    `create table drops (id ${id},
      destination text not null, release_id bigint not null references releases on delete cascade,
      kind text not null, reason text not null, dropped_at bigint not null)`,
    'create index drops_age on drops (dropped_at)',
    'create index alerts_version on alerts (destination, version_key)',
  ];
  for (const statement of statements) await sql.raw(statement).execute(db);
};
