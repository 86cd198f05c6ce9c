// From the registry's answer to a poll until Slack has the message, both as the stand-ins saw them.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '../../test/support/ports.js';
import { npmTarball, wheel } from '../../test/support/releases.js';
import { interleaved, median, seconds, withRig } from './rig.js';

const SMALL = '@pulumi/docker';

const tarballOf = (name, version) => ['npm', name, version, readFileSync(npmTarball(name, version))];
const wheelOf = (name, version) => ['pypi', name, version, readFileSync(wheel(name, version))];

function measure(crowded) {
  const packages = [SMALL, '@pulumi/azure-native', 'pulumi-aws'];
  return withRig(packages, { poll: '1s' }, async ({ registry, alerts, start, once }) => {
    registry.publish(...tarballOf(SMALL, '4.5.5'));
    registry.publish(...tarballOf('@pulumi/azure-native', '2.92.3'));
    registry.publish(...wheelOf('pulumi-aws', '7.29.0'));
    await once();
    await start();
    if (crowded) {
      registry.publish(...tarballOf('@pulumi/azure-native', '3.27.0'));
      registry.publish(...wheelOf('pulumi-aws', '7.30.0'));
      await waitFor('the downloads', () => registry.requests.filter(({ kind }) => kind === 'file').length === 4);
      await sleep(500);
    }
    registry.requests.length = 0;
    registry.publish(...tarballOf(SMALL, '4.6.0'));
    const alert = await waitFor('the alert', () => alerts()[0]);
    if (!alert.text.includes('docker')) throw new Error('A huge comparison finished first');
    const poll = registry.requests.find(({ name, status }) => name === SMALL && status === 200);
    return alert.at - poll.at;
  });
}

export async function latency() {
  const [alone, crowded] = (await interleaved([() => measure(false), () => measure(true)])).map(median);
  return [
    ["From the registry's answer that lists @pulumi/docker 4.6.0 to its Slack message", seconds(alone)],
    ['The same behind two huge releases: @pulumi/azure-native 3.27.0 and pulumi-aws 7.30.0', seconds(crowded)],
  ];
}
