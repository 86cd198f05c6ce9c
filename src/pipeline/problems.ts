// Everything that is wrong, for `status`, the operator and a digest's coverage line.
import { sql } from 'kysely';
import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import { packageId } from '../ecosystems/package.js';
import type { Db } from '../store/tables.js';
import { groupBy } from '../support/collections.js';
import { DAY, HOUR } from '../support/units.js';
import { counted } from '../support/words.js';

export const PROBLEM_KINDS = ['package', 'pattern', 'comparison', 'routing', 'destination', 'backlog'] as const;

export interface Problem {
  kind: (typeof PROBLEM_KINDS)[number];
  /** A package, a pattern, a package with two versions, or a destination. */
  subject: string;
  /** Completes a sentence that starts with the subject. */
  problem: string;
  reason: string;
  since: number;
  triedAt: number;
  /** When it is tried again by itself; null where it waits for `retry`. */
  nextTryAt: number | null;
  /** It has lasted a while, or will not pass by itself. */
  serious: boolean;
  packageId?: number;
}

/** A release that could not be analysed was announced as such, and after this long nobody is going to retry it. */
const FAILURES_SHOWN_FOR = 30 * DAY;

/** How long something may fail before it counts as blindness: an hour at the default interval. */
export function patienceFor(poll: number): number {
  return Math.min(12 * poll, Math.max(HOUR, 3 * poll));
}

/** `since` leaves out what gave up before then: an earlier run or digest has reported it, and it waits for `retry`. */
export async function findProblems(db: Db, poll: number, now: number, since?: number): Promise<Problem[]> {
  const troubles = [
    ...(await failingPolls(db)),
    ...(await unknownPackages(db)),
    ...(await failingPatterns(db)),
    ...(await failingComparisons(db, since ?? now - FAILURES_SHOWN_FOR)),
    ...(await failingRoutes(db)),
    ...(await failingDestinations(db, since ?? 0)),
    ...(await neglectedWork(db, now)),
  ];
  return troubles.map((trouble) => ({
    ...trouble,
    serious: trouble.serious || trouble.nextTryAt === null || now - trouble.since >= patienceFor(poll),
  }));
}

interface Failing {
  error: string | null;
  failing_since: number | null;
  next_try_at: number | null;
  tried_at: number | null;
}

function failure({ error, failing_since, next_try_at, tried_at }: Failing) {
  return {
    reason: error ?? '',
    since: failing_since ?? 0,
    triedAt: tried_at ?? 0,
    nextTryAt: next_try_at,
    serious: false,
  };
}

function stillCounts(table: 'comparisons' | 'deliveries', since: number) {
  return sql<boolean>`(${sql.table(table)}.next_try_at is not null or ${sql.table(table)}.tried_at >= ${since})`;
}

async function failingPolls(db: Db): Promise<Problem[]> {
  const rows = await db.selectFrom('packages').selectAll().where('failing_since', 'is not', null).execute();
  return rows.map((row) => ({
    kind: 'package',
    subject: packageId(row),
    problem: 'could not be polled',
    packageId: row.id,
    ...failure(row),
  }));
}

/** Either half of a provider may be missing, and a pattern may match an empty name; nothing else may. */
async function unknownPackages(db: Db): Promise<Problem[]> {
  const rows = await db
    .selectFrom('packages')
    .selectAll()
    .select(({ selectFrom }) =>
      selectFrom('watches')
        .select(({ fn }) => fn.min('started_at').as('first'))
        .whereRef('package_id', '=', 'packages.id')
        .as('watchedSince'),
    )
    .where('state', '!=', 'listed')
    .where('failing_since', 'is', null)
    .where('id', 'in', db.selectFrom('watches').select('package_id').where('by_pattern', '=', 0))
    .where(({ eb, not, exists, selectFrom }) => {
      const twin = selectFrom('packages as twin')
        .select('twin.id')
        .whereRef('twin.family', '=', 'packages.family')
        .where('twin.next_try_at', 'is not', null)
        .where((eb) => eb('twin.state', 'is', null).or('twin.state', '=', 'listed'));
      return eb('required', '=', 1).or(not(exists(twin)));
    })
    .execute();
  return rows.map((row) => ({
    kind: 'package',
    subject: packageId(row),
    problem: row.state === 'unknown' ? 'was not found' : `has been ${row.state}`,
    reason: `${ECOSYSTEMS[row.registry].label} (${row.source_url}) has no release of it. Check the name and the registry's credentials.`,
    since: row.watchedSince ?? row.polled_at ?? 0,
    triedAt: row.polled_at ?? 0,
    nextTryAt: row.next_try_at,
    serious: true,
    packageId: row.id,
  }));
}

