// One process with every role, on SQLite.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '../../test/support/ports.js';
import { npmTarball } from '../../test/support/releases.js';
import { median, seconds, timed, withRig } from './rig.js';

const names = (count) => Array.from({ length: count }, (_, index) => `@pulumi/p${index}`);

export async function polling() {
  const packages = names(1000);
  const unchanged = await withRig(packages, {}, async ({ registry, publish, once }) => {
    for (const name of packages) publish(name, '1.0.0');
    await once();
    registry.requests.length = 0;
    const times = [await timed(once), await timed(once), await timed(once)];
    const bodies = registry.requests.filter(({ status }) => status !== 304).length;
    return `${seconds(median(times))}, ${bodies} bodies`;
  });

  const stall = await withRig('@pulumi/big', { poll: '3s' }, async ({ registry, publish, alerts, start }) => {
    for (let number = 0; number < 10_000; number++) {
      registry.publish('npm', '@pulumi/big', `0.${Math.floor(number / 50)}.0-alpha.${number}`, Buffer.alloc(0));
    }
    publish('@pulumi/big', '1.0.0');
    const service = await start();
    let longest = 0;
    const probeUntil = async (done) => {
      while (!done())
        longest = Math.max(longest, await timed(() => fetch(`${service.url}/readyz`).then((reply) => reply.text())));
    };
    await probeUntil(() => service.stderr.includes('"msg":"Watching"'));
    const first = longest;
    longest = 0;
    publish('@pulumi/big', '1.1.0');
    await probeUntil(() => alerts().length > 0);
    return `${seconds(first)}, ${seconds(longest)}`;
  });
  return [
    ['`run --once` over 1,000 unchanged packages, start-up included', unchanged],
    ['Longest stall of other work for a packument of 10,000 versions: first poll, later poll', stall],
  ];
}

export async function latency() {
  const real = (name, version) => ['npm', name, version, readFileSync(npmTarball(name, version))];
  const measure = (alongside) =>
    withRig(['@pulumi/docker', '@pulumi/azure-native'], { poll: '1s' }, async ({ registry, alerts, start, once }) => {
      registry.publish(...real('@pulumi/docker', '4.5.5'));
      registry.publish(...real('@pulumi/azure-native', '2.92.3'));
      await once();
      const service = await start();
      if (alongside) {
        registry.publish(...real('@pulumi/azure-native', '3.27.0'));
        await sleep(2500);
      }
      registry.publish(...real('@pulumi/docker', '4.6.0'));
      await waitFor('the alert', () => service.stderr.includes('"msg":"Sent"'));
      if (!alerts()[0].text.includes('docker')) throw new Error('The huge comparison finished first');
      const log = service.stderr
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      const timeOf = (matches) => Date.parse(log.find(matches).time);
      return timeOf(({ msg }) => msg === 'Sent') - timeOf(({ versions }) => versions?.includes('4.6.0'));
    });
  const thrice = async (alongside) =>
    seconds(median([await measure(alongside), await measure(alongside), await measure(alongside)]));
  return [
    ['From the poll that saw @pulumi/docker 4.6.0 to its Slack message', await thrice(false)],
    ['The same while azure-native 2.92.3 → 3.27.0 is being compared', await thrice(true)],
  ];
}

export function idle() {
  const packages = names(20);
  return withRig(packages, { poll: '5s' }, async ({ publish, alerts, start, once }) => {
    for (const name of packages) publish(name, '1.0.0');
    await once();
    publish(packages[0], '1.1.0');
    const service = await start();
    await waitFor('the alert', () => alerts().length > 0);
    await sleep(45_000);
    const kibibytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(service.child.pid)]));
    return [['Memory of all roles, watching 20 packages, 45 s after an alert', `${Math.round(kibibytes / 1024)} MiB`]];
  });
}
