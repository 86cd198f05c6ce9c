// Python's text as a tree. Lezer's grammar lacks some valid forms, so those are respelled as ones that it has.
import type { TreeCursor } from '@lezer/common';
import { parser } from '@lezer/python';

/** Lezer's node without its brackets and comments. */
export interface SyntaxNode {
  name: string;
  from: number;
  to: number;
  children: SyntaxNode[];
}

interface Parsed {
  /** The text that the tree's offsets refer to. Its lines are those of the file. */
  source: string;
  tree: SyntaxNode;
  /** The offset of the first syntax error. */
  error: number | undefined;
}

const NO_CHILDREN: SyntaxNode[] = [];
const IGNORED = new Set(['(', ')', '[', ']', '{', '}', 'Comment', 'async']);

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
  let error: number | undefined;
  function copy(cursor: TreeCursor): SyntaxNode {
    const { type, from, to } = cursor;
    if (!cursor.firstChild()) return { name: type.name, from, to, children: NO_CHILDREN };
    const children: SyntaxNode[] = [];
    do {
      const { isError, name } = cursor.type;
      if (!isError && !IGNORED.has(name)) children.push(copy(cursor));
      // The grammar wants a value after every `yield`, and Python does not.
      if (isError && children.at(-1)?.name !== 'yield') error ??= cursor.from;
    } while (cursor.nextSibling());
    cursor.parent();
    return { name: type.name, from, to, children };
  }
  const cursor = parser.parse(`${source}\n`).cursor();
  // Where the parser gives up, the root itself is the error.
  if (cursor.type.isError) error = 0;
  const tree = copy(cursor);
  return { source, tree, error };
}

export function childNamed(node: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.name === name);
}

export function childrenNamed(node: SyntaxNode | undefined, name: string): SyntaxNode[] {
  return node?.children.filter((child) => child.name === name) ?? [];
}
