// A release that cannot be imported or compiled. The language's own parser confirms each fault.
import type { Finding } from '../../../report/report.js';
import { groupBy } from '../../../support/collections.js';
import { formatCount } from '../../../support/words.js';
import type { ScannedRelease } from '../code/scanner.js';
import type { Context } from '../context.js';
import { excerpt, finding } from '../finding.js';
import { type Fault, type Import, reachFrom, type Span, WHOLE_FILE } from './modules.js';

/** A release with more code than this is checked only where it changed, and in the few files that every program loads. */
const CHECKED_WHOLE = 4 * 2 ** 20;
/** `pulumi_aws/provider.py`, `pulumi_aws/_utilities.py`, `pulumi_aws/config/vars.py`, `provider.js`. */
const ALWAYS_LOADED =
  /^(?:[^/]+\/(?:provider|_utilities|config\/vars)\.py|(?:provider|utilities|config\/vars)\.(?:js|d\.ts))$/;

const PROBLEMS: Record<Fault['kind'], (subject: string) => string> = {
  'missing-entry': (subject) => `leads to the entry point ${subject}, which is not in the package`,
  syntax: (subject) => `has a syntax error (${subject})`,
  'missing-module': (subject) => `imports ${subject}, which is not in the package`,
  'missing-name': (subject) => `names ${subject}, which the package does not declare`,
};

export function loadingFindings(context: Context): Finding[] {
  const { from, to } = context;
  const spansOf = spansToCheck(context);
  const faults = [...to.modules.missingEntryPoints(from.modules), ...reachedFaults(to, to.modules.paths, spansOf)];
  if (faults.length === 0) return [];

  const faulty = new Set(faults.map(({ path }) => path));
  const suspects = from.modules.paths.filter((path) => faulty.has(path));
  const oldFaults = [
    ...from.modules.missingEntryPoints(to.modules),
    ...reachedFaults(from, suspects, () => WHOLE_FILE),
  ];
  const known = new Set(oldFaults.map(identityOf));
  const isKnown = (fault: Fault) => known.has(identityOf(fault));
  const newFirst = faults.sort((a, b) => Number(isKnown(a)) - Number(isKnown(b)));
  return [...groupBy(newFirst, (fault) => `${fault.kind} ${isKnown(fault)}`).values()].map((alike) => ({
    ...describe(to, alike),
    ...(isKnown(alike[0]) && { stillPresent: true }),
  }));
}

/** A parser names only a file's first syntax error, so any two in one file count as the same. */
const identityOf = ({ kind, path, subject }: Fault) => `${kind} ${path} ${kind === 'syntax' ? '' : subject}`;

function spansToCheck(context: Context): (path: string) => readonly Span[] {
  const { to } = context;
  const size = to.modules.paths.reduce((sum, path) => sum + (to.files.get(path)?.content.size ?? 0), 0);
  if (size <= CHECKED_WHOLE) return () => WHOLE_FILE;
  const placesIn = to.modules.placesAtRisk(context);
  return (path) => (ALWAYS_LOADED.test(path) ? WHOLE_FILE : placesIn(path).toSorted((a, b) => a.start - b.start));
}

function reachedFaults(
  { modules }: ScannedRelease,
  paths: readonly string[],
  spansOf: (path: string) => readonly Span[],
): Fault[] {
  const faults = paths.flatMap((path) => {
    const spans = spansOf(path);
    return spans.length > 0 ? modules.faultsIn(path, spans) : [];
  });
  if (faults.length === 0) return [];
  const certain = (imports: Import[]) => imports.flatMap(({ path, isCertain }) => (isCertain ? [path] : []));
  const isReached = reachFrom(certain(modules.entryPoints()), (path) => certain(modules.importsOf(path)));
  return faults.filter(({ path }) => isReached(path));
}

function describe({ tree }: ScannedRelease, faults: [Fault, ...Fault[]]): Finding {
  const [{ kind, path, subject }] = faults;
  const outcome = path.endsWith('ts') || subject.endsWith('.d.ts') ? 'Does not compile' : 'Cannot be imported';
  const others = faults.length - 1;
  const more = others > 0 ? `; and ${formatCount(others)} more like it` : '';
  const summary = `${outcome}: ${excerpt(path)} ${PROBLEMS[kind](excerpt(subject))}${more}`;
  const places = faults.map((fault) => ({ file: tree.archivePath(fault.path), line: fault.line }));
  return finding('does-not-load', summary, places, { after: kind === 'syntax' ? undefined : excerpt(subject) });
}
