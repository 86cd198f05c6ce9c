// Python's text as a tree. Lezer's grammar lacks some valid forms, so those are respelled as ones that it has.
import type { Tree } from '@lezer/common';
import { parser } from '@lezer/python';

interface Parsed {
  /** The text that the tree's offsets refer to. Its lines are those of the file. */
  source: string;
  tree: Tree;
  /** The offset of the first syntax error. */
  error: number | undefined;
}

const RESPELLINGS: ((text: string) => string)[] = [
  // `20.` → `20`
  (text) => text.replace(/(?<![\w.'"])(\d[\d_]*)\.(?![\w.])/g, '$1'),
  // `with f() as (a, b):` → `with f() , (a, b):`, and the same for `as self.a`
  (text) => text.replace(/(?<=\s)as(?= *[([]| +\w+[.[])/g, ','),
  // `with (a as b):` → `with 0, (a , b):`, since the grammar never closes a bracket that comes first
  (text) =>
    text.replace(/^([ \t]*)(?:async )?with ?\(.*?(?:\n\1[ \t)].*?)*?:(?=[ \t]*(?:#|$))/gm, (header) =>
      header.replace('with', 'with 0,').replace(/\bas(?= \w+\s*[,)])/g, ','),
    ),
  // `[a for a, *b in c]` → `[a for (a, *b) in c]`
  (text) => text.replace(/\bfor ((?:\w+, *)*\*\w+(?:, *\w+)*) in\b/g, 'for ($1) in'),
  // `match a, b:` → `match (a, b):`
  (text) => text.replace(/^([ \t]*match )(\w.*,.*):$/gm, '$1($2):'),
  // `case int() | [] | {}:` → `case int(_) | [_] | {_:_}:`
  (text) =>
    text.replace(/^[ \t]+case (?!=)(?:\{.*\}|(?! if )[^:\n])*/gm, (pattern) =>
      pattern.replaceAll('()', '(_)').replaceAll('[]', '[_]').replaceAll('{}', '{_:_}'),
    ),
];

export function parsePython(text: string): Parsed {
  const parsed = parse(text);
  return parsed.error === undefined ? parsed : parse(RESPELLINGS.reduce((source, respell) => respell(source), text));
}

function parse(source: string): Parsed {
  const tree = parser.parse(`${source}\n`);
  return { source, tree, error: firstError(tree) };
}

function firstError(tree: Tree): number | undefined {
  const cursor = tree.cursor();
  do {
    // The grammar wants a value after every `yield`, and Python does not.
    if (cursor.type.isError && cursor.node.prevSibling?.name !== 'yield') return cursor.from;
  } while (cursor.next());
  return undefined;
}
