// The queries that run all the time, against a store in which every release has been compared and announced.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { closeDigests } from '../../src/pipeline/digests.js';
import { readStatus } from '../../src/pipeline/status.js';
import { sweep } from '../../src/pipeline/sweep.js';
import { createInProcessQueue } from '../../src/queue/in-process.js';
import { STAGE_NAMES } from '../../src/queue/queue.js';
import { openStore } from '../../src/store/open.js';
import { prunePatches } from '../../src/store/patches.js';
import { createDatabase, startPostgres } from '../../test/support/servers.js';
import { median, timed } from './rig.js';

const PACKAGES = 100;

async function fill(db, releases) {
  const now = Date.now();
  const upTo = (count) =>
    `(with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < ${count}) select n from numbers) as numbers`;
  const statements = [
    `insert into packages (registry, name, family, required, state, polled_at, next_try_at)
      select 'npm', 'p' || n, 'p' || n, 1, 'listed', ${now}, ${now + 3_600_000} from ${upTo(PACKAGES)}`,
    `insert into watches (destination, package_id, subscriptions, by_pattern, announce, backfill, started_at)
      select 'console', id, '[]', 0, 0, 0, 0 from packages`,
    `insert into releases (package_id, version, version_key, files, discovered_at)
      select 1 + n % ${PACKAGES}, '1.' || n || '.0', '1.' || n || '.0', '[]', n from ${upTo(releases)}`,
    `insert into comparisons (to_id, purpose, state, created_at, finished_at, has_patches)
      select id, 'release', 'done', id, ${now}, 1 from releases`,
    `insert into deliveries (uid, destination, kind, message, state, created_at, sent_at)
      select version, 'console', 'alert', '{}', 'sent', id, id from releases`,
    `insert into alerts (destination, family, version_key, kind, release_ids, delivery_id, created_at)
      select 'console', 'p', uid, 'release', '[]', id, id from deliveries`,
  ];
  for (const statement of statements) await sql.raw(statement).execute(db);
}

async function measure(databaseUrl, releases) {
  const dataDir = mkdtempSync(join(tmpdir(), 'provider-watch-bench-'));
  const db = await openStore({ databaseUrl, dataDir });
  try {
    await fill(db, releases);
    // PostgreSQL does this by itself within a minute; SQLite is measured without statistics, as it runs.
    if (databaseUrl) await sql`analyze`.execute(db);
    const service = { db, queue: createInProcessQueue(), now: Date.now };
    const tick = async () => {
      await closeDigests(service);
      await sweep(service, STAGE_NAMES, { by: Date.now() });
      await prunePatches(db, 0);
    };
    const typical = async (work) => {
      const times = [];
      for (let run = 0; run < 41; run++) times.push(await timed(work));
      return `${median(times).toFixed(1)} ms`;
    };
    return { sweep: await typical(tick), status: await typical(() => readStatus(db, 300_000, Date.now())) };
  } finally {
    await db.destroy();
    rmSync(dataDir, { recursive: true });
  }
}

export async function scale() {
  const postgres = await startPostgres();
  const rows = [];
  try {
    for (const [store, urlOf] of Object.entries({
      SQLite: () => undefined,
      PostgreSQL: () => createDatabase(postgres.url),
    })) {
      const [small, large] = [await measure(await urlOf(), 10_000), await measure(await urlOf(), 100_000)];
      rows.push([`The sweep on ${store}, with 10,000 and 100,000 releases`, `${small.sweep}, ${large.sweep}`]);
      rows.push([`The queries of \`status\` on ${store}, likewise`, `${small.status}, ${large.status}`]);
    }
    return rows;
  } finally {
    await postgres.stop();
  }
}
