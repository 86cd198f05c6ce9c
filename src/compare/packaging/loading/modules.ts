import type { FileDiff } from '../../files/file-diff.js';
import type { Span, Written } from '../../files/line-diff.js';
import type { Release } from '../../release.js';

export type { Span };
export const WHOLE_FILE: readonly Span[] = [{ start: 0, end: Number.POSITIVE_INFINITY }];

/** Why a file cannot be loaded. */
export interface Fault {
  kind: 'syntax' | 'missing-module' | 'missing-name' | 'missing-entry';
  path: string;
  line: number;
  /** What is missing, as the file spells it; or what the parser says. */
  subject: string;
}

export interface Import {
  path: string;
  /** False for one that may never run, or whose failure may be caught. */
  isCertain: boolean;
}

/** One release's files, as its language loads them. */
export interface Modules {
  /** The files that are run or compiled. */
  paths: readonly string[];
  /** Those that a program can start from. */
  entryPoints(): Import[];
  /** The package's own files that a file imports, judged by its text alone. */
  importsOf(path: string): Import[];
  /** None if the declarations around the spans are sound, and otherwise all that the file has. Spans are in order. */
  faultsIn(path: string, spans: readonly Span[]): Fault[];
  /** The entry points that are absent, of those that the manifest names or that the `other` release has. */
  missingEntryPoints(other: Modules): Fault[];
  /** Gives the places in a file that may be at fault if the old release was not: what changed, and what names a loss. */
  placesAtRisk(changes: Changes): (path: string) => readonly Span[];
}

export interface Changes {
  from: Release;
  diffs: readonly FileDiff[];
  written: ReadonlyMap<string, readonly Written[]>;
}

/** Tells whether a chain of imports leads from a root to a file. It reads no more files than the questions need. */
export function reachFrom(roots: readonly string[], importsOf: (path: string) => string[]): (path: string) => boolean {
  const reached = new Set(roots);
  const unread = [...reached];
  let next = 0;
  return (path) => {
    for (; !reached.has(path) && next < unread.length; next++) {
      for (const imported of importsOf(unread[next] ?? '')) {
        if (!reached.has(imported)) unread.push(imported);
        reached.add(imported);
      }
    }
    return reached.has(path);
  };
}

/** `tests/box.py`, `box.test.js`, `test_box.py`. A resource can have such a name too, and is then imported. */
export const TEST_FILE =
  /(?:^|\/)(?:tests?|__tests__)\/|\.(?:test|spec)\.[cm]?[jt]s$|(?:^|\/)(?:test_\w+|\w+_test|conftest)\.py$/;
