// Python's line structure: logical lines, nested by indentation. A large SDK is over 100 MB, mostly docstrings and
// bodies that say nothing about the API, so this finds the statements and only the telling ones are parsed.
import { UnreadableSource } from '../unreadable.js';
import { closingToken } from './tokens.js';
import type { SourceRange } from './tree.js';

export interface Statement {
  /** One logical line, with spaces in place of its comments. */
  text: string;
  start: number;
  /** Where its block ends. */
  end: number;
  /** Docstrings are left out. */
  body: Statement[];
}

const code = (character: string) => character.charCodeAt(0);
const [TAB, NEWLINE, FORM_FEED, RETURN, SPACE] = [code('\t'), code('\n'), code('\f'), code('\r'), code(' ')];
const [HASH, BACKSLASH, QUOTE, APOSTROPHE] = [code('#'), code('\\'), code('"'), code("'")];

/** Python's own limit. */
const MAX_BRACKETS = 200;

/** 1 for a bracket that opens and -1 for one that closes, by character code. */
const NESTING = new Int8Array(128);
for (const bracket of '([{') NESTING[code(bracket)] = 1;
for (const bracket of ')]}') NESTING[code(bracket)] = -1;

interface Options {
  /** Blocks are measured, but their statements are not kept. */
  topOnly?: boolean;
  /** A sticky pattern. What it matches from the start of a line is left out. */
  skip?: RegExp | undefined;
}

export function logicalLines(source: string, { topOnly = false, skip }: Options = {}): Statement[] {
  const root: Statement = { text: '', start: 0, end: source.length, body: [] };
  const open = [{ statement: root, indent: -1 }];
  let lineStart = source.startsWith('\ufeff') ? 1 : 0;
  let previousEnd = 0;
  while (lineStart < source.length) {
    let start = lineStart;
    let first = source.charCodeAt(start);
    while (first === SPACE || first === TAB || first === RETURN) first = source.charCodeAt(++start);
    const indent = start - lineStart;
    // Indentation starts afresh after a form feed.
    if (first === NEWLINE || first === FORM_FEED) {
      lineStart = start + 1;
      continue;
    }
    const comments: [number, number][] = [];
    if (skip) skip.lastIndex = lineStart;
    const isSkipped = skip?.test(source) === true;
    const end = isSkipped ? skip.lastIndex : findUnnested(source, start, NEWLINE, comments);
    lineStart = end + 1;
    if (start >= end || first === HASH) continue;

    let parent = open[open.length - 1];
    for (; parent && parent.indent >= indent; parent = open[open.length - 1]) {
      parent.statement.end = previousEnd;
      open.pop();
    }
    previousEnd = end;
    if (isSkipped || first === QUOTE || first === APOSTROPHE || (topOnly && indent > 0)) continue;
    const statement = { text: withoutComments(source, start, end, comments), start, end, body: [] };
    parent?.statement.body.push(statement);
    open.push({ statement, indent });
  }
  for (const { statement } of open) statement.end = previousEnd;
  return root.body;
}

function withoutComments(source: string, start: number, end: number, comments: [number, number][]): string {
  let text = '';
  let position = start;
  for (const [from, to] of comments) {
    text += source.slice(position, from).padEnd(to - position);
    position = to;
  }
  return (text + source.slice(position, end)).trimEnd();
}

/** Where the character next stands outside brackets, strings and comments; else the end of the source. */
export function findUnnested(source: string, from: number, wanted: number, comments?: [number, number][]): number {
  let depth = 0;
  for (let at = from; at < source.length; at++) {
    const character = source.charCodeAt(at);
    if (character === wanted && depth === 0) return at;
    if (character === QUOTE || character === APOSTROPHE) {
      at = endOfString(source, at) - 1;
    } else if (character === HASH) {
      const lineEnd = source.indexOf('\n', at);
      const end = lineEnd === -1 ? source.length : lineEnd;
      comments?.push([at, end]);
      at = end - 1;
    } else if (character === BACKSLASH) {
      at += source.charCodeAt(at + 1) === RETURN ? 2 : 1;
    } else if (character < NESTING.length) {
      depth += NESTING[character] ?? 0;
      if (depth < 0) break;
      if (depth > MAX_BRACKETS) throw new UnreadableSource('nested too deeply');
    }
  }
  if (depth !== 0) throw new UnreadableSource('syntax error (unmatched bracket)');
  return source.length;
}

/** The comments and the strings, in order. A string starts at its quote. F-strings are left out, as they hold code. */
export function* commentsAndStrings(source: string): Generator<SourceRange, undefined> {
  const opening = /#[^\r\n]*|["']/g;
  for (let match = opening.exec(source); match; match = opening.exec(source)) {
    const start = match.index;
    const isComment = source.charCodeAt(start) === HASH;
    if (!isComment) opening.lastIndex = endOfString(source, start);
    if (isComment || !formatPrefixBefore(source, start)) yield { start, end: opening.lastIndex };
  }
}

/** The `f` or `rf` of an f-string, or a t-string's like; but not the end of the `if` in `if"a"`. */
const FORMAT_PREFIX = /(?<=\b(r?[ft]|[ft]r))/iy;

function formatPrefixBefore(source: string, quote: number): string | undefined {
  FORMAT_PREFIX.lastIndex = quote;
  return FORMAT_PREFIX.exec(source)?.[1];
}

function endOfString(source: string, start: number): number {
  // Only the tokenizer can tell where an f-string ends, since its fields may hold any quote.
  const prefix = formatPrefixBefore(source, start);
  const closing = prefix ? closingToken(source, start - prefix.length) : undefined;
  if (closing?.kind === 'FormatEnd') return closing.end;

  const quote = source.charAt(start);
  const isLong = source.charAt(start + 1) === quote && source.charAt(start + 2) === quote;
  const closer = isLong ? quote.repeat(3) : quote;
  for (let at = source.indexOf(closer, start + closer.length); at !== -1; at = source.indexOf(closer, at + 1)) {
    let backslashes = 0;
    while (source.charCodeAt(at - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at + closer.length;
  }
  throw new UnreadableSource('syntax error (unterminated string)');
}
