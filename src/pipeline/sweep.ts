// Finds the work that is due in SQL and queues it. This is what makes the queue disposable.
import { type RawBuilder, sql } from 'kysely';
import type { Stage } from '../queue/queue.js';
import type { Db } from '../store/tables.js';
import type { Service } from './service.js';

/** More is left for the next sweep. */
const BATCH = 2000;

type Condition = RawBuilder<boolean>;

/** Each stage's queue keys, for the rows that meet a condition on their scheduling columns. */
const KEYS: Record<Stage, (condition: Condition) => RawBuilder<unknown>> = {
  discover: (condition) => sql`select cast(id as text) as key from patterns where ${condition}`,
  poll: (condition) => sql`select cast(id as text) as key from packages where ${condition}`,
  compare: (condition) => sql`select cast(id as text) as key from comparisons
    where purpose <> 'page' and is_large = 0 and ${condition}`,
  'compare-large': (condition) => sql`select cast(id as text) as key from comparisons
    where purpose <> 'page' and is_large = 1 and ${condition}`,
  browse: (condition) => sql`select cast(id as text) as key from comparisons where purpose = 'page' and ${condition}`,
  route: (condition) => sql`select distinct family as key from packages where id in (
    select package_id from releases where id in (select release_id from news where ${condition}))`,
  deliver: (condition) => sql`select distinct destination as key from deliveries where ${condition}`,
};

export const due = (now: number): Condition => sql`next_try_at <= ${now}`;

/** `run --once` clears `tried_at` as it starts, and so tries each thing once. */
export const dueAndUntried = (now: number): Condition => sql`next_try_at <= ${now} and tried_at is null`;

export async function sweep({ db, queue }: Service, stages: readonly Stage[], condition: Condition): Promise<void> {
  for (const stage of stages) {
    const { rows } = await sql<{ key: string }>`${KEYS[stage](condition)} limit ${BATCH}`.execute(db);
    await queue.add(
      stage,
      rows.map(({ key }) => key),
    );
  }
}

/** How many jobs of a stage are due. */
export async function backlog(db: Db, stage: Stage, now: number): Promise<number> {
  const { rows } = await sql<{ jobs: number }>`select count(*) as jobs from (${KEYS[stage](due(now))}) as due`.execute(
    db,
  );
  return rows[0]?.jobs ?? 0;
}

/** Whether any work is under way or meets `condition`. One statement, so that work cannot slip between two stages. */
export async function isBusy(db: Db, stages: readonly Stage[], condition: Condition): Promise<boolean> {
  const underWay: Condition = sql`next_try_at is not null and (claimed_by is not null or (${condition}))`;
  const queries = stages.map((stage) => KEYS[stage](stage === 'route' ? condition : underWay));
  const { rows } = await sql`${sql.join(queries, sql` union all `)} limit 1`.execute(db);
  return rows.length > 0;
}
