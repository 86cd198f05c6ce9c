// TypeScript's text as a tree, as far as it parses.
import { type Node, parseSync, rawTransferSupported, visitorKeys } from 'oxc-parser';
import { lineFinder } from '../../compare/api/text.js';
import { isNestedTooDeeply } from '../../compare/nesting.js';

// Faster than passing the tree through JSON, but it reserves address space that a ulimit may deny.
let rawTransfer = rawTransferSupported();

export function parseTypeScript(file: string, text: string): { body: Node[]; problem?: string } {
  if (isNestedTooDeeply(text)) return { body: [], problem: 'Is nested too deeply to read' };
  const lang = /\.[cm]?js$/.test(file) ? 'jsx' : undefined;
  try {
    const options = { lang, sourceType: 'unambiguous', preserveParens: false, rawTransfer } as const;
    const { program, errors } = parseSync(file, text, options);
    // The parser may take a NUL for the end of the file, and say nothing.
    const stop = errors[0] ? (errors[0].labels[0]?.start ?? 0) : text.indexOf('\0');
    return { body: program.body, problem: stop < 0 ? undefined : `Does not parse at line ${lineFinder(text)(stop)}` };
  } catch (error) {
    if (!rawTransfer) throw error;
    rawTransfer = false;
    return parseTypeScript(file, text);
  }
}

export function childrenOf(node: Node): Node[] {
  let children: (Node | null)[] = [];
  for (const key of visitorKeys[node.type] ?? []) children = children.concat(Reflect.get(node, key));
  return children.filter((child) => !!child);
}
