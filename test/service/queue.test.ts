import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { createInProcessQueue } from '../../src/queue/in-process.js';
import { createRedisQueue } from '../../src/queue/redis.js';
import { OutageError } from '../../src/support/errors.js';
import { waitFor } from '../support/ports.js';
import { startRedis } from '../support/servers.js';

const onRedis = (url) => createRedisQueue(url, randomUUID(), pino({ level: 'silent' }));

describe.each([
  ['in-process', createInProcessQueue],
  ['Redis', () => onRedis(inject('redisUrl'))],
])('%s', (_, create) => {
  test('a waiting key is not added again, and a running one runs once more', async () => {
    const queue = await create();
    const handled = [];
    let release;
    const gate = new Promise((resolve) => {
      release = resolve;
    });
    queue.consume('deliver', 1, async (key) => {
      handled.push(key);
      await gate;
    });
    await queue.add('deliver', ['slack:C01']);
    await waitFor('the first job', () => handled.length === 1);
    // Keys that BullMQ would refuse, or misread, as job ids.
    for (let round = 0; round < 3; round++) await queue.add('deliver', ['slack:C01', '7', 'wait']);
    release();
    await waitFor('the rest', () => handled.length >= 4);
    await queue.close();
    expect(handled.sort()).toEqual(['7', 'slack:C01', 'slack:C01', 'wait']);
  });
});

test('while Redis is down, adding fails at once; work resumes when it is back empty; closing never waits for it', async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const queue = await onRedis(redis.url);
  const handled = [];
  queue.consume('poll', 1, async (key) => void handled.push(key));
  await redis.halt();
  await expect(queue.add('poll', ['1'])).rejects.toBeInstanceOf(OutageError);
  await redis.start();
  await waitFor('a job', () => queue.add('poll', ['2']).then(() => handled.includes('2')));
  await redis.halt();
  await queue.close();
});
