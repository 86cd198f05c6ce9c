// A declaration file can have many megabytes, of which a release changes a few lines.
import { decoded } from '../../../../syntax/undecoded.js';
import type { Span } from '../modules.js';
import { piecesAround } from '../pieces.js';

/** The line before an interface. */
const BEFORE_INTERFACE = /\n(?=(?:export | +)interface \w)/g;
const INDENTATION = / */y;
const DOC_COMMENT = String.raw`(?: */\*\*\n(?: *\*(?!/|.*\*/).*\n)* *\*/\n)?`;
/** Whole lines that no other line depends on: `    size?: number;` with its comment, or an export in an index. */
const INDEPENDENT = new RegExp(
  String.raw`^(?:${DOC_COMMENT} +(?:readonly )?\w+\??: [^\n{}]*|export [^\n]*(?: from "[^"\n]*"|\bimport\("[^"\n]*"\)\.\w+));\n`,
  'gm',
);

/** The file's imports and what the spans touch, each interface in as many namespaces as it is indented. */
export function excerptOf(text: string, spans: readonly Span[]): string {
  const depthAt = (offset: number) => {
    INDENTATION.lastIndex = offset;
    return offset === 0 ? 0 : (INDENTATION.exec(text)?.[0].length ?? 0) >> 2;
  };
  let next = 0;
  const isTouched = (start: number, end: number) => {
    while ((spans[next]?.end ?? end) < start) next++;
    return (spans[next]?.start ?? end) < end;
  };

  let [excerpt, done] = ['', 0];
  for (const { start, end } of piecesAround(text, [{ start: 0, end: 0 }, ...spans], BEFORE_INTERFACE)) {
    if (start > done) excerpt += '}'.repeat(depthAt(done)) + 'namespace a {'.repeat(depthAt(start));
    excerpt += text
      .slice(start, end)
      .replace(INDEPENDENT, (lines, at: number) => (isTouched(start + at, start + at + lines.length) ? lines : ''));
    done = end;
  }
  return decoded(excerpt + '}'.repeat(depthAt(done)));
}
