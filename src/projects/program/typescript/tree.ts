// TypeScript's text as a tree, as far as it parses.
import { type Node, visitorKeys } from 'oxc-parser';
import { lineFinder } from '../../../support/text.js';
import { parseScript } from '../../../syntax/typescript/parse.js';
import { TOO_DEEP } from '../expression.js';

export function parseTypeScript(file: string, text: string): { body: Node[]; problem?: string } {
  const parsed = parseScript(file, text, {
    lang: /\.[cm]?js$/.test(file) ? 'jsx' : undefined,
    sourceType: 'unambiguous',
  });
  if (!parsed) return { body: [], problem: TOO_DEEP };
  const { program, errors } = parsed;
  // The parser may take a NUL for the end of the file, and say nothing.
  const stop = errors[0] ? (errors[0].labels[0]?.start ?? 0) : text.indexOf('\0');
  return { body: program.body, problem: stop < 0 ? undefined : `Does not parse at line ${lineFinder(text)(stop)}` };
}

export function childrenOf(node: Node): Node[] {
  let children: (Node | null)[] = [];
  for (const key of visitorKeys[node.type] ?? []) children = children.concat(Reflect.get(node, key));
  return children.filter((child) => !!child);
}
