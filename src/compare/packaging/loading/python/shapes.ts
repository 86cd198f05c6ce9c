// Generated code says the same few things under thousands of names. So the names are masked, and each shape is parsed
// once. A shape can only prove code valid: where it proves nothing, the parser reads the code itself.
import { shortcut } from '../../../../sdk/shortcuts/switch.js';
import { remember } from '../../../../support/collections.js';
import { parsePython } from '../../../../syntax/python/parse.js';
import { KEYWORDS } from '../../../../syntax/python/tokens.js';
import { decoded } from '../../../../syntax/undecoded.js';

/** Stands for a string, since no source may hold it. */
const STRING = '\0';
/** An escape that is always valid, as `\x` and `\u` are not. */
const ESCAPE = String.raw`\\[^xuUN]`;
const COMMENT_OR_STRING = new RegExp(
  [
    '(#).*',
    String.raw`"""[^"\\]*(?:(?:${ESCAPE}|"(?!""))[^"\\]*)*"""`,
    String.raw`"(?!"")[^"\\\r\n]*(?:${ESCAPE}[^"\\\r\n]*)*"`,
    String.raw`'(?!'')[^'\\\r\n]*(?:${ESCAPE}[^'\\\r\n]*)*'`,
    // Any other string leaves its quote, and ends the search.
    String.raw`(["'])[\s\S]*`,
  ].join('|'),
  'g',
);
/** What masking would get wrong: a quote that is left, a prefix as in `f"…"`, a line that goes on or ends in a lone CR. */
const UNUSUAL = new RegExp(String.raw`["'\\]|${STRING}(?<=\w.)|\r(?!\n)`);
const NAME = new RegExp(String.raw`\b(?!(?:${[...KEYWORDS].join('|')})\b)[A-Za-z_]\w*`, 'g');

export const maskNames = (code: string) => code.replace(NAME, 'a');

/** Lines of these forms are checked alone, within `frame`, and then give way to the simplest of their form. */
const FORMS = [
  { form: /^a: .* = None,$/, frame: (line: string) => `def a(${line}): pass`, simplest: 'a: a = a,' },
  { form: /^a: [^=]*,$/, frame: (line: string) => `def a(${line} a): pass`, simplest: 'a: a,' },
  { form: /^if .*:$/, frame: (line: string) => `${line} pass`, simplest: 'if a:' },
  { form: /^(?!.*;).*[^,:]$/, frame: (line: string) => `if a: ${line}`, simplest: 'pass' },
];
/** A whole `if` statement that has a sibling after it. */
const SIMPLE_IF = /^( +)if a:\n\1 +pass\n(?=\1(?:pass|if a:)\n)/gm;
const REPEATED_LINE = /^( +(?:pass|a: a,|a: a = a,)\n)\1+/gm;

/** Makes a test for undecoded code, which answers true or not at all. It remembers the shapes that it has seen. */
export function validityByShape(): (code: string) => true | undefined {
  const simplestLines = new Map<string, string>();
  const validShapes = new Map<string, boolean>();
  const isValid = (masked: string) => !parsePython(decoded(masked).replaceAll(STRING, ' "" ')).error;

  function simplify(line: string): string {
    const code = line.replace(/^ +|\r$/g, '');
    if (code === '' || code.startsWith('#')) return '';
    const known = /^\s/.test(code) ? undefined : FORMS.find(({ form }) => form.test(code));
    const indentation = line.slice(0, line.indexOf(code));
    return `${indentation}${known && isValid(known.frame(code)) ? known.simplest : code}\n`;
  }

  return shortcut((code: string) => {
    const bare = code.replace(COMMENT_OR_STRING, `$1$2${STRING}`);
    if (code.includes(STRING) || UNUSUAL.test(bare) || mayRepeatName(bare)) return undefined;
    const lines = maskNames(bare).split('\n');
    const simplified = lines.map((line) => remember(simplestLines, line, () => simplify(line))).join('');
    const shape = simplified.replace(SIMPLE_IF, '').replace(REPEATED_LINE, '$1');
    return remember(validShapes, shape, () => isValid(shape)) || undefined;
  });
}

const INNERMOST_BRACKETS = /\([^()]*\)/g;
/** `a`, `b` and `c` in `(a, b: int, c=1)`. */
const ARGUMENT = /\b(?<=[(,][\s*]*)\w+(?=\s*[:=,)])/g;
/** `lambda a, b:`, whose parameters have no brackets. */
const LAMBDA_OF_SEVERAL = /\blambda\b(?! ?\w*:)/;
const MAX_DEPTH = 8;

/** Masking hides a name that is given twice. Comments are still in the code, each as `#` and a mark. */
function mayRepeatName(code: string): boolean {
  let [rest, isRepeated] = [code, false];
  for (let depth = 0; depth < MAX_DEPTH && rest.includes('('); depth++) {
    rest = rest.replace(INNERMOST_BRACKETS, (list) => {
      const names = (list.includes(',') && list.match(ARGUMENT)) || [];
      isRepeated ||= list.includes('#') || (names.length > 1 && new Set(names).size < names.length);
      return '';
    });
  }
  return isRepeated || rest.includes('(') || LAMBDA_OF_SEVERAL.test(code);
}
