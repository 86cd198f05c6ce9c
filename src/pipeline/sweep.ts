// Finds the work that is due in SQL and queues it. This is what makes the queue disposable.
import type { Stage } from '../queue/queue.js';
import { type Due, dueKeys, hasWork } from '../store/jobs.js';
import type { Db } from '../store/tables.js';
import type { Service } from './service.js';
import { STAGES } from './stages.js';

/** More is left for the next sweep. */
const MOST_JOBS_PER_STAGE = 2000;

export async function sweep({ db, queue }: Service, stages: readonly Stage[], due: Due): Promise<void> {
  for (const stage of stages) await queue.add(stage, await dueKeys(db, STAGES[stage].jobs, due, MOST_JOBS_PER_STAGE));
}

/** Whether any of the stages has a job that is due or under way. */
export function isBusy(db: Db, stages: readonly Stage[], due: Due): Promise<boolean> {
  const sources = stages.map((stage) => STAGES[stage].jobs);
  return hasWork(db, sources, due);
}
