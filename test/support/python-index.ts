// A real Python index on loopback: pypiserver, which speaks HTML and gives neither ETags nor upload times.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { freePort } from './ports.js';
import { startServerProcess } from './registry-process.js';
import { CACHE } from './releases.js';

const PYPISERVER = 'pypiserver==2.4.2';

export async function startPythonIndex() {
  const folder = mkdtempSync(join(tmpdir(), 'provider-watch-pypiserver-'));
  const packages = join(folder, 'packages');
  mkdirSync(packages);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/simple`;
  const options = `--host 127.0.0.1 --port ${port} --disable-fallback --backend simple-dir -a . -P .`.split(' ');
  const stop = await startServerProcess('python3', ['-m', 'pypiserver', 'run', ...options, packages], {
    folder,
    readyUrl: `${url}/`,
    env: { PYTHONPATH: install() },
  });

  async function publish(path) {
    // Renamed into place, so that a poll never sees half a file.
    copyFileSync(path, join(folder, 'upload'));
    renameSync(join(folder, 'upload'), join(packages, basename(path)));
  }
  return { url, publish, stop };
}

function install() {
  const target = join(CACHE, PYPISERVER.replace('==', '-'));
  if (existsSync(target)) return target;
  mkdirSync(CACHE, { recursive: true });
  const partial = mkdtempSync(`${target}.partial-`);
  try {
    execFileSync('python3', ['-m', 'pip', 'install', '--quiet', '--target', partial, PYPISERVER], { stdio: 'pipe' });
    // Another test file may have installed it meanwhile.
    if (!existsSync(target)) renameSync(partial, target);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
  return target;
}
