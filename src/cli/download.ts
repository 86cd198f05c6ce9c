import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ArchiveFile } from '../compare/compare.js';
import { locateConfig } from '../config/locate.js';
import { type Artifact, ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import type { PackageRef } from '../ecosystems/package.js';
import { parsePackageSpec } from '../ecosystems/spec.js';
import type { ProjectFiles } from '../projects/program/files.js';
import { createArchiveCache } from '../registries/archive-cache.js';
import { chooseFiles } from '../registries/artifacts.js';
import { requireRelease, requireReleases } from '../registries/lookup.js';
import { createRegistries } from '../registries/registries.js';
import { InputError } from '../support/errors.js';
import { withProgress } from './terminal.js';

export interface DownloadOptions {
  config?: string;
  artifact?: Artifact;
}

export async function downloadPair(
  written: string,
  from: string,
  to: string,
  options: DownloadOptions,
  project?: ProjectFiles,
): Promise<[ArchiveFile, ArchiveFile]> {
  const ref = await packageFor(written, options, project);
  const { registry: registryName, name } = ref;
  const [fromVersion, toVersion] = [await versionFor(from, ref, project), await versionFor(to, ref, project)];
  const configFile = locateConfig(options.config);
  const settings = configFile ? (await import('../config/load.js')).loadRegistries(configFile) : {};
  const registry = createRegistries(settings)[registryName];

  const releases = await withProgress(`Looking up ${name}`, () => requireReleases(registry, name));
  const filesOf = (version: string) => requireRelease(registryName, name, releases, version).files;
  const [oldFile, newFile] = chooseFiles(registryName, filesOf(fromVersion), filesOf(toVersion), options.artifact);
  const cache = createArchiveCache(cacheFolder());
  return withProgress(`Downloading ${oldFile.filename} and ${newFile.filename}`, () =>
    Promise.all([cache.fetch(registry, name, oldFile), cache.fetch(registry, name, newFile)]),
  );
}

async function versionFor(written: string, ref: PackageRef, project?: ProjectFiles): Promise<string> {
  if (written.trim().toLowerCase() !== 'current') return written;
  if (!project)
    throw new InputError('"current" is the version that a project uses. Add --project DIR, or give a version.');
  return (await import('../projects/manifests/manifests.js')).installedVersion(project.folder, ref);
}

async function packageFor(written: string, { artifact }: DownloadOptions, project?: ProjectFiles): Promise<PackageRef> {
  const spec = parsePackageSpec(written);
  if (spec.kind === 'pattern') throw new InputError(`diff compares one package, and "${written}" is a pattern.`);
  if (!artifact && project && spec.kind === 'provider') {
    return (await import('../projects/package-used.js')).packageUsedBy(project, spec.refs);
  }
  if (!artifact) return spec.refs[0];
  const publishing = spec.refs.find(({ registry }) => ECOSYSTEMS[registry].artifacts.includes(artifact));
  if (publishing) return publishing;
  const { label } = ECOSYSTEMS[spec.refs[0].registry];
  throw new InputError(`--artifact chooses among the files on PyPI, and ${written} is on ${label}.`);
}

/** `diff` runs anywhere, so it does not leave a data folder behind. */
function cacheFolder(): string {
  const { PROVIDER_WATCH_DATA_DIR: dataDir, XDG_CACHE_HOME: cacheHome } = process.env;
  return join(dataDir || join(cacheHome || join(homedir(), '.cache'), 'provider-watch'), 'archives');
}
