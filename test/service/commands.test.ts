import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { launch, startService } from '../support/cli.js';
import { waitFor } from '../support/ports.js';
import { install, SETUPS } from '../support/service.js';

async function withAcme(setup, settings) {
  const world = await install(setup, settings);
  for (const name of ['@pulumi/acme', 'pulumi-acme']) world.publish(name, '1.0.0');
  return world;
}

const listed = async (world) => JSON.parse((await world.cli('subscriptions', '--json')).stdout);

describe.each(SETUPS)('%s', (setup) => {
  test('a running service follows subscribe and unsubscribe', async () => {
    const world = await withAcme(setup, {
      poll: '200ms',
      subscriptions: [{ name: 'file', packages: 'acme', to: 'slack:C02' }],
    });
    const service = await world.start();
    const added = await world.cli('subscribe', 'ACME', '--to', 'console', '--backfill', '1', '--pin', 'v0.9.0');
    expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining('Added "acme"') });
    await waitFor('the backfill', () => service.stdout.includes('acme 1.0.0'));
    expect(await listed(world)).toMatchObject([
      { name: 'file', source: 'file' },
      { name: 'acme', source: 'command', packages: ['acme'], to: ['console'], pins: { acme: 'v0.9.0' } },
    ]);
    expect(await world.cli('unsubscribe', 'file')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('config file'),
    });
    expect(await world.cli('unsubscribe', 'acne')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"acme"?'),
    });
    expect((await world.cli('unsubscribe', 'acme')).code).toBe(0);
    await waitFor('the watch to end', async () => {
      const watches = await world.withService(({ db }) =>
        db.selectFrom('watches').select('destination').distinct().execute(),
      );
      return watches.length === 1;
    });
    expect(await service.stop()).toBe(0);
  });
});

test('repeating a subscribe command replaces its subscription, and a different one gets its own name', async () => {
  const world = await withAcme('embedded');
  await world.cli('subscribe', 'acme', '--to', 'console');
  await world.cli('subscribe', 'acme', '--to', 'console', '--digest', '0 9 * * 1,4', '--range', 'acme=>=1,<2');
  await world.cli('subscribe', 'acme', '--to', 'Email:Ops@Example.com', '--min-severity', 'Warning');
  expect(await listed(world)).toMatchObject([
    { name: 'acme', digest: '0 9 * * 1,4', ranges: { acme: '>=1 <2' } },
    { name: 'acme-2', to: ['email:ops@example.com'], minSeverity: 'warning' },
  ]);
});

test('subscribe --from takes providers and pins from a project', async () => {
  const world = await withAcme('embedded');
  const requirements =
    '\ufeffpulumi>=3\r\nPulumi_Acme[extra]==1.0.0 ; python_version > "3"  # ours\r\npulumi-private==2.0\r\n';
  writeFileSync(join(world.folder, 'requirements.txt'), Buffer.from(requirements, 'utf16le'));
  const { code, stderr } = await world.cli(
    'subscribe',
    '--from',
    'requirements.txt',
    '--to',
    'console',
    '--name',
    'app',
  );
  expect([code, stderr]).toEqual([0, expect.stringContaining('Left out pulumi-private')]);
  expect(await listed(world)).toMatchObject([
    { packages: ['pypi:pulumi-acme'], pins: { 'pypi:pulumi-acme': '1.0.0' } },
  ]);
});

test("subscribe --from again replaces the project's subscription, and --pin wins over the file", async () => {
  const world = await withAcme('embedded');
  world.publish('@pulumi/bolt', '1.0.0');
  for (const dependencies of [{ '@pulumi/acme': '0.8.0' }, { '@pulumi/acme': '0.9.0', '@pulumi/bolt': '0.9.0' }]) {
    writeFileSync(join(world.folder, 'package.json'), JSON.stringify({ dependencies }));
    await world.cli('subscribe', '--from', 'package.json', '--to', 'console', '--pin', 'npm:@pulumi/acme=1.0.0');
  }
  expect(await listed(world)).toMatchObject([{ pins: { 'npm:@pulumi/acme': '1.0.0', 'npm:@pulumi/bolt': '0.9.0' } }]);
});

