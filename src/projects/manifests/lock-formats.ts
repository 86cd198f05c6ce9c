import type { RegistryName } from '../../ecosystems/ecosystems.js';
import type { DependencyFile, Lockfile } from './dependency.js';
import { readBunLock, refuseBinaryBunLock } from './node/bun-lock.js';
import { readPackageLock } from './node/package-lock.js';
import { readPnpmLock } from './node/pnpm-lock.js';
import { readYarnLock } from './node/yarn-lock.js';
import { readPdmLock, readPipfileLock, readPoetryLock, readUvLock } from './python/locks.js';

export interface LockFormat {
  name: string;
  /** The package manager that writes it. */
  tool: string;
  /** The manifest that it answers. */
  manifest: string;
  /** A file that the package manager prefers, if both are there. */
  unless?: string;
  read(file: DependencyFile): Lockfile;
}

export const LOCK_FORMATS: Record<RegistryName, LockFormat[]> = {
  npm: [
    { name: 'npm-shrinkwrap.json', tool: 'npm', read: readPackageLock },
    { name: 'package-lock.json', tool: 'npm', read: readPackageLock, unless: 'npm-shrinkwrap.json' },
    { name: 'pnpm-lock.yaml', tool: 'pnpm', read: readPnpmLock },
    { name: 'yarn.lock', tool: 'yarn', read: readYarnLock },
    { name: 'bun.lock', tool: 'bun', read: readBunLock },
    { name: 'bun.lockb', tool: 'bun', read: refuseBinaryBunLock, unless: 'bun.lock' },
  ].map((format) => ({ ...format, manifest: 'package.json' })),
  pypi: [
    { name: 'uv.lock', tool: 'uv', manifest: 'pyproject.toml', read: readUvLock },
    { name: 'poetry.lock', tool: 'poetry', manifest: 'pyproject.toml', read: readPoetryLock },
    { name: 'pdm.lock', tool: 'pdm', manifest: 'pyproject.toml', read: readPdmLock },
    { name: 'Pipfile.lock', tool: 'pipenv', manifest: 'Pipfile', read: readPipfileLock },
  ],
};
