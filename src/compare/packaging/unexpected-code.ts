import { posix } from 'node:path';
import type { Finding } from '../../report/report.js';
import { groupBy } from '../../support/collections.js';
import { removedLinesOf } from '../files/file-diff.js';
import type { Capability } from './code/facts.js';
import type { ScannedRelease } from './code/scanner.js';
import { type Context, isComparable } from './context.js';
import { type FileLine, finding, firstFew, goodNews, missingFrom } from './finding.js';
import { scriptFiles } from './install-scripts.js';
import { TEST_FILE } from './loading/modules.js';
import { idleTestFinder } from './loading/test-files.js';

const DOES: Record<Capability, string> = {
  process: 'starts processes',
  network: 'opens connections',
  evaluation: 'evaluates code',
};

interface Use extends FileLine {
  capability: Capability;
  name: string;
  path: string;
}

export function* unexpectedCodeFindings(context: Context): Generator<Finding> {
  const { from, to } = context;
  const after = usesIn(to, context, () => true);
  // Scanning every old file would double the cost. One matters only if a new file of its name has uses, or it lost some.
  const names = new Set(after.map(({ path }) => posix.basename(path)));
  const lost = pathsThatLostUses(context);
  const before = usesIn(from, context, (path) => lost.has(path) || names.has(posix.basename(path)));
  const files = (uses: Use[]) => firstFew(uses.map(({ path }) => path));

  for (const [capability, uses] of groupBy(without(after, before, to), ({ capability }) => capability)) {
    const summary = `New code ${DOES[capability]} (${firstFew(uses.map(({ name }) => name))}) in ${files(uses)}`;
    yield finding('unexpected-code', summary, uses);
  }
  // A removed install script has a finding of its own, so its code is not reported again.
  const scripts = new Set(scriptFiles(from).map(({ path }) => path));
  const dropped = without(before, after, from).filter(({ path }) => !scripts.has(path));
  for (const [capability, uses] of groupBy(dropped, ({ capability }) => capability)) {
    yield goodNews('unexpected-code', `Code that ${DOES[capability]} was removed from ${files(uses)}`, uses);
  }
}

/**
 * The build script is left out, since it has a check of its own. A test file counts from the release in which something
 * loads it, whether or not it changed then.
 */
function usesIn(release: ScannedRelease, context: Context, includes: (path: string) => boolean): Use[] {
  const isIdleTest = idleTestFinder(release);
  return release.tree.paths
    .filter((path) => (context.changed.has(path) || TEST_FILE.test(path)) && path !== release.buildScript)
    .filter((path) => isComparable(context, release, path) && includes(path))
    .filter((path) => release.factsOf(path).uses.length > 0 && !isIdleTest(path))
    .flatMap((path) =>
      release.factsOf(path).uses.map((use) => ({ ...use, path, file: release.tree.archivePath(path) })),
    );
}

/** The old files whose removed lines look as if they held a use. Only scanning each whole file can tell. */
function pathsThatLostUses({ from, diffs }: Context): Set<string> {
  const paths = new Set<string>();
  for (const diff of diffs) {
    const path = from.innerPath(diff.change.oldPath ?? '');
    if (diff.change.removed === 0 || !from.scanner.isSource(path)) continue;
    if (from.scanner.mayHaveUses(removedLinesOf(diff))) paths.add(path);
  }
  return paths;
}

/** The `uses` of a capability that the same file lacks in the other release, even if it has moved between folders. */
function without(uses: Use[], others: Use[], release: ScannedRelease): Use[] {
  const inPlace = ({ capability, path }: Use) => `${capability} ${path}`;
  const byName = ({ capability, path }: Use) => `${capability} ${posix.basename(path)}`;
  const moved = others.filter(({ path }) => !release.files.has(path));
  return missingFrom(moved, missingFrom(others, uses, inPlace), byName);
}
