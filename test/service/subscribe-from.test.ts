import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageJson, project } from '../projects/inventory/repository.js';
import { install } from '../support/service.js';

const usingAcme = (path, dependencies) => project(path, 'nodejs', [], { 'package.json': packageJson(dependencies) });

async function withProjects() {
  const world = await install('embedded');
  for (const name of ['@pulumi/acme', '@pulumi/bolt']) world.publish(name, '1.0.0');
  const files = {
    ...usingAcme('repo/api/infra', { '@pulumi/acme': '0.8.0' }),
    ...usingAcme('repo/web/infra', { '@pulumi/acme': '^0.9.0' }),
    ...usingAcme('repo/dns', { '@pulumi/bolt': '0.7.0', '@pulumi/gone': '1.0.0', 'odd-name': '1.0.0' }),
    ...usingAcme('repo/edge', { '@pulumi/local': 'file:sdks/local' }),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(world.folder, path)), { recursive: true });
    writeFileSync(join(world.folder, path), text);
  }
  return {
    subscribe: (...args) => world.cli('subscribe', '--to', 'console', ...args),
    async pins() {
      const listed = JSON.parse((await world.cli('subscriptions', '--json')).stdout);
      return Object.fromEntries(listed.map(({ name, pins }) => [name, pins]));
    },
  };
}

test('a folder gives a subscription for each project, and names what is left out', async () => {
  const { subscribe, pins } = await withProjects();
  const { code, stderr } = await subscribe('--from', 'repo', '--pin', 'bolt=1.0.0');
  expect(code).toBe(0);
  for (const part of [
    'Left out @pulumi/gone',
    'Left out @pulumi/local',
    'Left out repo/edge',
    'odd-name',
    '0.9.0, a guess',
  ])
    expect(stderr).toContain(part);
  expect(await pins()).toEqual({
    dns: { bolt: '1.0.0' },
    infra: { 'npm:@pulumi/acme': '0.8.0' },
    'web-infra': { 'npm:@pulumi/acme': '0.9.0' },
  });
});

test('two projects with the same packages stay two, however and how often they are named', async () => {
  const { subscribe, pins } = await withProjects();
  await subscribe('--from', 'repo/api/infra/package.json');
  await subscribe('--from', 'repo/web/infra/package.json');
  await subscribe('npm:@pulumi/acme');
  const { stdout } = await subscribe('--from', 'repo/web/infra/Pulumi.yaml', '--from', './repo/api');
  expect(stdout.match(/^\w+ "[\w-]+"/gm)).toEqual(['Replaced "web-infra"', 'Replaced "infra"']);
  expect(Object.keys(await pins())).toEqual(['acme', 'infra', 'web-infra']);
});

test('--name makes one subscription of several projects, pinned at the oldest', async () => {
  const { subscribe, pins } = await withProjects();
  await subscribe('--from', 'repo', '--name', 'all');
  expect(await pins()).toEqual({ all: { 'npm:@pulumi/acme': '0.8.0', 'npm:@pulumi/bolt': '0.7.0' } });
});
