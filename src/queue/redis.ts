import { setTimeout as sleep } from 'node:timers/promises';
import { Queue as BullQueue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { LEASE } from '../store/leases.js';
import { batches } from '../store/lists.js';
import { messageOf, OutageError } from '../support/errors.js';
import type { Logger } from '../support/log.js';
import { SECOND } from '../support/units.js';
import { type Queue, STAGE_NAMES } from './queue.js';

const reconnectAfter = (attempt: number) => Math.min(attempt * 200, 2 * SECOND);

export function describeRedis(url: string): string {
  return `Redis at ${new URL(url).host}`;
}

/** Connects, or throws an OutageError. From then on the connection mends itself, and fails fast while it is down. */
export async function connectRedis(url: string): Promise<Redis> {
  const redis = new Redis(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    commandTimeout: 10 * SECOND,
    retryStrategy: reconnectAfter,
  });
  let cause: unknown;
  redis.on('error', (error) => {
    cause = error;
  });
  try {
    await redis.connect();
    await redis.ping();
    return redis;
  } catch (error) {
    redis.disconnect();
    const reason = messageOf(cause ?? error);
    throw new OutageError(
      `Could not reach ${describeRedis(url)}: ${reason}. Check redisUrl, and that the server is up.`,
    );
  }
}

/** `installation` keeps apart services that share a Redis, whose ids would otherwise collide. */
export async function createRedisQueue(url: string, installation: string, log: Logger): Promise<Queue> {
  const prefix = `provider-watch:${installation}`;
  const producer = await connectRedis(url);
  const consumer = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: reconnectAfter });
  // These are logged only for debugging: every command fails during an outage, and the scheduler reports it once.
  const noted = (error: unknown) => log.debug({ reason: messageOf(error) }, 'Redis error');
  consumer.on('error', noted);

  const queues = new Map(
    STAGE_NAMES.map((stage) => [stage, new BullQueue(stage, { connection: producer, prefix }).on('error', noted)]),
  );
  await Promise.all([...queues.values()].map((queue) => queue.waitUntilReady()));
  const workers: Worker[] = [];
  const running = new Set<Promise<void>>();

  const reaching = async (command: () => Promise<unknown>) => {
    try {
      await command();
    } catch (error) {
      const reason = producer.status === 'ready' ? messageOf(error) : 'not connected';
      throw new OutageError(`Could not reach ${describeRedis(url)}: ${reason}.`, { cause: error });
    }
  };

  return {
    async add(stage, keys) {
      for (const batch of batches(keys)) {
        const jobs = batch.map((key) => ({
          name: stage,
          data: key,
          opts: { deduplication: { id: key, keepLastIfActive: true }, removeOnComplete: true, removeOnFail: true },
        }));
        await reaching(async () => queues.get(stage)?.addBulk(jobs));
      }
    },
    consume(stage, concurrency, handler) {
      const process = async ({ data }: { data: string }) => {
        const job = handler(data);
        running.add(job);
        await job.finally(() => running.delete(job));
      };
      const options = { connection: consumer, prefix, concurrency, lockDuration: LEASE, stalledInterval: LEASE / 4 };
      // BullMQ would otherwise rest for 15 s after a command that Redis's restart cut short.
      workers.push(new Worker(stage, process, { ...options, runRetryDelay: SECOND }).on('error', noted));
    },
    ping: () => reaching(() => producer.ping()),
    async close() {
      const closing = Promise.allSettled(workers.map((worker) => worker.close()));
      await Promise.all(running);
      // Closing the workers and queues needs Redis, and would hang during an outage, so it gets only a moment.
      const closed = closing.then(() => Promise.allSettled([...queues.values()].map((queue) => queue.close())));
      await Promise.race([closed, sleep(2 * SECOND, undefined, { ref: false })]);
      consumer.disconnect();
      producer.disconnect();
    },
  };
}
