// Python expressions, parsed by Lezer and reduced to the few forms that an SDK's facts take.
import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { collapseWhitespace } from '../../support/text.js';
import { UnreadableSource } from '../../syntax/unreadable.js';

export type Expression =
  | { kind: 'name'; name: string }
  | { kind: 'literal'; value: string | number | boolean | null }
  /** Calls and subscripts have a name; a keyword argument has its keyword, and an operation its operator. */
  | { kind: 'call' | 'subscript' | 'keyword' | 'operation' | 'list'; name: string; items: Expression[] }
  | { kind: 'other'; name: string };

const strictParser = parser.configure({ strict: true });

const SIMPLE_STRING = /'[\w.:/-]*'|"[\w.:/-]*"/g;
const PUNCTUATION = new Set(['(', ')', '[', ']', ',', 'Comment']);
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };
const MAX_SHAPES = 10_000;

const shapes = new Map<string, Expression>();

export function checkSyntax(source: string): void {
  parseModule(source);
}

function parseModule(source: string): SyntaxNode {
  try {
    return strictParser.parse(`${source}\n`).topNode;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const near = source.slice(Number(/\d+/.exec(error.message)?.[0])).slice(0, 30);
    throw new UnreadableSource(`syntax error near "${collapseWhitespace(near || source.slice(-30))}"`);
  }
}

/** Generated code repeats a few shapes with different strings in them, so each shape is parsed once. */
export function parseExpression(source: string): Expression {
  const strings: string[] = [];
  const shape = source.replace(SIMPLE_STRING, (literal) => `'${strings.push(literal.slice(1, -1)) - 1}'`);
  // With any other string in it, those matches may have been parts of that string.
  if (/["\\]/.test(shape) || shape.split("'").length !== strings.length * 2 + 1) return parseAnew(source);
  let template = shapes.get(shape);
  if (!template) {
    template = parseAnew(shape);
    if (shapes.size < MAX_SHAPES) shapes.set(shape, template);
  }
  return fill(template, strings) ?? parseAnew(source);
}

/** Null where a string lies in code that is only kept as text. */
function fill(template: Expression, strings: string[]): Expression | null {
  if (template.kind === 'literal') {
    return typeof template.value === 'string'
      ? { ...template, value: strings[Number(template.value)] ?? '' }
      : template;
  }
  if (template.name.includes("'")) return null;
  if (!('items' in template)) return template;
  const items = template.items.map((item) => fill(item, strings));
  return items.every((item) => item !== null) ? { ...template, items } : null;
}

function parseAnew(expression: string): Expression {
  const source = `(${expression})`;
  const node = parseModule(source).firstChild?.firstChild;
  return node ? reduce(node, source) : { kind: 'other', name: expression };
}

function reduce(node: SyntaxNode, source: string): Expression {
  const textOf = (part: SyntaxNode) => source.slice(part.from, part.to);
  const [first, second, third] = childrenOf(node);
  switch (node.name) {
    case 'VariableName':
      return { kind: 'name', name: textOf(node) };
    case 'String':
      return { kind: 'literal', value: decodeString(textOf(node)) };
    case 'Number':
    case 'UnaryExpression':
      if (Number.isNaN(Number(textOf(node)))) break;
      return { kind: 'literal', value: Number(textOf(node)) };
    case 'Boolean':
      return { kind: 'literal', value: textOf(node) === 'True' };
    case 'None':
      return { kind: 'literal', value: null };
    case 'ParenthesizedExpression':
      if (first) return reduce(first, source);
      break;
    case 'ArrayExpression':
      return { kind: 'list', name: '', items: reduceItems(node, source) };
    case 'BinaryExpression':
      if (!first || !second || !third) break;
      return { kind: 'operation', name: textOf(second), items: [reduce(first, source), reduce(third, source)] };
    case 'CallExpression':
      if (!first || !second) break;
      return { kind: 'call', name: textOf(first), items: reduceItems(second, source) };
    case 'MemberExpression':
      if (!first || second?.name !== 'Subscript') return { kind: 'name', name: textOf(node) };
      return { kind: 'subscript', name: textOf(first), items: reduceItems(second, source) };
  }
  return { kind: 'other', name: collapseWhitespace(textOf(node)) };
}

function reduceItems(list: SyntaxNode, source: string): Expression[] {
  const children = childrenOf(list);
  return children.flatMap((child, index): Expression[] => {
    if (child.name === 'AssignOp' || children[index + 1]?.name === 'AssignOp') return [];
    const keyword = children[index - 1]?.name === 'AssignOp' && children[index - 2];
    const item = reduce(child, source);
    return [keyword ? { kind: 'keyword', name: source.slice(keyword.from, keyword.to), items: [item] } : item];
  });
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (!PUNCTUATION.has(child.name)) children.push(child);
  }
  return children;
}

function decodeString(literal: string): string {
  const [, prefix = '', , content = ''] = /^(\w*)("""|'''|"|')([\s\S]*)\2$/.exec(literal) ?? [];
  if (/r/i.test(prefix)) return content;
  return content.replace(/\\([ntr\n\\'"])/g, (_, escaped: string) => ESCAPES[escaped] ?? escaped);
}

export function itemsOf(expression: Expression | undefined): Expression[] {
  return expression && 'items' in expression ? expression.items : [];
}

/** Every string in the expression, in order. */
export function stringsIn(expression: Expression | undefined): string[] {
  if (expression?.kind !== 'literal') return itemsOf(expression).flatMap(stringsIn);
  return typeof expression.value === 'string' ? [expression.value] : [];
}
