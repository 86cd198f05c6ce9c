// Published releases, fetched by name with the user's own npm and pip into a cache that git ignores.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { refuseInFastTier } from './tier.js';

export const PROJECT_ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const CACHE = join(PROJECT_ROOT, '.cache');

const PIP_DOWNLOAD = ['-m', 'pip', 'download', '--quiet', '--no-deps', '--ignore-requires-python', '--dest', '.'];

export const npmTarball = (name, version) =>
  fetchOnce(`npm-${name}-${version}`, 'npm', ['pack', `${name}@${version}`, '--loglevel=error']);

export const wheel = (name, version) =>
  fetchOnce(`wheel-${name}-${version}`, 'python3', [...PIP_DOWNLOAD, '--only-binary=:all:', `${name}==${version}`]);

export const sdist = (name, version) =>
  fetchOnce(`sdist-${name}-${version}`, 'python3', [...PIP_DOWNLOAD, `--no-binary=${name}`, `${name}==${version}`]);

function fetchOnce(key, command, args) {
  refuseInFastTier(`the published archive ${key}`);
  const folder = join(CACHE, 'releases', key.replace(/[^\w.-]/g, '_'));
  if (!existsSync(folder)) {
    mkdirSync(join(CACHE, 'releases'), { recursive: true });
    const partial = mkdtempSync(`${folder}.partial-`);
    try {
      const { status, stderr, error } = spawnSync(command, args, { cwd: partial, encoding: 'utf8' });
      if (status !== 0) throw new Error(`Could not fetch ${key} with ${command}: ${error?.message ?? stderr}`);
      // Another test file may have fetched it meanwhile.
      if (!existsSync(folder)) renameSync(partial, folder);
    } finally {
      rmSync(partial, { recursive: true, force: true });
    }
  }
  return join(folder, readdirSync(folder)[0]);
}
