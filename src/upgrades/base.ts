// What a pull request's merge base had, for the projects of the working tree.
import { posix } from 'node:path';
import { openCommit } from '../projects/git/commit-source.js';
import { prefixInClone } from '../projects/git/merge-base.js';
import type { Project } from '../projects/inventory/project.js';
import { openVersions, type StatedVersion, type Versions } from '../projects/inventory/versions.js';
import type { Stated } from '../projects/manifests/dependency.js';
import { PROJECT_FILES, readPulumiProject } from '../projects/manifests/pulumi-yaml.js';
import { isMissing, listProject, type ProjectFiles, textOrNothing } from '../projects/program/files.js';
import { isOutside } from '../projects/program/imports.js';
import type { ProjectSource } from '../projects/source.js';
import { remember } from '../support/collections.js';
import { codeOf } from '../support/errors.js';
import type { Dependency, Repository } from './repository.js';

export class Base {
  readonly source: ProjectSource;
  /** The place of the repository's listing in `source`. */
  readonly folder: string;
  readonly versions: Versions;
  readonly #files: ProjectFiles;
  readonly #texts = new Map<string, string>();
  /** By name, the folders of the projects that the pull request moves or deletes. */
  readonly #departed = new Map<string, string>();
  readonly #paths = new Set<string>();

  constructor(
    private readonly repository: Repository,
    commit: string,
  ) {
    const { folder } = repository.files;
    this.source = openCommit(folder, commit);
    this.folder = posix.resolve('/', prefixInClone(folder));
    this.#files = listIfThere(this.folder, this.source);
    this.versions = openVersions(this.#files);
    const staying = projectFilesIn(repository.files);
    for (const [path, file] of projectFilesIn(this.#files)) {
      this.#paths.add(path);
      const name = staying.has(path) ? undefined : this.versions.manifests.read(file, readPulumiProject, [])?.name;
      if (name) this.#departed.set(name, path);
    }
  }

  versionOf({ project, used }: Dependency): StatedVersion {
    const origins = used.origins.map((origin) => ({ ...origin, folder: this.#formerPlace(project, origin.folder) }));
    return this.versions.of(project, { ref: used.ref, origins });
  }

  providersWithoutTwin(project: Project): Stated[] {
    return this.versions.withoutTwin({ ...project, path: this.#formerPlace(project, project.path) });
  }

  /** Whether the pull request adds, edits or deletes a file. */
  isChanged(file: string): boolean {
    const [before, after] = [this.#files, this.repository.files].map((files) => bytesOrNull(files, file));
    return before && after ? Buffer.compare(before, after) !== 0 : before !== after;
  }

  /** Empty for a file that the base lacks. */
  textOf(file: string): string {
    return remember(this.#texts, file, () => textOrNothing(this.#files, file));
  }

  #formerPlace({ path, name }: Project, folder: string): string {
    const formerPath = this.#paths.has(path) ? undefined : this.#departed.get(name);
    const inner = posix.relative(path, folder);
    return formerPath === undefined || isOutside(inner) ? folder : posix.join(formerPath, inner);
  }
}

/** Each project's `Pulumi.yaml`, by its folder. */
function projectFilesIn({ paths }: ProjectFiles): Map<string, string> {
  const files = paths.filter((path) => PROJECT_FILES.includes(posix.basename(path)));
  return new Map(files.map((file) => [posix.dirname(file), file]));
}

/** The pull request may add the whole folder. */
function listIfThere(folder: string, source: ProjectSource): ProjectFiles {
  try {
    source.list(folder);
  } catch (error) {
    if (isMissing(error)) return { source, folder, paths: [], pathsAbove: [], unread: [] };
    throw error;
  }
  return listProject(folder, source);
}

function bytesOrNull({ source, folder }: ProjectFiles, file: string): Uint8Array | null {
  try {
    return source.read(posix.join(folder, file));
  } catch (error) {
    if (codeOf(error)) return null;
    throw error;
  }
}
