import { posix } from 'node:path';
import type { Finding } from '../../report/report.js';
import { groupBy } from '../../support/collections.js';
import { removedLinesOf } from '../files/file-diff.js';
import type { Power } from './code/facts.js';
import type { ScannedRelease } from './code/scanner.js';
import { type Context, isInstalled } from './context.js';
import { finding, goodNews, listed, missingFrom, type Place } from './finding.js';
import { scriptFiles } from './install-scripts.js';

const DOES: Record<Power, string> = {
  process: 'starts processes',
  network: 'opens connections',
  evaluation: 'evaluates code',
};

interface Use extends Place {
  power: Power;
  name: string;
  path: string;
}

export function* unexpectedCodeFindings(context: Context): Generator<Finding> {
  const { from, to } = context;
  const after = usesIn(to, context, () => true);
  // Reading every old file would double the cost. Only a namesake of a file with uses, or one that lost some, matters.
  const names = new Set(after.map(({ path }) => posix.basename(path)));
  const lost = pathsThatLostUses(context);
  const before = usesIn(from, context, (path) => lost.has(path) || names.has(posix.basename(path)));
  const files = (uses: Use[]) => listed(uses.map(({ path }) => path));

  for (const [power, uses] of groupBy(without(after, before, to), ({ power }) => power)) {
    const summary = `New code ${DOES[power]} (${listed(uses.map(({ name }) => name))}) in ${files(uses)}`;
    yield finding('unexpected-code', summary, uses);
  }
  // That an install script is gone has a finding of its own.
  const scripts = new Set(scriptFiles(from).map(({ path }) => path));
  const dropped = without(before, after, from).filter(({ path }) => !scripts.has(path));
  for (const [power, uses] of groupBy(dropped, ({ power }) => power)) {
    yield goodNews('unexpected-code', `Code that ${DOES[power]} was removed from ${files(uses)}`, uses);
  }
}

function usesIn(release: ScannedRelease, { from, to, changed }: Context, includes: (path: string) => boolean): Use[] {
  const isComparable = (path: string) => from.artifact === to.artifact || isInstalled(release, path);
  return release.tree.paths
    .filter((path) => changed.has(path) && path !== 'setup.py' && isComparable(path) && includes(path))
    .flatMap((path) =>
      release.factsOf(path).uses.map((use) => ({ ...use, path, file: release.tree.archivePath(path) })),
    );
}

/** Lines out of their context can mislead either way, so this only picks the files for a proper look. */
function pathsThatLostUses({ from, diffs }: Context): Set<string> {
  const paths = new Set<string>();
  for (const diff of diffs) {
    const path = from.innerPath(diff.change.oldPath ?? '');
    if (diff.change.removed === 0 || !from.language.isSource(path)) continue;
    if (from.language.scan(path, removedLinesOf(diff))?.uses.length !== 0) paths.add(path);
  }
  return paths;
}

/** The `uses` of a power that the same file lacks in the other release, even if the file has moved between folders. */
function without(uses: Use[], others: Use[], release: ScannedRelease): Use[] {
  const inPlace = ({ power, path }: Use) => `${power} ${path}`;
  const byName = ({ power, path }: Use) => `${power} ${posix.basename(path)}`;
  const moved = others.filter(({ path }) => !release.files.has(path));
  return missingFrom(moved, missingFrom(others, uses, inPlace), byName);
}
