import type { Finding } from '../../report/report.js';
import type { FileDiff } from '../files/file-diff.js';
import type { Written } from '../files/line-diff.js';
import type { Release } from '../release.js';
import type { ScannedRelease } from './code/scanner.js';

/** What every packaging rule is given. */
export interface Context {
  from: ScannedRelease;
  to: ScannedRelease;
  /** Paths, without the top folder, whose content differs or that only one release has. */
  changed: ReadonlySet<string>;
  diffs: readonly FileDiff[];
  /** Where the new release's files were written to or cut. One that is new or has moved counts as written whole. */
  written: ReadonlyMap<string, readonly Written[]>;
}

export type PackagingCheck = (context: Context) => Iterable<Finding>;

/** Between two formats, such as a wheel and an sdist, only the files that get installed can be held against each other. */
export function isComparable({ from, to }: Context, release: Release, path: string): boolean {
  return from.artifact === to.artifact || release.isInstalled(path);
}
