import { posix } from 'node:path';
import type { Finding } from '../../report/report.js';
import type { Power } from './code/facts.js';
import type { ScannedRelease } from './code/scanner.js';
import { type Context, isInstalled } from './context.js';
import { finding, groupBy, listed, type Place } from './finding.js';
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
  const [before, after] = [usesIn(from, context), usesIn(to, context)];
  const files = (uses: Use[]) => listed(uses.map(({ path }) => path));

  for (const [power, uses] of groupBy(without(after, before, to), ({ power }) => power)) {
    const summary = `New code ${DOES[power]} (${listed(uses.map(({ name }) => name))}) in ${files(uses)}`;
    yield finding('unexpected-code', 'warning', summary, uses);
  }
  // That an install script is gone has a finding of its own.
  const scripts = new Set(scriptFiles(from).map(({ path }) => path));
  const dropped = without(before, after, from).filter(({ path }) => !scripts.has(path));
  for (const [power, uses] of groupBy(dropped, ({ power }) => power)) {
    yield finding('unexpected-code', 'info', `Code that ${DOES[power]} was removed from ${files(uses)}`, uses);
  }
}

function usesIn(release: ScannedRelease, { from, to, changed }: Context): Use[] {
  const isComparable = (path: string) => from.artifact === to.artifact || isInstalled(release, path);
  return release.tree.paths
    .filter((path) => changed.has(path) && path !== 'setup.py' && isComparable(path))
    .flatMap((path) =>
      release.factsOf(path).uses.map((use) => ({ ...use, path, file: release.tree.archivePath(path) })),
    );
}

/** The `uses` of a release that the other one lacks in the same file, even if that file has moved to another folder. */
function without(uses: Use[], others: Use[], release: ScannedRelease): Use[] {
  const inPlace = new Set(others.map(({ name, path }) => `${name} ${path}`));
  const moved = new Set(
    others.filter(({ path }) => !release.files.has(path)).map(({ name, path }) => `${name} ${posix.basename(path)}`),
  );
  return uses.filter(
    ({ name, path }) => !inPlace.has(`${name} ${path}`) && !moved.has(`${name} ${posix.basename(path)}`),
  );
}
