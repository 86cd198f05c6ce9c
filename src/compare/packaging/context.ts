import type { FileDiff } from '../files/file-diff.js';
import type { Release } from '../release.js';
import type { ScannedRelease } from './code/scanner.js';

/** What every packaging rule is given. */
export interface Context {
  from: ScannedRelease;
  to: ScannedRelease;
  /** Paths, without the top folder, whose content differs or that only one release has. */
  changed: ReadonlySet<string>;
  diffs: readonly FileDiff[];
}

/** An sdist also carries files that serve its build and its tests, and that a wheel leaves out. */
export function isInstalled({ artifact }: Release, path: string): boolean {
  return artifact !== 'sdist' || (path.includes('/') && !/^(?:tests?|docs?|examples?|scripts|tools)\//.test(path));
}
