// The providers of one manifest or lockfile, for a user who names the file.
import { basename, dirname, join } from 'node:path';
import { REGISTRY_NAMES, type RegistryName } from '../../ecosystems/ecosystems.js';
import { type PackageRef, packageRef } from '../../ecosystems/package.js';
import { groupBy } from '../../support/collections.js';
import { InputError } from '../../support/errors.js';
import type { DependencyFile, Requirement } from '../manifests/dependency.js';
import { LOCK_FORMATS, type LockFormat } from '../manifests/lock-formats.js';
import { readPackageJson } from '../manifests/node/package-json.js';
import { readPipfile, readPyproject } from '../manifests/python/pyproject.js';
import { readRequirements } from '../manifests/python/requirements.js';
import { DISK } from '../source.js';
import { answerOf } from './answers.js';
import type { Installation, Installed } from './installation.js';
import type { VersionInUse } from './project.js';
import { RUNTIME_OF, runtimeNamed } from './runtimes.js';
import { isProvider } from './used-packages.js';
import { NO_VERSION, oldestOf, openVersions } from './versions.js';

export type ListedProvider = VersionInUse & { ref: PackageRef };

const MANIFESTS: { name: RegExp; registry: RegistryName; read(file: DependencyFile): Requirement[] }[] = [
  { name: /^package\.json$/i, registry: 'npm', read: (file) => readPackageJson(file).requirements },
  { name: /^pyproject\.toml$/i, registry: 'pypi', read: (file) => readPyproject(file).requirements },
  { name: /^Pipfile$/i, registry: 'pypi', read: readPipfile },
  // requirements.txt, requirements/prod.in
  { name: /\.(txt|in)$/i, registry: 'pypi', read: readRequirements },
];

/**
 * Each provider once, by name, and the names of the file's other packages. Of two versions the older counts, since it
 * has more breaks ahead of it.
 */
export function providersInFile(path: string): { providers: ListedProvider[]; others: string[] } {
  const { registry, installed } = packagesIn({ source: DISK, path });
  const { core } = runtimeNamed(RUNTIME_OF[registry]);
  const listed = installed.filter((each) => isProvider(each, core)).map(({ ref, version }) => ({ ref, ...version }));
  const byName = groupBy(listed, ({ ref }) => ref.name);
  return {
    providers: [...byName.values()]
      .map((copies) => oldestOf(registry, copies) ?? copies[0])
      .sort((a, b) => (a.ref.name < b.ref.name ? -1 : 1)),
    others: installed.map(({ ref }) => ref.name).filter((name) => name !== core && !byName.has(name)),
  };
}

function packagesIn(file: DependencyFile): { registry: RegistryName; installed: Installed[] } {
  const name = basename(file.path);
  const versions = openVersions({ source: DISK, folder: dirname(file.path), paths: [] });
  const around = (registry: RegistryName) => versions.installationAt(RUNTIME_OF[registry], '.');
  const manifest = MANIFESTS.find((format) => format.name.test(name));
  if (manifest) {
    const { registry, read } = manifest;
    return { registry, installed: askedFor(registry, read(file), file.path, around(registry)) };
  }
  for (const registry of REGISTRY_NAMES) {
    const format = LOCK_FORMATS[registry].find((lock) => lock.name.toLowerCase() === name.toLowerCase());
    if (format) return { registry, installed: lockedIn(registry, file, format, around(registry)) };
  }
  throw new InputError(
    `${file.path} is not a file of dependencies. Give a folder, a package.json, pyproject.toml, Pipfile or ` +
      'requirements.txt, or a lockfile.',
  );
}

/** A requirement that the folder's lockfile answers has that version, and any other its own. */
function askedFor(registry: RegistryName, asked: Requirement[], path: string, around: Installation): Installed[] {
  return [...groupBy(asked, ({ key }) => key)].flatMap(([key, requirements]) => {
    const { found, gaps } = around.find(key);
    if (gaps[0]) throw new InputError(`${join(dirname(path), gaps[0].file)}: ${gaps[0].reason}.`);
    const fits = (version: string | null) => version && requirements.some(({ allows }) => allows(version));
    if (typeof found === 'object' && (found.version.folder || fits(found.version.current))) return found;
    const [{ name, local }] = requirements;
    if (found === 'own code' || local !== undefined) return [];
    const stated = requirements.map((requirement) => ({ ...requirement, file: basename(path) }));
    const { current, source, exact } = answerOf(registry, { requirements: stated, gaps }, key) ?? NO_VERSION;
    return { ref: packageRef(registry, name), version: { current, source, exact }, requires: new Map() };
  });
}

/** A lockfile that cannot tell direct dependencies from others borrows the answer from the manifest beside it. */
function lockedIn(registry: RegistryName, file: DependencyFile, format: LockFormat, around: Installation): Installed[] {
  const { direct, packages } = format.read(file);
  const asked = around.home === '.' ? around.nearest().requirements : [];
  const answering = asked.flatMap(({ name, allows }) => {
    const copies = packages.filter((copy) => copy.name === name);
    const fitting = copies.filter(({ version }) => version && allows(version));
    return fitting.length > 0 ? fitting : copies;
  });
  return (direct ?? (asked.length > 0 ? answering : packages))
    .filter(({ local }) => local === undefined)
    .map(({ name, version, requires }) => ({
      ref: packageRef(registry, name),
      version: { current: version, source: basename(file.path), exact: version !== null },
      requires,
    }));
}
