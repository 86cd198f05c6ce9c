// The package as a user installs it: away from the checkout, with none of the development tools.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { tarball } from './support/archives.js';
import { startRegistryOfExamples } from './support/containers.js';
import { outsideCheckout } from './support/dockerfile.js';
import { npmTarball, PROJECT_ROOT } from './support/releases.js';
import { scratchFolder } from './support/scratch.js';

// npm installs every development tool to build a package from git, which is slow on a busy machine.
const PATIENCE = { timeout: 600_000 };

async function run(cwd, [program, ...args], env = {}) {
  return (await promisify(execFile)(program, args, { cwd, env: { ...outsideCheckout(), ...env } })).stdout;
}

/** The sources as a fresh clone has them. */
function copyOfSources() {
  const folder = scratchFolder();
  const generated = ['.git', '.cache', 'data', 'dist', 'node_modules'].map((name) => join(PROJECT_ROOT, name));
  cpSync(PROJECT_ROOT, folder, { recursive: true, filter: (path) => !generated.includes(path) });
  return folder;
}

/** Offers the checkout's SQLite binary to better-sqlite3's installer as a prebuilt one, to save compiling it again. */
function npmSettings() {
  const driver = join(PROJECT_ROOT, 'node_modules/better-sqlite3');
  const { version } = JSON.parse(readFileSync(join(driver, 'package.json'), 'utf8'));
  const binary = 'build/Release/better_sqlite3.node';
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  const prebuilds = scratchFolder({ [name]: tarball({ [binary]: readFileSync(join(driver, binary)) }) });
  return {
    npm_config_better_sqlite3_local_prebuilds: prebuilds,
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  };
}

async function expectItWorks(command, installed) {
  const cwd = scratchFolder();
  const releases = ['4.5.5', '4.6.0'].map((version) => npmTarball('@pulumi/docker', version));
  expect(await run(cwd, [command, 'diff', ...releases])).toContain('map<any> → map<string>');
  expect(await run(cwd, [command, 'diff', ...releases, '--format', 'html'])).toContain('<style');

  const config = join(installed, 'config/provider-watch.yaml');
  const env = { ...(await startRegistryOfExamples()), PROVIDER_WATCH_DATA_DIR: cwd };
  expect(await run(cwd, [command, 'run', '--once', '--config', config], env)).toContain('Widget.size');
  expect(await run(cwd, [command, 'run', '--once', '--config', config], env)).toBe('');
  expect(existsSync(join(installed, 'src'))).toBe(false);
}

test('installed globally from `npm pack`, it compares and alerts', PATIENCE, async () => {
  const [sources, prefix] = [copyOfSources(), scratchFolder()];
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(sources, 'node_modules'));
  const packed = basename((await run(sources, ['npm', 'pack', '--silent', '--pack-destination', prefix])).trim());
  await run(prefix, ['npm', 'install', '--global', '--prefix', prefix, `./${packed}`], npmSettings());
  await expectItWorks(join(prefix, 'bin/provider-watch'), join(prefix, 'lib/node_modules/provider-watch'));
});

test('installed into a project from a git URL, it compares and alerts', PATIENCE, async () => {
  const [sources, project] = [copyOfSources(), scratchFolder({ 'package.json': '{}' })];
  const git = ['git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '--message', 'Test']]) await run(sources, [...git, ...args]);
  await run(project, ['npm', 'install', `git+${pathToFileURL(sources)}`], npmSettings());
  await expectItWorks(join(project, 'node_modules/.bin/provider-watch'), join(project, 'node_modules/provider-watch'));
});
