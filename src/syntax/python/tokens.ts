// Python's text as tokens.
import type { SourceRange } from './tree.js';

export interface Token extends SourceRange {
  /**
   * A keyword or a sign is its own kind. The others are `Name`, `Number`, `String`, `Update` (such as `+=`), `Invalid`,
   * and these:
   * - `Line` opens each logical line and spans its indentation. An empty one ends the file.
   * - `FormatStart` and `FormatEnd` enclose an f-string, of which only the fields are given, each between `{` and `}`.
   */
  readonly kind: string;
  /** As written, except that a `String` has its value, and an `Invalid` says what is wrong. */
  readonly text: string;
}

export const KEYWORDS = new Set(
  `and as assert async await break class continue def del elif else except False finally for from global if import in
  is lambda None nonlocal not or pass raise return True try while with yield`.split(/\s+/),
);
const OPENERS: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

/** Spaces, comments, and line ends after a backslash, provided that something follows. */
const SPACE = /(?:[ \t\f]+|#[^\r\n]*|\\(?:\r\n|\r(?!\n)|\n)(?!$))*/y;
/** What comes before the indentation that counts: a form feed, or a backslash alone on its line, starts it afresh. */
const BEFORE_INDENTATION = /(?:[ \t]*\f|\\\r?\n(?!$))*/y;
const INDENTATION = /[ \t]*/y;
/** `"`, `rb'`, `f"""`. */
const STRING_START = /(?:u|r?[bft]|[bft]?r)?(?:"""|'''|"|')/iy;
const WORD = /[\p{XID_Start}_]\p{XID_Continue}*/uy;
/** `0xff`, `1_000`, `1.`, `.5e-3j`. */
const NUMBER =
  /0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|(?:\d(?:_?\d)*(?:\.(?:\d(?:_?\d)*)?)?|\.\d(?:_?\d)*)(?:e[-+]?\d(?:_?\d)*)?j?/iy;
/** `0755`, which was octal in Python 2. */
const LEADING_ZERO = /^0[0_]*[1-9][\d_]*$/;
/** `+=`, `//=`. */
const UPDATE = /(?:\*\*|\/\/|<<|>>|[-+*/%&|^@])=/y;
/** `**`, `<=`, `...`, or any one character. */
const SIGN = /\*\*|\/\/|<<|>>|->|\.\.\.|[<>=!:]=|./suy;

/** What may end a run of text in a string, and the escapes that hide such a character: `\"`, `\N{BULLET}`. */
const IN_STRING = /\\(?:N\{[\w -]+\}|\r\n|[^{}])|[{}"'\r\n]/g;
const IN_RAW_STRING = /\\(?:\r\n|[^{}])|[{}"'\r\n]/g;
/** `\n`, `\101`, `\x41`, `\u0041`, `\U00000041`, `\N{BULLET}`. */
const ESCAPE = /\\([0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|N\{[\w -]+\}|.)/gs;
const ESCAPED: Record<string, string> = {
  ...{ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' },
  ...{ '\n': '', '\\': '\\', "'": "'", '"': '"' },
};

/** With `isOneLine`, line ends count as spaces. */
export function tokenize(source: string, { isOneLine = false } = {}): Token[] {
  return tokenizer(source, source.startsWith('\ufeff') ? 1 : 0).readLines(isOneLine ? '' : '\r\n');
}

/** The last token of the string whose prefix is at `start`. */
export function closingToken(source: string, start: number): Token | undefined {
  const { readToken, tokens } = tokenizer(source, start);
  readToken();
  return tokens.at(-1);
}

function tokenizer(source: string, from: number) {
  const tokens: Token[] = [];
  let position = from;

  function add(kind: string, start: number, text = source.slice(start, position)): void {
    tokens.push({ kind, text, start, end: position });
  }

  function skip(pattern: RegExp): boolean {
    pattern.lastIndex = position;
    if (!pattern.test(source)) return false;
    position = pattern.lastIndex;
    return true;
  }

  /** Reads up to one of the `ends` that is outside brackets, or to the end of the file. */
  function readCode(ends: string): void {
    const open: number[] = [];
    for (skip(SPACE); position < source.length; skip(SPACE)) {
      const character = source.charAt(position);
      if (open.length === 0 && ends.includes(character) && !source.startsWith('!=', position)) return;
      if ('([{'.includes(character)) open.push(tokens.length);
      else if (')]}'.includes(character) && tokens[open.at(-1) ?? -1]?.kind === OPENERS[character]) open.pop();
      if (character === '\n' || character === '\r') position++;
      else readToken();
    }
    const innermost = open.at(-1) ?? -1;
    const bracket = tokens[innermost];
    if (bracket) tokens[innermost] = { ...bracket, kind: 'Invalid', text: `"${bracket.text}" was never closed` };
  }

  function readToken(): void {
    const start = position;
    if (skip(STRING_START)) {
      readString(start);
    } else if (skip(WORD)) {
      const word = source.slice(start, position);
      add(KEYWORDS.has(word) ? word : 'Name', start, word);
    } else if (skip(NUMBER)) {
      if (LEADING_ZERO.test(source.slice(start, position))) add('Invalid', start, 'a number starts with 0');
      else add('Number', start);
    } else if (skip(UPDATE)) {
      add('Update', start);
    } else {
      skip(SIGN);
      add(source.slice(start, position), start);
    }
  }

  function readString(start: number): void {
    const opening = source.slice(start, position).toLowerCase();
    const quoteAt = opening.search(/["']/);
    const [prefix, quote] = [opening.slice(0, quoteAt), opening.slice(quoteAt)];
    if (isFormatted(prefix)) add('FormatStart', start);
    const value = readText(prefix, quote);
    if (value === undefined) add('Invalid', start, 'a string is not closed, or has a bad escape');
    else add(isFormatted(prefix) ? 'FormatEnd' : 'String', start, value);
  }

  /** Reads past `closer`, which is a quote, or the `}` after a field's format. Gives the value, unless it is invalid. */
  function readText(prefix: string, closer: string): string | undefined {
    const pattern = prefix.includes('r') ? IN_RAW_STRING : IN_STRING;
    for (let textStart = position; ; ) {
      pattern.lastIndex = position;
      const { 0: found, index = source.length } = pattern.exec(source) ?? { 0: undefined };
      position = index;
      if (found === undefined) return undefined;
      if ((found === '\n' || found === '\r') && (closer === '"' || closer === "'")) return undefined;
      if (source.startsWith(closer, index)) {
        position += closer.length;
        return stringValue(prefix, source.slice(textStart, index));
      }
      position += found.length;
      if (!isFormatted(prefix) || (found !== '{' && found !== '}')) continue;
      if (closer !== '}' && source[position] === found) {
        position++;
        continue;
      }
      const isValid = found === '{' && stringValue(prefix, source.slice(textStart, index)) !== undefined;
      if (!isValid || !readField(prefix)) return undefined;
      textStart = position;
    }
  }

  /** What follows the `{` of `{value!r:>{width}}`. */
  function readField(prefix: string): boolean {
    add('{', position - 1);
    readCode('}:!');
    add('}', position, '}');
    skip(/![rsa]\s*/y);
    return skip(/}/y) || (skip(/:/y) && readText(prefix, '}') !== undefined);
  }

  function readLines(lineEnds: string): Token[] {
    while (position < source.length) {
      skip(BEFORE_INDENTATION);
      const start = position;
      skip(INDENTATION);
      add('Line', start);
      readCode(lineEnds);
      if (tokens.at(-1)?.kind === 'Line') tokens.pop();
      skip(/\r?\n|\r/y);
    }
    add('Line', position);
    return tokens;
  }

  return { tokens, readToken, readLines };
}

const isFormatted = (prefix: string) => prefix.includes('f') || prefix.includes('t');

/** Undefined where Python refuses the text, as it does `"C:\Users"` and `b"é"`. `\N{BULLET}` is left as written. */
function stringValue(prefix: string, written: string): string | undefined {
  const isBytes = prefix.includes('b');
  if (isBytes && /\P{ASCII}/u.test(written)) return undefined;
  const text = written.replace(/\r\n?/g, '\n');
  if (prefix.includes('r')) return text;
  let isValid = true;
  const value = text.replace(ESCAPE, (whole, escaped: string) => {
    if (isBytes && /^[uUN]/.test(escaped)) return whole;
    if (/^[xuUN]$/.test(escaped)) isValid = false;
    if (/^[xuU]./.test(escaped)) return String.fromCodePoint(Number.parseInt(escaped.slice(1), 16));
    if (/^[0-7]/.test(escaped)) return String.fromCodePoint(Number.parseInt(escaped, 8));
    return ESCAPED[escaped] ?? whole;
  });
  return isValid ? value : undefined;
}
