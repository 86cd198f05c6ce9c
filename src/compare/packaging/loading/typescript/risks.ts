// The places at which a large npm release can have a fault that the release before did not. A file that did not change
// can break too, when another file or a declaration has gone.
import { removedLinesOf, writtenLinesOf } from '../../../files/file-diff.js';
import type { Release } from '../../../release.js';
import { type Changes, type Span, WHOLE_FILE } from '../modules.js';
import { DECLARATIONS } from './resolve.js';

/** `    interface Box`, `export declare class Box`, or the list in `export { Box, BoxArgs }`. */
const DECLARED =
  /^ *(?:export )?(?:declare )?(?:abstract )?(?:interface|class|type|const|function|namespace|enum) \w+|^export (?:type )?\{[^}\n]*/gm;
const LINE_OF_CODE = /^(?! +\*|\/\/# |$)/m;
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
  const [findInCode, findInTypes] = [finderOf(new Set(files)), finderOf(lostInTypes)];
  return (path) => {
    if (lostAnImport.has(path)) return WHOLE_FILE;
    const mentions = (DECLARATIONS.test(path) ? findInTypes : findInCode)(() => now.tree.read(path));
    const spans = written.get(path) ?? [];
    const [before, after] = spans.length > 0 ? [old.tree.read(path), now.tree.read(path)] : [];
    const inCode = spans.filter((span) => !(span.replaced && isInert(before, span.replaced) && isInert(after, span)));
    return [...inCode, ...mentions];
  };
}

/** The inside of a doc comment, or the comment that holds a source map. Most edits are to these. */
function isInert(bytes: Buffer | undefined, { start, end }: Span): boolean {
  const lines = bytes?.toString('latin1', start, end) ?? '';
  return !lines.includes('*/') && !LINE_OF_CODE.test(lines);
}

function namesDeclaredIn(lines: string): string[] {
  return (lines.match(DECLARED) ?? []).flatMap((line) => line.match(/[\w$]+(?=$|,| $)/g) ?? []);
}

function finderOf(names: ReadonlySet<string>): (read: () => Buffer | undefined) => Span[] {
  if (names.size === 0) return () => [];
  const word = names.size <= FEW ? [...names].join('|').replaceAll('$', '\\$') : String.raw`[\w$-]+`;
  const mention = new RegExp(String.raw`${BEFORE_MENTION}(${word})(?![\w$-])`, 'g');
  return (read) =>
    [...(read()?.toString('latin1') ?? '').matchAll(mention)]
      .filter(([, name = '']) => names.has(name))
      .map(({ index }) => ({ start: index, end: index }));
}
