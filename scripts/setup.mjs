// Installs the dependencies, unless those of this lockfile are there already. Uses nothing but Node and npm.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const stampFile = join(root, 'node_modules', '.installed');
const lockfile = readFileSync(join(root, 'package-lock.json'));
// The SQLite driver is compiled for one version of Node.
const stamp = `${createHash('sha256').update(lockfile).digest('hex')} ${process.versions.modules}`;

function npm(args, env = {}) {
  // Its output goes to stderr, which leaves stdout to the alerts.
  const options = {
    cwd: root,
    stdio: ['ignore', 2, 2],
    env: { ...process.env, ...env },
    shell: process.platform === 'win32',
  };
  const { status } = spawnSync('npm', args, options);
  if (status !== 0) process.exit(status ?? 1);
}

if (!existsSync(stampFile) || readFileSync(stampFile, 'utf8') !== stamp) {
  console.error('Installing dependencies. Where SQLite has to be compiled, this takes about two minutes.');
  // With Node's own headers at hand, compiling needs no download.
  const prefix = dirname(dirname(process.execPath));
  const headers = existsSync(join(prefix, 'include', 'node', 'node.h')) ? { npm_config_nodedir: prefix } : {};
  npm(['ci', '--include=dev', '--no-audit', '--no-fund'], { JOBS: 'max', ...headers });
  writeFileSync(stampFile, stamp);
}
