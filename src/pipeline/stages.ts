import type { Stage } from '../queue/queue.js';
import { reasonOf } from '../support/reasons.js';
import { compare } from './compare/compare.js';
import { deliver } from './deliver.js';
import { discover } from './discover.js';
import { poll } from './poll/poll.js';
import { route } from './route/route.js';
import type { Service } from './service.js';

interface StageSetup {
  handle(service: Service, key: string): Promise<void>;
  concurrency(service: Service): number;
}

const SETUPS: Record<Stage, StageSetup> = {
  discover: { handle: (service, id) => discover(service, Number(id)), concurrency: () => 2 },
  poll: { handle: (service, id) => poll(service, Number(id)), concurrency: () => 32 },
  // More than there are slots, so that a long download does not keep one empty.
  compare: {
    handle: (service, id) => compare(service, Number(id), 'compare'),
    concurrency: ({ slots }) => 2 * slots.concurrency,
  },
  // Fewer than there are slots, which leaves one for small releases.
  'compare-large': {
    handle: (service, id) => compare(service, Number(id), 'compare-large'),
    concurrency: ({ slots }) => Math.max(1, slots.concurrency - 1),
  },
  // What readers ask for has a lane of its own, so that it never delays an alert.
  browse: { handle: (service, id) => compare(service, Number(id), 'browse'), concurrency: () => 1 },
  route: { handle: route, concurrency: () => 4 },
  deliver: { handle: deliver, concurrency: () => 32 },
};

/** Starts taking a stage's jobs. `onError` gets what a handler could not even record, such as a database outage. */
export function startStage(service: Service, stage: Stage, onError?: (error: unknown) => void): void {
  const { handle, concurrency } = SETUPS[stage];
  service.queue.consume(stage, concurrency(service), async (key) => {
    try {
      if (!service.stopping.aborted) await handle(service, key);
    } catch (error) {
      service.log.error({ stage, reason: reasonOf(error) }, 'A job failed; it will run again');
      onError?.(error);
    }
  });
}
