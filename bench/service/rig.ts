import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { cli, startService } from '../../test/support/cli.js';
import { startFakeRegistry } from '../../test/support/fake-registry.js';
import { npmProvider } from '../../test/support/providers.js';
import { startSlack } from '../../test/support/slack.js';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

/** Each variant's results. They take turns, so that a machine that drifts affects all alike. */
export async function interleaved(variants, runs = 3) {
  const results = variants.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, variant] of variants.entries()) results[index].push(await variant());
  }
  return results;
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs `use` with a config that subscribes one Slack channel to `packages`, and cleans up after it. */
export async function withRig(packages, settings, use) {
  const cwd = mkdtempSync(join(tmpdir(), 'provider-watch-bench-'));
  const [registry, slack] = await Promise.all([startFakeRegistry(), startSlack()]);
  const config = {
    registries: { npm: { url: registry.npmUrl }, pypi: { url: registry.pypiUrl } },
    slack: { token: slack.token, apiUrl: slack.apiUrl },
    subscriptions: [{ name: 'bench', packages, to: 'slack:C01' }],
    ...settings,
  };
  writeFileSync(join(cwd, 'provider-watch.yaml'), stringify(config));
  const services = [];
  try {
    return await use({
      registry,
      configFile: join(cwd, 'provider-watch.yaml'),
      publish: (name, version) => registry.publish('npm', name, version, npmProvider(name, version)),
      alerts: () => slack.messages.filter(({ threadTs }) => !threadTs),
      async once() {
        const { code, stderr } = await cli(['run', '--once'], { cwd });
        if (code !== 0) throw new Error(stderr);
      },
      async start(...args) {
        const service = await startService(args, { cwd });
        services.push(service);
        return service;
      },
    });
  } finally {
    await Promise.all(services.map((service) => service.stop()));
    await Promise.all([registry.stop(), slack.stop()]);
    rmSync(cwd, { recursive: true, force: true });
  }
}
