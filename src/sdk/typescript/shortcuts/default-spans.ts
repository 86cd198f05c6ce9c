// Finds the functions of types/input.js by the compiler's layout, without parsing the file.
import { shortcut } from '../../shortcuts/switch.js';
import { HELPER, isHarmless, PREAMBLE_LINE, STRING_OVER_LINES } from './compiler.js';
import { MAX_NAMESPACES, type NamedSpan } from './interface-spans.js';

/** The next thing that the compiler writes outside those functions, or the opening of one. */
const NEXT = new RegExp(
  String.raw`\s*(?:${[
    // `function connectionArgsProvideDefaults(val) {`
    String.raw`function (?<name>\w+)ProvideDefaults\(val\) \{`,
    // A namespace opens with `(function (remote) {`, and closes with `})(remote || (exports.remote = remote = {}));`.
    String.raw`\(function \((?<namespace>\w+)\) \{`,
    String.raw`(?<closing>\})\)\(\w+ (?:= [\w.]+ )?\|\| \((?:[\w.]+ = ){1,2}\{\}\)\);`,
    `(?<helper>${HELPER})`,
    // `var remote;` and `remote.connectionArgsProvideDefaults = connectionArgsProvideDefaults;`
    String.raw`(?:var|let) \w+;|(?:\w+\.\w+ = )+\w+;`,
    String.raw`${PREAMBLE_LINE}|/\*[\s\S]*?\*/|$`,
  ].join('|')})`,
  'y',
);

/** Relies on each function closing at its own indentation. No answer for a file that holds anything unexpected. */
export const defaultsByLayout = shortcut((code: string): NamedSpan[] | undefined => {
  if (!code.includes('ProvideDefaults')) return [];
  const spans: NamedSpan[] = [];
  let namespaces: string[] = [];
  NEXT.lastIndex = 0;
  while (NEXT.lastIndex < code.length) {
    const match = NEXT.exec(code);
    if (!match?.groups) return undefined;
    const { name, namespace, closing, helper } = match.groups;
    if (helper && !isHarmless(helper)) return undefined;
    if (name) {
      const closer = `\n${'    '.repeat(namespaces.length)}}`;
      const closed = code.indexOf(closer, NEXT.lastIndex);
      if (closed === -1 || mayNotEndHere(code.slice(NEXT.lastIndex, closed + 1))) return undefined;
      NEXT.lastIndex = closed + closer.length;
      spans.push({ namespaces, name, start: code.indexOf('function', match.index), end: NEXT.lastIndex });
    } else if (namespace) {
      if (namespaces.length === MAX_NAMESPACES) return undefined;
      namespaces = [...namespaces, namespace];
    } else if (closing) {
      if (namespaces.length === 0) return undefined;
      namespaces = namespaces.slice(0, -1);
    }
  }
  return namespaces.length === 0 ? spans : undefined;
});

/** The brace that follows may belong to another function, a comment or a string. */
function mayNotEndHere(body: string): boolean {
  return /\bfunction\b|\/\*/.test(body) || STRING_OVER_LINES.test(body);
}
