// `run --once`: the same handlers as the service, stage by stage, until nothing is left that could be done now.

import { closeDigests } from '../pipeline/digests.js';
import { tellOperator } from '../pipeline/operator.js';
import { findProblems, type Problem } from '../pipeline/problems.js';
import type { Service } from '../pipeline/service.js';
import { startStage } from '../pipeline/stages.js';
import { dueAndUntried, isBusy, sweep } from '../pipeline/sweep.js';
import type { Stage } from '../queue/queue.js';
import { leaseExpiry } from '../store/leases.js';
import { prunePatches } from '../store/patches.js';
import { wakePendingAlerts } from '../store/pending-alerts.js';
import { WORK_TABLES } from '../store/work.js';
import { pause } from '../support/abort.js';
import { OutageError } from '../support/errors.js';
import { createScheduler, type Scheduler } from './scheduler.js';

const RECHECK_MS = 50;

/** Returns what failed in this run, or is still failing. */
export async function runOnce(given: Service): Promise<Problem[]> {
  const service: Service = { ...given, singlePass: true, config: { ...given.config, twinWait: 0 } };
  const { db, now, config } = service;
  const started = now();
  const scheduler = createScheduler(service);
  let fatal: unknown;

  async function drain(...stages: Stage[]): Promise<void> {
    for (let round = 0; await isBusy(db, stages, dueAndUntried(now())); round++) {
      if (fatal) throw fatal;
      await scheduler.lead();
      // Stages hand work to each other directly, so sweeping again is for what a dead process had claimed.
      if (round % 10 === 0) await sweep(service, stages, dueAndUntried(now()));
      // Sooner at first, since most stages have little to do.
      const wait = Math.min(5 * (round + 1), RECHECK_MS);
      if (!(await pause(wait, service.stopping))) throw new OutageError('Stopped before the run was finished.');
    }
  }

  function start(...stages: Stage[]): void {
    for (const stage of stages) {
      startStage(service, stage, (error) => {
        fatal = error;
      });
    }
  }

  try {
    await leadUnlessLed(service, scheduler);
    await makeEverythingDue(service);
    start('discover', 'poll');
    await drain('discover');
    await scheduler.lead();
    await drain('poll');
    // Only now, so that twins that are both there make one alert.
    start('compare', 'compare-large', 'route', 'deliver');
    await drain('compare', 'compare-large', 'route', 'deliver');
    await closeDigests(service);
    await drain('deliver');
    await tellOperator(service, 0);
    await drain('deliver');
    while (await prunePatches(db, now() - config.retention));
  } finally {
    await scheduler.resign().catch(() => {});
  }
  return findProblems(db, config.poll, now(), started);
}

/** A lease left by a killed process is waited out. One that is being renewed belongs to a live service. */
async function leadUnlessLed({ db, log, stopping }: Service, scheduler: Scheduler): Promise<void> {
  const expiry = await leaseExpiry(db);
  while (!(await scheduler.lead())) {
    if ((await leaseExpiry(db)) > expiry) return log.info('Another scheduler is running, so its subscriptions apply');
    if (!(await pause(5 * RECHECK_MS, stopping))) return;
  }
}

async function makeEverythingDue({ db, now }: Service): Promise<void> {
  for (const table of WORK_TABLES) {
    const pending = db.updateTable(table).where('next_try_at', 'is not', null);
    await pending.set({ tried_at: null }).execute();
    await pending.set({ next_try_at: now() }).where('claimed_by', 'is', null).execute();
  }
  await db.updateTable('news').set({ tried_at: null }).execute();
  await wakePendingAlerts(db, now());
}