async function failingPatterns(db: Db): Promise<Problem[]> {
  const rows = await db.selectFrom('patterns').selectAll().where('failing_since', 'is not', null).execute();
  return rows.map((row) => ({
    kind: 'pattern',
    subject: `${row.registry}:${row.pattern}`,
    problem: 'could not be listed',
    ...failure(row),
  }));
}

async function failingComparisons(db: Db, since: number): Promise<Problem[]> {
  const rows = await db
    .selectFrom('comparisons')
    .innerJoin('releases', 'releases.id', 'comparisons.to_id')
    .innerJoin('packages', 'packages.id', 'releases.package_id')
    .select(['registry', 'name', 'version', 'package_id', 'comparisons.state'])
    .select(['comparisons.error', 'comparisons.failing_since', 'comparisons.next_try_at', 'comparisons.tried_at'])
    .where('comparisons.failing_since', 'is not', null)
    // Not `= 'release'`, for which SQLite would walk the index of every release's comparison.
    .where('purpose', 'not in', ['extra', 'page'])
    .where(stillCounts('comparisons', since))
    .execute();
  return rows.map((row) => ({
    kind: 'comparison',
    subject: `${packageId(row)} ${row.version}`,
    problem: row.state === 'failed' ? 'could not be analysed' : 'could not be compared yet',
    packageId: row.package_id,
    ...failure(row),
  }));
}

async function failingRoutes(db: Db): Promise<Problem[]> {
  const rows = await db
    .selectFrom('news')
    .innerJoin('releases', 'releases.id', 'news.release_id')
    .innerJoin('packages', 'packages.id', 'releases.package_id')
    .select([
      'registry',
      'name',
      'version',
      'package_id',
      'news.error',
      'news.created_at as failing_since',
      'news.next_try_at',
      'news.tried_at',
    ])
    .where('news.error', 'is not', null)
    .execute();
  return [...groupBy(rows, (row) => `${packageId(row)} ${row.version}`)].map(([subject, [row]]) => ({
    kind: 'routing',
    subject,
    problem: 'could not be turned into an alert',
    packageId: row.package_id,
    ...failure(row),
  }));
}

async function failingDestinations(db: Db, since: number): Promise<Problem[]> {
  const rows = await db
    .selectFrom('deliveries')
    .select(['destination', 'state', 'error', 'failing_since', 'next_try_at', 'tried_at'])
    .where('failing_since', 'is not', null)
    .where(stillCounts('deliveries', since))
    .orderBy('failing_since')
    .execute();
  return [...groupBy(rows, ({ destination, state }) => `${state} ${destination}`).values()].map((group) => {
    const [oldest] = group;
    const messages = counted(group.length, 'message');
    return {
      kind: 'destination',
      subject: oldest.destination,
      problem: oldest.state === 'refused' ? `refused ${messages}` : `could not be reached for ${messages}`,
      ...failure({ ...(group.at(-1) ?? oldest), failing_since: oldest.failing_since }),
    };
  });
}

const WORKED_ON_BY = [
  ['comparisons', 'comparisons', 'worker'],
  ['news', 'alerts', 'notifier'],
  ['deliveries', 'messages', 'notifier'],
] as const;

/** Nothing fails when a role is simply not running. */
async function neglectedWork(db: Db, now: number): Promise<Problem[]> {
  const troubles: Problem[] = [];
  for (const [table, subject, role] of WORKED_ON_BY) {
    const oldest = db
      .selectFrom(table)
      .select('next_try_at')
      .where('next_try_at', '<', now - HOUR)
      .orderBy('next_try_at');
    const since = (await oldest.limit(1).executeTakeFirst())?.next_try_at;
    if (!since) continue;
    const [problem, reason] = [
      'have waited for over an hour',
      `Check that a process with the ${role} role is running.`,
    ];
    troubles.push({ kind: 'backlog', subject, problem, reason, since, triedAt: since, nextTryAt: now, serious: true });
  }
  return troubles;
}
