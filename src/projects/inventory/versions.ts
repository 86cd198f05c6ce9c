import type { RegistryName } from '../../ecosystems/ecosystems.js';
import { compareVersions } from '../../ecosystems/version.js';
import { remember } from '../../support/collections.js';
import type { Stated } from '../manifests/dependency.js';
import type { Leeway } from './answers.js';
import { Installation } from './installation.js';
import { type ListedFolder, ManifestFiles } from './manifest-files.js';
import type { Gap, Project, UsedPackage, VersionInUse } from './project.js';
import { runtimeNamed } from './runtimes.js';

/** What one tree's files say of a package. */
export interface StatedVersion extends VersionInUse {
  /** With any, the version may be wrong. */
  gaps: Gap[];
  leeway?: Leeway | undefined;
  /** Whether it is installed only for the sake of another package. */
  isIndirect?: boolean;
}

/** The versions in one tree, such as a pull request's base. It parses no code, and each lockfile once. */
export class Versions {
  readonly manifests: ManifestFiles;
  readonly #installations = new Map<string, Installation>();

  constructor(files: ListedFolder) {
    this.manifests = new ManifestFiles(files);
  }

  installationAt(runtime: string, folder: string): Installation {
    const open = () => new Installation(this.manifests, runtimeNamed(runtime), folder);
    return remember(this.#installations, `${runtime} ${folder}`, open);
  }

  /**
   * The version here of what a project uses in another tree; the oldest, if its code used several. `current` is null
   * where this tree does not have the package, or gives no version.
   */
  of({ runtime }: Pick<Project, 'runtime'>, { ref, origins }: Pick<UsedPackage, 'ref' | 'origins'>): StatedVersion {
    const lookups = origins.flatMap(({ folder, key }) => {
      const installation = this.installationAt(runtime, folder);
      // An alias may be new, or the package may have had one until now.
      const keys = installation.keysOf(ref.name);
      return (keys.includes(key) ? [key] : keys).map((each) => installation.find(each));
    });
    const installed = lookups.flatMap(({ found }) => (typeof found === 'object' ? found : []));
    const versions = installed.map(({ version, leeway, basis }) => ({
      ...version,
      ...(leeway && { leeway }),
      ...(basis === 'indirect' && { isIndirect: true }),
    }));
    const gaps = [...lookups.flatMap(({ gaps }) => gaps), ...installed.flatMap(({ dispute }) => dispute ?? [])];
    return { ...(oldestOf(ref.registry, versions) ?? versions[0] ?? NO_VERSION), gaps: distinctGaps(gaps) };
  }

  /** The project's providers that have no package on npm to stand in for them. */
  withoutTwin({ runtime, path }: Pick<Project, 'runtime' | 'path'>): Stated[] {
    return this.installationAt(runtime, path)
      .nearest()
      .requirements.filter(({ hasNoTwin, isIndirect }) => hasNoTwin && !isIndirect);
  }
}

export const NO_VERSION: VersionInUse = { current: null, source: null, exact: false };

export function openVersions(files: ListedFolder): Versions {
  return new Versions(files);
}

/** Undefined if none of them has a version. */
export function oldestOf<T extends VersionInUse>(registry: RegistryName, versions: T[]): T | undefined {
  const known = versions.filter(({ current }) => current !== null);
  return known.sort((a, b) => compareVersions(registry, a.current ?? '', b.current ?? ''))[0];
}

export function distinctGaps(gaps: Gap[]): Gap[] {
  return [...new Map(gaps.map((gap) => [`${gap.file}\n${gap.reason}`, gap])).values()];
}
