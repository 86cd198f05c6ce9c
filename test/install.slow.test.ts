// The package as a user installs it: away from the checkout, with none of the development tools.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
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

async function gitUrlOfSources() {
  const sources = copyOfSources();
  const git = ['git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '--message', 'Test']]) await run(sources, [...git, ...args]);
  return `git+${pathToFileURL(sources)}`;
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

test('installed globally from a git URL, it compares and alerts', PATIENCE, async () => {
  const prefix = scratchFolder();
  await run(prefix, ['npm', 'install', '--global', '--prefix', prefix, await gitUrlOfSources()], npmSettings());
  await expectItWorks(join(prefix, 'bin/provider-watch'), join(prefix, 'lib/node_modules/provider-watch'));
});

// npx installs it just as `npm install` would into a project, so this covers that too.
test('run by npx from a git URL, it compares and alerts', PATIENCE, async () => {
  // npx installs inside npm's cache. This one is thrown away, but shares the user's downloads.
  const cache = scratchFolder();
  symlinkSync(join((await run(cache, ['npm', 'config', 'get', 'cache'])).trim(), '_cacache'), join(cache, '_cacache'));
  const npx = ['npx', '--yes', '--cache', cache, await gitUrlOfSources(), '--help'];
  expect(await run(scratchFolder(), npx, npmSettings())).toContain('Usage: provider-watch');

  const modules = join(cache, '_npx', readdirSync(join(cache, '_npx'))[0], 'node_modules');
  await expectItWorks(join(modules, '.bin/provider-watch'), join(modules, 'provider-watch'));
});
