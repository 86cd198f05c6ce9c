import { basename, dirname, join } from 'node:path';
import semver from 'semver';
import type { RegistryName } from '../../ecosystems/ecosystems.js';
import { normalizeName, type PackageRef } from '../../ecosystems/package.js';
import { compareVersions } from '../../ecosystems/version.js';
import { InputError, messageOf } from '../../support/errors.js';
import { DISK, type ProjectSource } from '../source.js';
import type { Dependency, DependencyFile } from './dependency.js';
import { readPackageJson, readPackageLock, readPnpmLock, readYarnLock } from './npm.js';
import { looksLikeProvider } from './provider-names.js';
import { readPoetryLock, readPyproject, readUvLock } from './pyproject.js';
import { readRequirements } from './requirements.js';

interface FileFormat {
  filename: RegExp;
  registry: RegistryName;
  role: 'manifest' | 'lock';
  read(file: DependencyFile): Dependency[];
}

/** Where a folder holds several of one role, the earlier is believed. */
const FILE_FORMATS: FileFormat[] = [
  { filename: /^package\.json$/i, registry: 'npm', role: 'manifest', read: readPackageJson },
  { filename: /^(npm-shrinkwrap|package-lock)\.json$/i, registry: 'npm', role: 'lock', read: readPackageLock },
  { filename: /^pnpm-lock\.yaml$/i, registry: 'npm', role: 'lock', read: readPnpmLock },
  { filename: /^yarn\.lock$/i, registry: 'npm', role: 'lock', read: readYarnLock },
  { filename: /^pyproject\.toml$/i, registry: 'pypi', role: 'manifest', read: readPyproject },
  { filename: /^requirements\.txt$/i, registry: 'pypi', role: 'manifest', read: readRequirements },
  { filename: /requirements.*\.(txt|in)$/i, registry: 'pypi', role: 'manifest', read: readRequirements },
  { filename: /^uv\.lock$/i, registry: 'pypi', role: 'lock', read: readUvLock },
  { filename: /^poetry\.lock$/i, registry: 'pypi', role: 'lock', read: readPoetryLock },
];

const KNOWN_FILES: Record<RegistryName, string> = {
  npm: 'package.json, package-lock.json, pnpm-lock.yaml, yarn.lock',
  pypi: 'requirements.txt, pyproject.toml, uv.lock, poetry.lock',
};

/** The providers that a project's manifest or lockfile names, each with the version in use. */
export async function readManifest(
  path: string,
  source: ProjectSource = DISK,
): Promise<{ ref: PackageRef; pin: string | null }[]> {
  // A file that the user points at can be `requirements/prod.txt` too.
  const name = /\.(txt|in)$/i.test(path) ? 'requirements.txt' : basename(path);
  const format = FILE_FORMATS.find(({ filename }) => filename.test(name));
  if (!format) {
    const known = Object.values(KNOWN_FILES).join(', ');
    throw new InputError(`${path} is not a file of dependencies. Give one of ${known}.`);
  }
  const { registry } = format;
  const own = readAs(format, { source, path });
  const [beside] = readFolder(source, dirname(path), registry, format.role === 'lock' ? 'manifest' : 'lock');
  const dependencies = format.role === 'lock' ? directOnly(own, beside) : withLock(own, beside);
  return [...new Set(dependencies.map(({ name }) => name))]
    .sort()
    .map((name) => ({ registry, name }))
    .filter(looksLikeProvider)
    .map((ref) => ({ ref, pin: lowestVersion(ref, dependencies) }));
}

/** The version of a package that the project in `projectDir` uses: its lockfile's, else its manifest's. */
export async function installedVersion(
  projectDir: string,
  ref: PackageRef,
  source: ProjectSource = DISK,
): Promise<string> {
  const [lock] = readFolder(source, projectDir, ref.registry, 'lock');
  let named = false;
  for (const manifest of readFolder(source, projectDir, ref.registry, 'manifest')) {
    const version = lowestVersion(ref, withLock(manifest, lock));
    if (version) return version;
    named ||= manifest.some(({ name }) => name === ref.name);
  }
  const version = lowestVersion(ref, lockedCopies(ref.name, lock ?? []));
  if (version) return version;
  const cause = named
    ? `The project in ${projectDir} asks for ${ref.name} without a version, and no lockfile holds it.`
    : `${ref.name} is in none of these in ${projectDir}: ${KNOWN_FILES[ref.registry]}.`;
  throw new InputError(`${cause} Give the version in place of "current", or another folder with --project.`);
}

function readAs({ registry, read }: FileFormat, file: DependencyFile): Dependency[] {
  return read(file).map((dependency) => ({ ...dependency, name: normalizeName(registry, dependency.name) }));
}

/** The folder's files of one role, each read only when it is asked for. */
function* readFolder(
  source: ProjectSource,
  folder: string,
  registry: RegistryName,
  role: FileFormat['role'],
): Iterable<Dependency[]> {
  let names: string[];
  try {
    names = source
      .list(folder)
      .map(({ name }) => name)
      .sort();
  } catch (error) {
    throw new InputError(`Cannot read the folder ${folder}: ${messageOf(error)}.`);
  }
  for (const format of FILE_FORMATS.filter((format) => format.registry === registry && format.role === role)) {
    for (const name of names.filter((name) => format.filename.test(name)))
      yield readAs(format, { source, path: join(folder, name) });
  }
}

function withLock(manifest: Dependency[], lock: Dependency[] = []): Dependency[] {
  return manifest.flatMap((dependency) => {
    const copies = lockedCopies(dependency.name, lock, dependency.range);
    return copies.length > 0 ? copies : dependency;
  });
}

/** Of the versions that a lockfile holds, those that answer the project's own requirement. */
function lockedCopies(name: string, lock: Dependency[], range = '*'): Dependency[] {
  const preferring = (all: Dependency[], test: (copy: Dependency) => unknown) =>
    all.some(test) ? all.filter(test) : all;
  const copies = lock.filter((copy) => copy.name === name && copy.version);
  return preferring(
    preferring(copies, ({ direct }) => direct),
    ({ version }) => range === '*' || semver.satisfies(version ?? '', range),
  );
}

/** A lockfile that cannot tell direct dependencies from others borrows the answer from the manifest beside it. */
function directOnly(lock: Dependency[], manifest: Dependency[] | undefined): Dependency[] {
  if (lock.some(({ direct }) => direct !== undefined)) return lock.filter(({ direct }) => direct);
  return manifest?.length ? manifest.flatMap(({ name, range }) => lockedCopies(name, lock, range)) : lock;
}

/** A project can use two versions, under aliases or markers. The older counts, since it has more breaks ahead of it. */
function lowestVersion({ registry, name }: PackageRef, dependencies: Dependency[]): string | null {
  const versions = dependencies.flatMap((dependency) => (dependency.name === name && dependency.version) || []);
  return versions.sort((a, b) => compareVersions(registry, a, b))[0] ?? null;
}
