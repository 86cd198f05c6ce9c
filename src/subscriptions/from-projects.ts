// What `subscribe --from` finds to watch in the files and folders that it is given.
import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { type PackageRef, packageId } from '../ecosystems/package.js';
import { takeInventory } from '../projects/inventory/inventory.js';
import { type ListedProvider, providersInFile } from '../projects/inventory/named-file.js';
import { openVersions } from '../projects/inventory/versions.js';
import { PROJECT_FILES } from '../projects/manifests/pulumi-yaml.js';
import { listWithClone } from '../projects/program/files.js';
import { isWithin } from '../projects/program/imports.js';
import { openRepositoryCode } from '../projects/program/repository-code.js';
import type { Registries } from '../registries/registry.js';
import { groupBy } from '../support/collections.js';
import { InputError, messageOf } from '../support/errors.js';
import { requirePackage } from './verify.js';

export interface WatchedProject {
  /** Its real path, by which it is known when the command is run again. */
  folder: string;
  providers: ListedProvider[];
}

export interface Imported {
  projects: WatchedProject[];
  /** A sentence for each thing that is left out, and for each version that is not certain. */
  notices: string[];
}

interface Listing {
  /** As the user would spell it. */
  path: string;
  providers: ListedProvider[];
  /** The names of its other dependencies. */
  others: string[];
  problems: string[];
}

/** Files of one folder are one project. */
export async function importProjects(paths: string[], registries: Registries): Promise<Imported> {
  const listings: Listing[] = [];
  for (const path of paths) listings.push(...(await listingsOf(path)));
  const all = listings.flatMap(({ providers }) => providers);
  const refusals = await refusalsOf(
    all.filter(({ folder }) => !folder),
    registries,
  );
  const canBeWatched = ({ ref, folder }: ListedProvider) => !folder && !refusals.has(packageId(ref));

  const notices = [...refusals.values(), ...listings.flatMap(({ problems }) => problems)];
  const projects: WatchedProject[] = [];
  for (const [folder, same] of groupBy(listings, ({ path }) => realpathSync(path))) {
    const [{ path }] = same;
    const providers = same.flatMap((listing) => listing.providers);
    notices.push(
      ...providers.filter((each) => each.folder || canBeWatched(each)).flatMap((each) => noticeOf(path, each)),
    );
    if (providers.some(canBeWatched)) projects.push({ folder, providers: providers.filter(canBeWatched) });
    else if (listings.length > 1) notices.push(`Left out ${path}: it uses no provider that can be watched.`);
  }

  const known = new Set(all.map(({ ref }) => ref.name));
  const others = new Set(listings.flatMap(({ others }) => others).filter((name) => !known.has(name)));
  if (others.size > 0) {
    notices.push(
      `Left out, as not known to be a provider in use: ${[...others].sort().join(', ')}. To watch one, name it.`,
    );
  }
  return { projects, notices: [...new Set(notices)] };
}

async function listingsOf(path: string): Promise<Listing[]> {
  if (isFolder(path)) return listingsIn(path);
  if (!PROJECT_FILES.includes(basename(path))) return [{ path: dirname(path), ...providersInFile(path), problems: [] }];
  return (await listingsIn(dirname(path))).filter((listing) => listing.path === join(dirname(path)));
}

/** Whatever is wrong with the path is reported by the attempt to read it as a file. */
function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

async function listingsIn(folder: string): Promise<Listing[]> {
  const { files, within } = listWithClone(folder);
  const versions = openVersions(files);
  const projects = await takeInventory(files, openRepositoryCode(files), versions, within);
  if (projects.length === 0) {
    throw new InputError(
      `${folder} holds no Pulumi project. Give a folder with a Pulumi.yaml in or below it, or a manifest.`,
    );
  }
  const spelled = (path: string) => join(folder, relative(within, path));
  const unread = files.unread.filter(({ file }) => isWithin(within, file));
  return projects.map(({ path, runtime, packages, gaps }) => ({
    path: spelled(path),
    providers: packages,
    others: versions.installationAt(runtime, path).publishedNames(),
    problems: [...unread, ...gaps].map(({ file, reason }) => `${spelled(file)}: ${reason}.`),
  }));
}

/** Why the registry cannot watch a package, by its id. */
async function refusalsOf(providers: { ref: PackageRef }[], registries: Registries): Promise<Map<string, string>> {
  const refusals = new Map<string, string>();
  for (const [id, [{ ref }]] of groupBy(providers, ({ ref }) => packageId(ref))) {
    try {
      await requirePackage(registries, id);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.set(id, `Left out ${ref.name}. ${messageOf(error)}`);
    }
  }
  return refusals;
}

function noticeOf(path: string, { ref: { name }, current, exact, folder, note }: ListedProvider): string[] {
  if (folder) return [`Left out ${name} of ${path}: it is generated into the repository, and has no releases.`];
  if (!current) return [`${name} of ${path} gets no pin: no file gives its version.`];
  if (exact && !note) return [];
  const why = note ?? 'It is the lowest version allowed';
  return [`${name} of ${path} is taken to be ${current}${exact ? '' : ', a guess'}. ${why}.`];
}
