// What `status` shows. Its JSON is a contract: fields are only ever added.
import { sql } from 'kysely';
import { scheduleFromId } from '../alerts/schedule.js';
import { packageId } from '../ecosystems/package.js';
import { leaseExpiry } from '../store/leases.js';
import type { Db } from '../store/tables.js';
import { findProblems, patienceFor } from './problems.js';

export type Status = Awaited<ReturnType<typeof readStatus>>;

const iso = (time: number | null) => (time === null ? null : new Date(time).toISOString());

export async function readStatus(db: Db, poll: number, now: number) {
  const troubles = await findProblems(db, poll, now);
  return {
    schedulerRunning: (await leaseExpiry(db)) > now,
    packages: await watchedPackages(db, now - patienceFor(poll)),
    patterns: await patternCounts(db),
    waiting: await waitingWork(db),
    digests: await openDigests(db),
    problems: troubles.map(({ kind, subject, problem, reason, since, nextTryAt }) => ({
      kind,
      subject,
      problem,
      reason,
      since: iso(since),
      nextTryAt: iso(nextTryAt),
    })),
  };
}

async function watchedPackages(db: Db, staleBefore: number) {
  const rows = await db
    .selectFrom('packages')
    .select(['registry', 'name', 'state', 'polled_at'])
    .where('next_try_at', 'is not', null)
    .orderBy('family')
    .orderBy('registry')
    .execute();
  return rows.map((row) => ({
    package: packageId(row),
    /** Whether the registry has it; null before the first successful poll. */
    listed: row.state === null ? null : row.state === 'listed',
    polledAt: iso(row.polled_at),
    stale: row.polled_at !== null && row.polled_at < staleBefore,
  }));
}

async function patternCounts(db: Db) {
  const rows = await db
    .selectFrom('patterns')
    .leftJoin('matches', 'matches.pattern_id', 'patterns.id')
    .leftJoin('packages', (join) =>
      join.onRef('packages.registry', '=', 'patterns.registry').onRef('packages.name', '=', 'matches.name'),
    )
    .select(['patterns.registry', 'pattern'])
    .select(({ fn }) => [
      fn.count<number>('matches.name').as('matches'),
      fn.count<number>('packages.next_try_at').as('watched'),
    ])
    .groupBy(['patterns.registry', 'pattern'])
    .execute();
  return rows.map(({ registry, pattern, matches, watched }) => ({
    pattern: `${registry}:${pattern}`,
    matches,
    watched,
  }));
}

async function waitingWork(db: Db) {
  const count = sql<number>`count(*)`.as('rows');
  const pending = async (table: 'comparisons' | 'news' | 'deliveries') =>
    (await db.selectFrom(table).select(count).where('next_try_at', 'is not', null).executeTakeFirstOrThrow()).rows;
  return {
    comparisons: await pending('comparisons'),
    alerts: await pending('news'),
    deliveries: await pending('deliveries'),
  };
}

async function openDigests(db: Db) {
  const rows = await db
    .selectFrom('digests')
    .select(['destination', 'schedule', 'due_at'])
    .select(({ selectFrom }) =>
      selectFrom('alerts')
        .select(sql<number>`count(*)`.as('rows'))
        .whereRef('alerts.destination', '=', 'digests.destination')
        .whereRef('alerts.schedule', '=', 'digests.schedule')
        .as('alerts'),
    )
    .orderBy('due_at')
    .execute();
  return rows.map(({ destination, schedule, due_at, alerts }) => ({
    destination,
    ...scheduleFromId(schedule),
    dueAt: iso(due_at),
    alerts: alerts ?? 0,
  }));
}
