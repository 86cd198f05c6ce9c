import { type Node, type Program, visitorKeys } from 'oxc-parser';
import { collapseWhitespace } from '../../support/text.js';
import { UnreadableSource } from '../unreadable.js';
import { parseScript } from './parse.js';

export function parse(text: string, lang: 'dts' | 'js' | 'ts'): Program {
  const parsed = parseScript(`source.${lang}`, text, { lang });
  if (!parsed) throw new UnreadableSource('nested too deeply');
  if (parsed.errors[0]) throw new UnreadableSource(`syntax error (${parsed.errors[0].message})`);
  return parsed.program;
}

/** `pulumi.asset.Archive`, or the name that a key or a string index spells; empty for anything else. */
export function nameOf(node: Node | null | undefined): string {
  switch (node?.type) {
    case 'Identifier':
      return node.name;
    case 'Literal':
      return String(node.value);
    case 'TSQualifiedName':
      return `${nameOf(node.left)}.${node.right.name}`;
    case 'MemberExpression':
      return `${nameOf(node.object)}.${nameOf(node.property)}`;
    case 'TSTypeReference':
      return nameOf(node.typeName);
    default:
      return '';
  }
}

export function lastPart(dottedName: string): string {
  return dottedName.slice(dottedName.lastIndexOf('.') + 1);
}

/** Spelled as Python's folders are, since a module's namespace (`fooBar`) and folder (`foobar`) can differ. */
export function moduleName(parts: readonly string[]): string {
  return parts.join('/').toLowerCase().replaceAll('-', '_');
}

/** A node's source without comments or layout. */
export function sourceOf({ start, end }: { start: number; end: number }, text: string): string {
  return collapseWhitespace(text.slice(start, end).replace(/\/\*[\s\S]*?\*\/|^[ \t]*\/\/.*/gm, ''));
}

/** The advice of the `@deprecated` tag among the comments that lead up to a declaration. */
export function deprecationIn(comments: string): string | null {
  if (!comments.includes('@deprecated')) return null;
  const advice = /\*[ \t]*@deprecated\b([\s\S]*?)\*\//.exec(comments)?.[1];
  return advice === undefined ? null : collapseWhitespace(advice.replace(/^[ \t]*\*/gm, ''));
}

/** Calls `visit` on a node and then, unless it answers `skip`, on all below it. */
export function walk(node: Node, visit: (node: Node) => 'skip' | undefined): void {
  if (visit(node) === 'skip') return;
  for (const key of visitorKeys[node.type] ?? []) {
    const child: Node | (Node | null)[] | null = Reflect.get(node, key);
    if (Array.isArray(child)) for (const item of child) item && walk(item, visit);
    else if (child) walk(child, visit);
  }
}
