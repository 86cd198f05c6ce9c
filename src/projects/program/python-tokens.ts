// Python's text as tokens, which are also the leaves of its tree.

export interface SyntaxNode {
  /** A keyword or a sign is named by its text. */
  name: string;
  from: number;
  to: number;
  children: SyntaxNode[];
}

const KEYWORDS = `and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda None nonlocal not or pass raise return try while with yield`.split(/\s+/);
const WORDS = new Map([...KEYWORDS.map((word) => [word, word] as const), ['True', 'Boolean'], ['False', 'Boolean']]);

const SPACE = /(?:[ \t\f]+|\\\n|#[^\n]*)*/y;
/** Indentation starts afresh after a form feed. */
const BLANK_LINES = /(?:[ \t\f]*(?:#[^\n]*|\\)?\n)*(?:[ \t\f]*\f)?/y;
/** A string's prefix and quote, a word, a number, an assignment such as `+=`, or a sign. */
const TOKEN =
  /([rbuftRBUFT]{0,2})("""|'''|"|')|([\p{ID_Start}_]\p{ID_Continue}*)|(0[xX][\da-fA-F_]+|0[oObB][\d_]+|(?:\d[\d_]*\.?|\.\d)[\d_]*(?:[eE][-+]?\d[\d_]*)?[jJ]?)|((?:\*\*|\/\/|<<|>>|[-+*/%&|^@])=)|\*\*|\/\/|<<|>>|->|\.\.\.|[<>=!:]=|./suy;
const IN_STRING = /\\N\{[\w -]*\}|\\[^{}]|[{}"'\n]/g;
const NO_CHILDREN: SyntaxNode[] = [];

/**
 * Each logical line starts with a `Line` that spans its indentation, and an empty one ends the file. Of a format string,
 * only the code in braces is given, between `FormatStart` and `FormatEnd`.
 */
export function tokensOf(text: string): SyntaxNode[] {
  const tokens: SyntaxNode[] = [];
  let position = 0;
  const add = (name: string, from = position) => tokens.push({ name, from, to: position, children: NO_CHILDREN });

  function skip(pattern: RegExp): void {
    pattern.lastIndex = position;
    if (pattern.test(text)) position = pattern.lastIndex;
  }

  /** Reads up to one of the `ends` that is outside brackets, or to the end of the file. */
  function code(ends: string): void {
    for (let depth = 0; ; ) {
      skip(SPACE);
      const character = text[position];
      if (!character || (depth <= 0 && ends.includes(character) && !text.startsWith('!=', position))) return;
      if ('([{'.includes(character)) depth++;
      else if (')]}'.includes(character)) depth--;
      if (character === '\n') position++;
      else token();
    }
  }

  function token(): void {
    const from = position;
    TOKEN.lastIndex = from;
    const { 0: all = '', 1: prefix = '', 2: quote, 3: word, 4: number, 5: update } = TOKEN.exec(text) ?? [];
    position += all.length;
    if (word) add(WORDS.get(word) ?? 'Name', from);
    else if (!quote) add(number ? 'Number' : update ? 'Update' : all, from);
    else if (!/[ft]/i.test(prefix)) add(content(quote, false) ? 'String' : 'Unclosed', from);
    else {
      add('FormatStart', from);
      add(content(quote, true) ? 'FormatEnd' : 'Unclosed');
    }
  }

  /** Reads the rest of a string, or of a field's format, which `}` ends. False if the end is missing. */
  function content(end: string, hasFields: boolean): boolean {
    for (;;) {
      IN_STRING.lastIndex = position;
      const match = IN_STRING.exec(text);
      position = match?.index ?? text.length;
      if (!match || (match[0] === '\n' && (end === '"' || end === "'"))) return false;
      const isEnd = text.startsWith(end, position);
      position += isEnd ? end.length : match[0].length;
      if (isEnd) return true;
      if (!hasFields || match[0] !== '{') continue;
      if (text[position] === '{') position++;
      else if (!field()) return false;
    }
  }

  function field(): boolean {
    add('{');
    code('}:!');
    add('}');
    return content('}', true);
  }

  for (;;) {
    skip(BLANK_LINES);
    const start = position;
    skip(SPACE);
    if (position >= text.length) break;
    add('Line', start);
    code('\n');
  }
  add('Line');
  return tokens;
}
