import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import type { Migration } from '../migrate.js';

export const initial: Migration = async (db, { id, blob }) => {
  const work = `id ${id}, next_try_at bigint, claimed_by text, tried_at bigint,
    failures integer not null default 0, error text, failing_since bigint`;
  const workIndexes = (table: string) => [
    `create index ${table}_due on ${table} (next_try_at) where next_try_at is not null`,
    `create index ${table}_failing on ${table} (failing_since) where failing_since is not null`,
  ];

  const statements = [
    'create table settings (key text primary key, value text not null)',
    'create table leases (name text primary key, holder text not null, expires_at bigint not null)',
    `create table subscriptions (
      name text primary key, source text not null, spec text not null)`,
    'create table opt_outs (destination text primary key, created_at bigint not null)',

    `create table patterns (${work},
      registry text not null, pattern text not null, needs_owners integer not null, source_url text,
      unique (registry, pattern))`,
    `create table matches (
      pattern_id bigint not null references patterns on delete cascade, name text not null,
      is_new integer not null, owners text, primary key (pattern_id, name))`,

    `create table packages (${work},
      registry text not null, name text not null, family text not null, required integer not null,
      state text, source_url text, cursor text, revision bigint, polled_at bigint, unique (registry, name))`,
    ...workIndexes('packages'),
    'create index packages_family on packages (family)',
    `create table watches (
      destination text not null, package_id bigint not null references packages, subscriptions text not null,
      by_pattern integer not null, announce integer not null, backfill integer not null,
      backfilled integer not null default 0, started_at bigint, primary key (package_id, destination))`,

    `create table releases (id ${id},
      package_id bigint not null references packages, version text not null, version_key text not null, stage text,
      files text not null, published_at bigint, discovered_at bigint not null,
      missing_since bigint, withdrawn text, withdrawal_reason text, baseline_chosen integer not null default 0,
      baseline_id bigint references releases, passed_over_id bigint references releases,
      prerelease_id bigint references releases, unique (package_id, version_key))`,
    `create index releases_unconfirmed on releases (package_id) where missing_since is not null and withdrawn is null`,
    `create table news (id ${id},
      destination text not null, release_id bigint not null references releases, kind text not null,
      created_at bigint not null, next_try_at bigint not null, wakes integer not null default 0,
      tried_at bigint, error text, unique (release_id, destination, kind))`,

    `create table comparisons (${work},
      from_id bigint references releases, to_id bigint not null references releases, purpose text not null,
      state text not null, is_large integer not null default 0, crashes integer not null default 0,
      created_at bigint not null, finished_at bigint,
      provider text, verdict text, problematic integer, headline text, has_patches integer not null default 0)`,
    ...workIndexes('comparisons'),
    'create unique index comparisons_pair on comparisons (to_id, coalesce(from_id, 0))',
    'create index comparisons_recent on comparisons (purpose, created_at, id)',
    'create index comparisons_prunable on comparisons (finished_at) where has_patches = 1',
    `create table reports (comparison_id bigint primary key references comparisons, report ${blob} not null)`,
    `create table patches (
      comparison_id bigint not null references comparisons, file_index integer not null,
      hunks ${blob} not null, cut integer not null, primary key (comparison_id, file_index))`,

    `create table deliveries (${work},
      uid text not null unique, destination text not null, kind text not null, message text not null, body text,
      state text not null, uncertain_since bigint, discovered_at bigint, created_at bigint not null, sent_at bigint)`,
    ...workIndexes('deliveries'),
    'create index deliveries_sent on deliveries (sent_at)',
    `create table alerts (id ${id},
      destination text not null, family text not null, version_key text not null, kind text not null,
      release_ids text not null, message text, schedule text,
      delivery_id bigint references deliveries, created_at bigint not null,
      unique (family, destination, version_key, kind))`,
    'create index alerts_waiting on alerts (destination, schedule) where schedule is not null',
    `create table digests (
      destination text not null, schedule text not null, opened_at bigint not null, due_at bigint not null,
      primary key (destination, schedule))`,
    `create table left_out (
      destination text not null, schedule text not null, family text not null, version_key text not null,
      prerelease integer not null, primary key (destination, family, version_key))`,
    'create table reported_troubles (key text primary key, reported_at bigint not null)',
  ];
  for (const statement of statements) await sql.raw(statement).execute(db);

  await sql`insert into settings (key, value) values
    ('installation', ${randomBytes(8).toString('hex')}),
    ('signing-key', ${randomBytes(32).toString('hex')}),
    ('subscriptions-revision', '')`.execute(db);
};
