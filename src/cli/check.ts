import { randomUUID } from 'node:crypto';
import type { Notice } from '../alerts/message.js';
import { parseDestination } from '../channels/destination.js';
import { loadConfig } from '../config/load.js';
import { locateConfig } from '../config/locate.js';
import { destinationsOf, requireChannels } from '../config/requirements.js';
import type { Config } from '../config/schema.js';
import { parsePackageSpec } from '../ecosystems/spec.js';
import { type Configured, configure } from '../pipeline/service.js';
import { describeStore, openStore } from '../store/open.js';
import { optedOut } from '../store/opt-outs.js';
import { listSubscriptions } from '../subscriptions/subscriptions.js';
import { listedPackages } from '../subscriptions/verify.js';
import { InputError, OutageError } from '../support/errors.js';
import { reasonOf } from '../support/reasons.js';
import { counted } from '../support/words.js';
import { EXIT } from './exit-codes.js';
import { printJson, printTable, withProgress } from './terminal.js';
import type { CommonOptions } from './with-store.js';

const TEST_MESSAGE: Notice = {
  kind: 'notice',
  title: 'provider-watch: test message',
  lines: ['Alerts can reach this destination. This was sent by provider-watch check --send-test.'],
};

export async function check(options: CommonOptions & { sendTest?: boolean }): Promise<void> {
  const file = locateConfig(options.config);
  const config = loadConfig(file);
  requireChannels(file, config);
  const configured = configure(config);
  let subscriptions = config.subscriptions;
  // With --json, stdout is for the JSON alone.
  const spared = new Set(options.json ? ['console'] : []);

  const store = await attempt('database', async () => {
    const db = await openStore(config);
    try {
      subscriptions = await listSubscriptions(db, subscriptions);
      for (const destination of await optedOut(db)) spared.add(destination);
    } finally {
      await db.destroy();
    }
    return describeStore(config);
  });
  const results = await withProgress('Checking', () =>
    Promise.all([
      attempt(
        'config',
        async () => `${file ?? 'no file, so the defaults'}; ${counted(subscriptions.length, 'subscription')}`,
      ),
      store,
      attempt('queue', () => checkQueue(config)),
      ...[...new Set(subscriptions.flatMap(({ packages }) => packages))].map((spec) =>
        attempt(spec, () => checkPackage(configured, spec)),
      ),
      ...destinationsOf({ ...config, subscriptions }).map((to) =>
        attempt(to, () => checkDestination(configured, to, options.sendTest && !spared.has(to))),
      ),
    ]),
  );

  if (options.json)
    printJson(results.map(({ subject, exitCode, detail }) => ({ subject, ok: exitCode === EXIT.done, detail })));
  else
    printTable(results.map(({ subject, exitCode, detail }) => [exitCode === EXIT.done ? '✓' : '✗', subject, detail]));
  process.exitCode = Math.max(...results.map(({ exitCode }) => exitCode));
}

async function attempt(subject: string, test: () => Promise<string>) {
  try {
    return { subject, exitCode: EXIT.done, detail: await test() };
  } catch (error) {
    return {
      subject,
      exitCode: error instanceof InputError ? EXIT.badInput : EXIT.unfinished,
      detail: reasonOf(error),
    };
  }
}

async function checkQueue({ redisUrl }: Config): Promise<string> {
  if (!redisUrl) return 'in this process';
  const { connectRedis, describeRedis } = await import('../queue/redis.js');
  const redis = await connectRedis(redisUrl);
  const policy =
    /maxmemory_policy:(\S+)/.exec(await redis.info('memory').finally(() => redis.disconnect()))?.[1] ?? 'noeviction';
  return `${describeRedis(redisUrl)}${policy === 'noeviction' ? '' : `; set maxmemory-policy to noeviction, not ${policy}`}`;
}

async function checkPackage({ registries }: Configured, written: string): Promise<string> {
  const spec = parsePackageSpec(written);
  if (spec.kind === 'pattern')
    return `matches ${counted((await registries[spec.registry].search(spec.pattern)).length, 'package')}`;
  const found = [];
  for await (const { registry, name } of listedPackages(registries, spec, written)) {
    found.push(`${name} at ${registries[registry].urlFor(name)}`);
  }
  return found.join(', ');
}

async function checkDestination({ channels }: Configured, destination: string, sendTest = false): Promise<string> {
  const { channel: name, target } = parseDestination(destination);
  const channel = await channels.open(name);
  const detail = await channel.verify(target);
  if (!sendTest) return detail;
  const body = channel.compose(TEST_MESSAGE, { now: Date.now(), unsubscribeUrl: null });
  const outcome = await channel.send(target, body, { deliveryId: randomUUID(), uncertainSince: null });
  if (outcome.result !== 'sent') throw new OutageError(outcome.reason);
  return `${detail}; test message sent`;
}
