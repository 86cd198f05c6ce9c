// The clockwork. Any number of schedulers may run; the one that holds the lease does the work.

import { randomUUID } from 'node:crypto';
import type { Config } from '../config/schema.js';
import { closeDigests } from '../pipeline/digests.js';
import { tellOperator } from '../pipeline/operator.js';
import type { Service } from '../pipeline/service.js';
import { due, isBusy, sweep } from '../pipeline/sweep.js';
import { STAGES } from '../queue/queue.js';
import { holdLease, LEASE, releaseLease } from '../store/leases.js';
import { prunePatches } from '../store/patches.js';
import { readSetting } from '../store/settings.js';
import { reconcile } from '../subscriptions/reconcile.js';
import { pause } from '../support/abort.js';
import { reasonOf } from '../support/reasons.js';
import { MINUTE, SECOND } from '../support/units.js';

const TICK = SECOND;

/** After downtime, a late digest waits at most this long for the releases that were missed. */
const CATCH_UP = 10 * MINUTE;

export interface Scheduler {
  /** Takes or renews the lease; while it is held, applies changed subscriptions. Returns whether it is held. */
  lead(): Promise<boolean>;
  resign(): Promise<void>;
}

export function createScheduler(service: Service): Scheduler {
  const { db, now } = service;
  const holder = randomUUID();
  let renewedAt = Number.NEGATIVE_INFINITY;
  let applied: { config: Config; revision: string } | undefined;
  return {
    async lead() {
      const time = now();
      if (time - renewedAt >= LEASE / 4) {
        if (!(await holdLease(db, holder, time))) return false;
        renewedAt = time;
      }
      const { config } = service;
      if (applied?.config !== config || applied.revision !== (await readSetting(db, 'subscriptions-revision'))) {
        const { revision, cancelled } = await reconcile(db, config, time);
        applied = { config, revision };
        if (cancelled.length > 0) {
          const details = { destinations: [...new Set(cancelled)], messages: cancelled.length };
          service.log.warn(
            details,
            'Cancelled unsent messages to former destinations, or passed them on where one was replaced',
          );
        }
      }
      return true;
    },
    resign: () => releaseLease(db, holder),
  };
}

/** Runs until the service stops. */
export async function runScheduler(service: Service): Promise<void> {
  const { db, log, now, stopping } = service;
  const scheduler = createScheduler(service);
  let term: { began: number; caughtUp: boolean } | null = null;
  let lastFailure: string | undefined;

  async function tick(): Promise<void> {
    if (!(await scheduler.lead())) {
      term = null;
      return;
    }
    term ??= { began: now(), caughtUp: false };
    term.caughtUp ||= await hasCaughtUp(service, term.began);
    if (term.caughtUp) {
      await closeDigests(service);
      await tellOperator(service, service.config.poll);
    }
    await sweep(service, STAGES, due(now()));
    await prunePatches(db, now() - service.config.retention);
  }

  do {
    try {
      await tick();
      if (lastFailure) log.info('The scheduler is working again');
      lastFailure = undefined;
    } catch (error) {
      if (reasonOf(error) !== lastFailure)
        log.error({ reason: reasonOf(error) }, 'The scheduler cannot work; it keeps trying');
      lastFailure = reasonOf(error);
    }
  } while (await pause(TICK, stopping));
  // A lease that cannot be given back runs out by itself.
  await scheduler.resign().catch(() => {});
}

/** Whether the polls that were overdue at `since` are done, and all that they found has been routed. */
async function hasCaughtUp({ db, now }: Service, since: number): Promise<boolean> {
  if (now() - since >= CATCH_UP) return true;
  if (await isBusy(db, ['poll'], due(since))) return false;
  return !(await isBusy(db, ['compare', 'compare-large', 'route'], due(now())));
}
