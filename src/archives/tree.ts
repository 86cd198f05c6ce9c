import type { Entry } from './entry.js';

/** The files of one release, addressed without the archive's top folder (`package/`, `pulumi_aws-7.1.0/`). */
export interface PackageTree {
  /** Every regular file. */
  readonly paths: readonly string[];
  /** The path as the archive and the report spell it. */
  archivePath(path: string): string;
  /** Undefined for a path that it does not hold. */
  read(path: string): Buffer | undefined;
  /** About the first kilobyte of a file or more, unchecked, where that is cheaper to get than the whole. */
  peek?(path: string): Buffer | undefined;
}

/** Two releases, and the paths whose content differs or that only one of them has. */
export interface TreePair {
  before: PackageTree;
  after: PackageTree;
  changed: ReadonlySet<string>;
}

export function treeOf(files: ReadonlyMap<string, Entry>): PackageTree {
  return {
    paths: [...files.keys()],
    archivePath: (path) => files.get(path)?.path ?? path,
    read: (path) => files.get(path)?.content.read(),
    peek: (path) => files.get(path)?.content.peek?.(),
  };
}
