import { posix } from 'node:path';
import type { Lockfile, Requirement, Stated } from '../../manifests/dependency.js';
import type { LockFormat } from '../../manifests/lock-formats.js';
import type { ManifestFiles } from '../manifest-files.js';
import type { Gap } from '../project.js';

/** One way to install a folder's packages: what it asks for, and the lockfile that answers. */
export interface Setup {
  /** The package manager, as `Pulumi.yaml` and `package.json` name it. */
  tool?: string;
  /** Their paths are the inventory's, and no longer start at the manifest. */
  requirements: Stated[];
  /** `member` is the folder as the lockfile knows it. */
  lock?: { path: string; member: string; content: Lockfile };
  /** Its files that cannot be read. */
  gaps: Gap[];
}

/** The setups of one folder. There are several where a team has changed its package manager and left files behind. */
export interface Level {
  folder: string;
  setups: Setup[];
  /** The package manager that the project says it uses. */
  tool?: string;
}

/** The requirements of a manifest, whose paths start at `folder`. */
export function statedIn(
  files: ManifestFiles,
  file: string,
  requirements: readonly (Requirement & { file?: string })[] = [],
  folder = posix.dirname(file),
): Stated[] {
  return requirements.map((each) => ({ file, ...each, local: each.local && files.join(folder, each.local) }));
}

/** The same setup with a lockfile, or with the reason why that cannot be read. */
export function withLockfile(
  files: ManifestFiles,
  setup: Setup,
  folder: string,
  { path, tool, read }: FoundLock,
): Setup {
  const gaps = [...setup.gaps];
  const content = files.read(path, read, gaps);
  return {
    ...setup,
    tool,
    gaps,
    lock: content && { path, member: files.between(posix.dirname(path), folder), content },
  };
}

export function locksIn(files: ManifestFiles, folder: string, formats: readonly LockFormat[]): FoundLock[] {
  return formats.flatMap(({ name, tool, read, unless }) => {
    const isReplaced = unless !== undefined && files.named(folder, unless).length > 0;
    return isReplaced ? [] : files.named(folder, name).map((path) => ({ path, tool, read }));
  });
}

type FoundLock = Pick<LockFormat, 'tool' | 'read'> & { path: string };
