// One process with every role, on SQLite.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '../../test/support/ports.js';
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

  return [['`run --once` over 1,000 unchanged packages, start-up included', unchanged]];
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
