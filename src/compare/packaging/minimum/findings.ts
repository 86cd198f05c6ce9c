// An SDK that uses a name of `pulumi` which the oldest release that it accepts does not have.
import type { Finding } from '../../../report/report.js';
import { once } from '../../../sdk/once.js';
import { copyString, lineFinder } from '../../../support/text.js';
import type { ScannedRelease } from '../code/scanner.js';
import type { Context } from '../context.js';
import { type FileLine, finding } from '../finding.js';
import { compareNumbers, floorOf } from '../floor.js';
import { idleTestFinder } from '../loading/test-files.js';
import { type Arrival, CORE_SYMBOLS } from './core-symbols.js';

interface Use extends FileLine {
  name: string;
}

export function understatedMinimum({ from, to, written }: Context, coreSdk: string): Finding | undefined {
  const declaredBy = ({ manifest }: ScannedRelease) => floorOf(manifest.dependencies.get(coreSdk)?.value ?? '');
  const [oldFloor, floor] = [declaredBy(from), declaredBy(to)];
  const lackedBy = (version: number[]) => (arrival: Arrival) =>
    compareNumbers(version, floorOf(arrival.lastWithout)) <= 0;
  const arrivals = CORE_SYMBOLS[to.registry];
  const lacked = arrivals.filter(lackedBy(floor));
  if (floor.length === 0 || lacked.length === 0) return undefined;

  // Unless the minimum fell, only a line that is new can need more than the old release did.
  const mention = mentionOf(lacked);
  const isWrittenIn = (path: string) => {
    const spans = written.get(path) ?? [];
    const bytes = spans.length > 0 ? to.tree.read(path) : undefined;
    return spans.some(({ start, end }) => bytes?.toString('latin1', start, end).match(mention));
  };
  const paths = to.modules.paths.filter((path) => compareNumbers(floor, oldFloor) < 0 || isWrittenIn(path));
  const uses = paths.flatMap(useFinder(to, lacked));
  const needed = lacked.findLast(({ names }) => uses.some(({ name }) => names.includes(name)));
  if (!needed) return undefined;

  const usesBefore = useFinder(from, arrivals.slice(arrivals.indexOf(needed)).filter(lackedBy(oldFloor)));
  if ([...paths, ...from.modules.paths].some((path) => usesBefore(path).length > 0)) return undefined;

  const places = uses.filter(({ name }) => needed.names.includes(name));
  const [before, after] = [[0, 1, 2].map((place) => floor[place] ?? 0).join('.'), needed.firstWith];
  const summary = `Needs ${coreSdk} ${after} or later, for pulumi.${places[0]?.name}, but accepts ${before}`;
  return finding('minimum-understated', summary, places, { before, after });
}

/** `pulumi.InvokeOutputOptions`, `pulumi.runtime.invokeOutput` or `runtime.invokeOutput`; not within a name or a string. */
function mentionOf(arrivals: Arrival[]): RegExp {
  const names = arrivals.flatMap(({ names }) => names).map((name) => name.replace('.', '\\.'));
  return new RegExp(String.raw`(?<![\w."'/-])(?:pulumi\.|(?=runtime\.))(${names.join('|')})\b`, 'g');
}

/** A function at the top of a file, up to the next: `def call_plain…`, `async function callAsync…`. */
const FUNCTION = /^(?:async )?(?:def|function) (\w+)[\s\S]*?(?=^(?:async )?(?:def|function) |(?![\s\S]))/gm;
/** `_utilities.call_plain(`. */
const HELPER_CALL = /utilities\.\w+\(/g;

/** Finds a file's first use of each name. */
function useFinder(release: ScannedRelease, arrivals: Arrival[]): (path: string) => Use[] {
  const { tree, scanner, modules } = release;
  const mention = mentionOf(arrivals);
  const isIdleTest = idleTestFinder(release);
  const called = once(
    () =>
      new Set(
        modules.paths.flatMap((path) =>
          [...new Set(tree.read(path)?.toString('latin1').match(HELPER_CALL))].map(copyString),
        ),
      ),
  );

  /** The generator writes all its helpers into every SDK, whether or not the SDK calls them. */
  const withoutIdleHelpers = (code: string) =>
    code.replace(FUNCTION, (helper, name: string) =>
      helper.match(mention) && !called().has(`utilities.${name}(`) ? helper.replace(/.+/g, '') : helper,
    );

  return (path) => {
    const bytes = arrivals.length > 0 ? tree.read(path) : undefined;
    if (!bytes?.toString('latin1').match(mention) || isIdleTest(path)) return [];
    const text = scanner.withoutComments(path, bytes.toString());
    const code = scanner.utilitiesFile.test(path) ? withoutIdleHelpers(text) : text;
    const lineAt = lineFinder(code);
    const firstUses = new Map<string, number>();
    for (const { 1: name = '', index } of code.matchAll(mention)) {
      if (!firstUses.has(name)) firstUses.set(name, index);
    }
    return [...firstUses]
      .filter(([name]) => !asksWhetherItExists(code, name))
      .map(([name, offset]) => ({ name, file: tree.archivePath(path), line: lineAt(offset) }));
  };
}

/** `hasattr(pulumi, "type_token")`, `typeof pulumi.runtime.invokeOutput === "function"`. */
function asksWhetherItExists(code: string, name: string): boolean {
  const last = name.slice(name.lastIndexOf('.') + 1);
  return new RegExp(String.raw`hasattr\([\w.]+, *["']${last}["']|typeof [\w.]+\.${last} *[!=]=`).test(code);
}
