// The places at which a large npm release can have a fault that the release before did not. A file that did not change
// can break too, when another file or a declaration has gone.
import { removedLinesOf, writtenLinesOf } from '../../../files/file-diff.js';
import type { Release } from '../../../release.js';
import { type Changes, type Span, WHOLE_FILE } from '../modules.js';
import { DECLARATIONS } from './resolve.js';

/** `    interface Box`, `export declare class Box`, or the list in `export { Box, BoxArgs }`. */
const DECLARED =
  /^ *(?:export )?(?:declare )?(?:abstract )?(?:interface|class|type|const|function|namespace|enum) \w+|^export (?:type )?\{[^}\n]*/gm;
const IMPORT = /^import /m;
/** `box` in `s3/box.d.ts`, and in `box/index.js`. */
const FILE_NAME = /([\w$-]+)(?:\/index)?\.(?:d\.[cm]?ts|[cm]?js|json)$/;
/** How another file would name it: `inputs.s3.Box`, `"./box"`, `{ Box }`, `{ Lid, Box }`. */
const BEFORE_MENTION = String.raw`(?:[./]|[{,] (?=[\w$]+(?: as \w+)?(?:,| \})))`;
/** Up to this many names, a search for them is faster than looking up each word that could be one. */
const FEW = 50;

export function placesAtRisk(now: Release, { from: old, diffs, written }: Changes): (path: string) => readonly Span[] {
  const files = old.tree.paths.flatMap((path) => (now.files.has(path) ? [] : (FILE_NAME.exec(path)?.[1] ?? [])));
  const lostInTypes = new Set(files);
  const lostAnImport = new Set<string>();
  for (const diff of diffs) {
    const { oldPath, removed } = diff.change;
    if (removed === 0 || !oldPath || !DECLARATIONS.test(oldPath)) continue;
    const lines = removedLinesOf(diff).toString('latin1');
    if (IMPORT.test(lines)) lostAnImport.add(old.innerPath(oldPath));
    const names = namesDeclaredIn(lines);
    // A diff often removes a line and writes it again.
    const kept = new Set(names.length > 0 ? namesDeclaredIn(writtenLinesOf(diff).toString('latin1')) : []);
    for (const name of names) if (!kept.has(name)) lostInTypes.add(name);
  }
  const [findInCode, findInTypes] = [finderOf('/', new Set(files)), finderOf(BEFORE_MENTION, lostInTypes)];
  return (path) => {
    if (lostAnImport.has(path)) return WHOLE_FILE;
    const mentions = (DECLARATIONS.test(path) ? findInTypes : findInCode)(() => now.tree.read(path));
    const spans = written.get(path) ?? [];
    const [before, after] = spans.length > 0 ? [old.tree.read(path), now.tree.read(path)] : [];
    const inCode = spans.filter((span) => !(span.replaced && isInert(before, span.replaced) && isInert(after, span)));
    return [...inCode, ...mentions];
  };
}

const SCALAR = String.raw`(?:string|number|boolean)(?: \| undefined)?`;
/** The generator's lines that name nothing in another file, and leave nothing open. */
const INERT_LINE = new RegExp(
  `^(?:${[
    // The inside of a doc comment, and a source map.
    String.raw` +\*(?!/|.*\*/).*|//# .*`,
    // size?: pulumi.Input<number>;
    String.raw` +(?:readonly )?[a-z]\w*\??: (?:${SCALAR}|pulumi\.(?:In|Out)put<${SCALAR}>);`,
    // resourceInputs["size"] = args ? args.size : undefined;
    String.raw` +resourceInputs\["\w+"\] = (?:(?:args|state)(?:\?\.\w+| \? \w+\.[a-z]\w* : undefined)|undefined /\*out\*/);`,
    // "size": args.size,
    String.raw` +"\w+": args\.[a-z]\w*,`,
  ].join('|')})(?:\n|$)`,
  'gm',
);
/** The ends of whole doc comments. A diff may also start within one and stop within the next. */
const COMMENT_ENDS = /^(?:(?: +\/\*\*\n +\*\/\n)*|(?: +\*\/\n +\/\*\*\n)*)$/;

/** Most edits reword a comment, or add a plain property. Passing over them takes a third off a major release's check. */
function isInert(bytes: Buffer | undefined, { start, end }: Span): boolean {
  return COMMENT_ENDS.test(bytes?.toString('latin1', start, end).replace(INERT_LINE, '') ?? '');
}

function namesDeclaredIn(lines: string): string[] {
  return (lines.match(DECLARED) ?? []).flatMap((line) => line.match(/[\w$]+(?=$|,| $)/g) ?? []);
}

function finderOf(lead: string, names: ReadonlySet<string>): (read: () => Buffer | undefined) => Span[] {
  if (names.size === 0) return () => [];
  const word = names.size <= FEW ? [...names].join('|').replaceAll('$', '\\$') : String.raw`[\w$-]+`;
  const mention = new RegExp(String.raw`${lead}(${word})(?![\w$-])`, 'g');
  return (read) =>
    [...(read()?.toString('latin1') ?? '').matchAll(mention)]
      .filter(([, name = '']) => names.has(name))
      .map(({ index }) => ({ start: index, end: index }));
}