test.each([
  [['subscribe', 'acne', '--to', 'console'], 'Did you mean @pulumi/acme?'],
  [['subscribe', 'acme', '--to', 'ops@example.com'], '--to: "ops@example.com" is not a destination'],
  [['subscribe', 'acme', '--to', 'console', '--digest', 'monthly'], '--digest: "monthly" is not a schedule'],
  [['subscribe', 'acme', '--to', 'console', '--pin', 'aws=7.0.0'], '--pin: aws is not among the packages'],
  [['subscribe', '--to', 'console'], 'Name a package'],
  [['subscribe', 'acme'], '--to'],
  [['run', '--role', 'worker'], 'need both databaseUrl and redisUrl'],
  [['run', '--role', 'cook'], '"cook" is not a role'],
  [['status', '--config', 'missing.yaml'], 'missing.yaml does not exist'],
  [['diff', 'acme', '1.0.0', '9.9.9'], 'has no version 9.9.9'],
  [['digest', 'nothing'], 'There is no digest'],
  [['subscribtions'], 'Did you mean subscriptions?'],
])('%j is bad usage', async (args, message) => {
  const world = await withAcme('embedded');
  const { code, stdout, stderr } = await world.cli(...args);
  expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('check tries every connection, and --send-test sends to every destination', async () => {
  const to = ['slack:C01', 'slack-webhook:hook', 'email:ops@example.com'];
  const world = await withAcme('cluster', {
    subscriptions: [{ name: 'team', packages: ['acme', 'npm:@pulumi/*'], to }],
  });
  expect((await world.cli('check')).code).toBe(0);
  expect([world.slack.messages.length, world.smtp.messages.length]).toEqual([0, 0]);

  world.slack.fail({ error: 'channel_not_found', channel: 'C01' });
  const { code, stdout } = await world.cli('check', '--send-test', '--json');
  expect(code).toBe(3);
  expect(JSON.parse(stdout).filter(({ ok }) => !ok)).toMatchObject([{ subject: 'slack:C01' }]);
  expect([world.slack.messages.length, world.smtp.messages.length]).toEqual([1, 1]);
});

test("a ConfigMap's symlink swap applies without a restart, and a bad file leaves the old one running", async () => {
  const world = await withAcme('embedded');
  const mount = (path) => join(world.folder, path);
  let generation = 0;
  const swap = (text) => {
    const folder = `..${++generation}`;
    mkdirSync(mount(folder));
    writeFileSync(mount(`${folder}/config.yaml`), text);
    symlinkSync(folder, mount('..data_tmp'));
    renameSync(mount('..data_tmp'), mount('..data'));
  };
  const base = { poll: '200ms', registries: { npm: { url: world.registry.npmUrl } } };
  swap(stringify(base));
  symlinkSync('..data/config.yaml', mount('config.yaml'));
  const service = await startService(['--config', mount('config.yaml')]);
  onTestFinished(() => service.stop('SIGKILL'));

  swap(stringify({ ...base, subscriptions: [{ name: 'team', packages: '@pulumi/acme', to: 'console', backfill: 1 }] }));
  await waitFor('the new subscription', () => service.stdout.includes('acme 1.0.0'));
  swap('pol: 1m\n');
  await waitFor('the complaint', () => service.stderr.includes('config.yaml:1: pol: unknown key'));
  world.publish('@pulumi/acme', '1.1.0');
  await waitFor('the old subscription', () => service.stdout.includes('acme 1.1.0'));
  expect(await service.stop()).toBe(0);
});

test('a changed dataDir moves nothing until a restart, while the rest of the change applies', async () => {
  const world = await withAcme('embedded');
  const service = await world.start();
  const elsewhere = join(world.folder, 'elsewhere');
  world.publish('@pulumi/acme', '1.1.0');
  world.configure({
    dataDir: elsewhere,
    subscriptions: [{ name: 'late', packages: '@pulumi/acme', to: 'slack:C09', backfill: 1 }],
  });
  await waitFor('the backfill', () => world.posts('C09').length > 0);
  expect(service.stderr).toMatch(/"keys":\["dataDir"\].*only after a restart/);
  expect(existsSync(elsewhere)).toBe(false);
});

test('a SIGTERM that comes before the config has been read stops the service in good order', async () => {
  const world = await install('embedded');
  const pipe = join(world.folder, 'slow.yaml');
  execFileSync('mkfifo', [pipe]);
  const service = launch(['run', '--config', pipe], { env: { PROVIDER_WATCH_LISTEN: '127.0.0.1:0' } });
  onTestFinished(() => service.child.kill('SIGKILL'));
  // Opening waits for the reader. Later reads get an ordinary file.
  const writer = await open(pipe, 'w');
  renameSync(world.file, pipe);
  service.child.kill('SIGTERM');
  await writer.close();
  expect(await service.exited).toBe(0);
});
