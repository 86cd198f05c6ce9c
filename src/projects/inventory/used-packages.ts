// Which providers a project uses, and at which versions.

import { posix } from 'node:path';
import { type PackageRef, packageRef } from '../../ecosystems/package.js';
import { groupBy } from '../../support/collections.js';
import type { Stated } from '../manifests/dependency.js';
import { isPulumiLibrary, looksLikeProvider } from '../manifests/provider-names.js';
import { isOutside } from '../program/imports.js';
import { PROGRAM_LANGUAGES } from '../program/languages.js';
import { type Program, sdkLanguageOf } from '../program/program.js';
import type { Installation, Installed, Lookup } from './installation.js';
import { isInstalledSdk } from './installed-sdks.js';
import type { Origin, Project, UsedPackage } from './project.js';
import { runtimeNamed } from './runtimes.js';
import { NO_VERSION, type Versions } from './versions.js';

export interface ProjectCode extends Pick<Project, 'path' | 'runtime' | 'program'> {
  /** Where the search for its manifest starts. */
  folder: string;
  /** Whether its nearest manifest is for it alone, so that all which that lists is the project's. */
  ownsManifest: boolean;
  /** Whether its Go code imports a module. */
  mentions(module: string): boolean;
}

interface Candidate extends Lookup {
  origin: Origin;
}

export function packagesUsedBy(project: ProjectCode, versions: Versions): Pick<Project, 'packages' | 'core' | 'gaps'> {
  const { registry, core } = runtimeNamed(project.runtime);
  const own = versions.installationAt(project.runtime, project.folder);
  const listed = listedFor(project, own);
  const candidates = [
    ...foldersByPackage(
      project,
      listed.filter(({ hasNoTwin }) => !hasNoTwin),
    ),
  ].flatMap(([name, folders]) => folders.flatMap((folder) => candidatesFor(name, folder, project, versions)));

  const foundKeys = new Set(candidates.filter(({ found }) => found).map(({ origin }) => origin.key));
  const providers = candidates.flatMap(({ found, origin, gaps }) => {
    // What only a library's manifest lists is the copy that the project's own code gets too.
    if (found === 'own code' || (!found && foundKeys.has(origin.key))) return [];
    const installed: Installed = found ?? {
      ref: packageRef(registry, origin.key),
      version: NO_VERSION,
      requires: new Map(),
    };
    const counts =
      isProvider(installed, core) || (found && isInstalledSdk(versions.manifests, origin.folder, found.ref));
    return counts ? { ...installed, origin, gaps } : [];
  });
  const stale = providers.find(({ basis }) => basis === 'stale')?.version.note;
  const copies = groupBy(providers, ({ ref, version }) => `${ref.name} ${version.folder ?? version.current}`);
  const distinct = [...copies.values()].map(([first]) => first);
  const packages = [...copies.values()].map((same): UsedPackage => {
    const [{ ref, version, basis }] = same;
    // What another provider brings in will change with it, once the lockfile is brought up to date.
    const doubt = stale && basis === 'indirect' && { exact: false, note: stale };
    const origins = new Map(same.map(({ origin }) => [`${origin.folder} ${origin.key}`, origin]));
    return { ref, ...version, ...doubt, requiredBy: dependentsOf(ref, distinct), origins: [...origins.values()] };
  });

  const sdk = core ? own.find(core).found : undefined;
  const { current, exact } = typeof sdk === 'object' ? sdk.version : NO_VERSION;
  return {
    packages: packages.sort((a, b) => (a.ref.name === b.ref.name ? 0 : a.ref.name < b.ref.name ? -1 : 1)),
    core: current ? { version: current, exact } : null,
    gaps: [
      ...own.nearest().gaps,
      ...providers.flatMap(({ gaps, dispute }) => (dispute ? [...gaps, dispute] : gaps)),
      ...listed
        .filter(({ hasNoTwin }) => hasNoTwin)
        .map(({ file, name }) => ({ file, reason: `${name} is left out, since its package on npm is not known` })),
    ],
  };
}

/** What the project's manifests list, and that counts without being among the program's imports. */
function listedFor({ program, ownsManifest, mentions }: ProjectCode, own: Installation): Stated[] {
  const listed = own.nearest().requirements.filter(({ name, file, listedIn = file, importPath, isIndirect }) => {
    // A project's `requirements.txt` may include one that all projects share.
    const isShared = !ownsManifest || isOutside(posix.relative(own.home ?? '.', listedIn));
    if (!isShared && !isIndirect) return true;
    // Without a program or an import path, nothing can tell what a project leaves unused.
    return program ? mayBeHidden(name, program) : importPath === undefined || mentions(importPath);
  });
  return [...listed, ...own.generated()];
}

/** Each package that may be one of the project's providers, with the folders of the code that uses it. */
function foldersByPackage({ program, folder }: ProjectCode, listed: Stated[]): Map<string, string[]> {
  const folders = new Map(listed.map(({ name }) => [name, new Set([folder])]));
  for (const { name, files } of program?.packages ?? []) {
    const importers = folders.get(name) ?? new Set();
    for (const file of files) importers.add(posix.dirname(file));
    folders.set(name, importers);
  }
  return new Map([...folders].map(([name, set]) => [name, [...set]]));
}

/** A file that could not be read in full may import whatever it names. */
function mayBeHidden(name: string, program: Program): boolean {
  const { inSources } = PROGRAM_LANGUAGES[sdkLanguageOf(program)].spellingsOf(name);
  return program.problems.some(
    ({ file }) => program.files.includes(file) && program.texts.get(file)?.includes(inSources),
  );
}

/** Shared code may have a manifest, and in Node a copy of the package, of its own. */
function candidatesFor(name: string, folder: string, project: ProjectCode, versions: Versions): Candidate[] {
  const { runtime } = project;
  const lookUp = (start: string): Candidate[] => {
    const installation = versions.installationAt(runtime, start);
    return installation.keysOf(name).map((key) => ({ ...installation.find(key), origin: { folder: start, key } }));
  };
  const ofProject = lookUp(project.folder);
  const { home } = versions.installationAt(runtime, folder);
  if (home === undefined || home === versions.installationAt(runtime, project.folder).home) return ofProject;

  const ofLibrary = lookUp(home);
  const isExact = ({ found }: Candidate) => typeof found === 'object' && found.version.exact;
  if (runtimeNamed(runtime).installsCopies && ofLibrary.some(isExact)) return ofLibrary;
  return ofProject.some(({ found }) => found) ? ofProject : ofLibrary;
}

/** Whatever its name, a package that builds on Pulumi's own SDK offers resources. */
export function isProvider({ ref, version, requires }: Installed, core: string | undefined): boolean {
  const buildsOnCore = core !== undefined && requires.has(core) && !isPulumiLibrary(ref.name);
  return looksLikeProvider(ref) || version.folder !== undefined || buildsOnCore;
}

function dependentsOf({ name }: PackageRef, providers: Installed[]): UsedPackage['requiredBy'] {
  return providers.flatMap(({ ref, version: { current }, requires }) =>
    current && requires.has(name) ? { ref, version: current, range: requires.get(name) ?? null } : [],
  );
}
