// Python's expressions and annotations.
import {
  after,
  assign,
  collection,
  type Expression,
  effects,
  either,
  type Lambda,
  type LambdaParameter,
  type LiteralEntry,
  literal,
  member,
  numbered,
  type Place,
  SPREAD,
  spread,
  subscript,
} from './expression.js';
import { PythonScope } from './python-scope.js';
import { childNamed } from './python-syntax.js';
import type { SyntaxNode } from './python-tokens.js';

export interface Context {
  names: PythonScope;
  /** Within a comprehension: the code around it, to which `:=` gives its name. */
  around?: Context;
  at(node: SyntaxNode): Place;
  text(node: SyntaxNode): string;
}

export const RESULT = '#result';
const COLLECTIONS = /\b(?:[Ll]ist|Sequence|Iterable|[Ss]et|[Dd]ict|(?:Mutable)?Mapping|[Tt]uple)$/;

export function nested({ names, at, text }: Context): Context {
  return { names: new PythonScope(names), at, text };
}

export const childrenOf = (node: SyntaxNode | undefined): SyntaxNode[] => node?.children ?? [];

/** The tree is flat: `a, b = c` is five siblings. */
export function split(nodes: SyntaxNode[], separator: string): SyntaxNode[][] {
  const groups: SyntaxNode[][] = [];
  for (let start = 0, end = 0; end <= nodes.length; end++) {
    if (end < nodes.length && nodes[end]?.name !== separator) continue;
    if (end > start) groups.push(nodes.slice(start, end));
    start = end + 1;
  }
  return groups;
}

export function read(node: SyntaxNode | undefined, context: Context): Expression {
  if (!node) return { kind: 'constant', value: null };
  const { names, at, text } = context;
  const child = (part: SyntaxNode | undefined) => read(part, context);
  if (node.name === 'Name') return names.read(text(node), at(node));
  if (node.name === 'String') return { kind: 'constant', value: text(node).replace(/^\w*("""|'''|"|')(.*)\1$/s, '$2') };
  const parts = childrenOf(node);
  const { 0: first, 1: second, 2: third } = parts;
  switch (node.name) {
    case 'Number':
      return { kind: 'constant', value: Number(text(node)) };
    case 'Boolean':
      return { kind: 'constant', value: text(node) === 'True' };
    case 'None':
      return child(undefined);
    case 'Attribute':
      return member(at(second ?? node), child(first), text(second ?? node));
    case 'Subscript':
      return readSubscript(child(first), second ?? node, context);
    case 'Call':
      return { kind: 'call', at: at(node), callee: child(first), args: readItems(node, parts.slice(1), context) };
    case 'Collection':
      return readItems(node, parts, context);
    case 'Comprehension':
      return readComprehension(node, parts, context);
    case 'Conditional':
      return either(after(child(second), child(first)), child(third));
    case 'NamedExpression':
      return bind(parts.slice(0, 1), child(second), context.around ?? context);
    case 'Operation':
      return readOperation(node, parts, context);
    case 'Lambda':
      return readFunction(node, context, (inner) => [assign(inner.names.read(RESULT), read(parts.at(-1), inner))]);
    case 'Yield':
      return effects(assign(names.read(RESULT), collection(at(node), readSeries(parts, context), 'data')));
    case 'YieldFrom':
      return effects(assign(names.read(RESULT), spread(at(node), child(first))));
    case 'Scalar':
      return { kind: 'scalar', parts: parts.map(child) };
    default:
      return effects(...parts.map(child));
  }
}

/** One expression, or a tuple without brackets. */
export function readSeries(nodes: SyntaxNode[], context: Context): Expression {
  return nodes[0] && nodes.length > 1 ? readItems(nodes[0], nodes, context) : read(nodes[0], context);
}

function readSubscript(object: Expression, brackets: SyntaxNode, context: Context): Expression {
  const at = context.at(brackets);
  if (brackets.name === 'Slice') return after(read(brackets, context), shifted(at, object, context));
  return subscript(at, object, readSeries(brackets.children, context));
}

/** A string or a number as it is, or a list whose elements have moved. */
function shifted(at: Place, value: Expression, { names }: Context): Expression {
  const held = names.scope.temporary();
  return either(assign(held, value), literal(at, [{ at, key: SPREAD, value: held }], 'shape'));
}

function readOperation(node: SyntaxNode, [left, operator, right]: SyntaxNode[], context: Context): Expression {
  const [a, b] = [read(left, context), read(right, context)];
  const sign = operator?.name;
  if (sign === 'or') return either(a, b);
  if (sign === 'and') return either(after(a, b), read(undefined, context));
  const at = context.at(node);
  if (sign === '+') return either(a, shifted(at, b, context));
  if (sign === '*') return either(shifted(at, a, context), b);
  if (sign !== '|') return { kind: 'scalar', parts: [a, b] };
  return literal(
    at,
    [a, b].map((value): LiteralEntry => ({ at, key: SPREAD, value })),
  );
}

/** The contents of a list, a dictionary or a call's brackets. */
function readItems(node: SyntaxNode, nodes: SyntaxNode[], context: Context) {
  const isGenerator = nodes.some(({ name }) => name === 'for');
  if (isGenerator)
    return literal(
      context.at(node),
      numbered([{ at: context.at(node), value: readComprehension(node, nodes, context) }]),
    );
  const entries = split(nodes, ',').map(({ 0: first = node, 1: second, 2: third }) => {
    const at = context.at(first);
    if (!second) return { at, value: read(first, context) };
    if (!third) return { at, key: SPREAD, keywords: first.name === '**', value: read(second, context) } as const;
    if (second.name === '=') return { at, key: context.text(first), value: read(third, context) };
    const [key, value] = [read(first, context), read(third, context)];
    return key.kind === 'constant'
      ? { at, key: String(key.value), value }
      : { at, key: null, value: after(key, value) };
  });
  return literal(context.at(node), numbered(entries));
}

function readComprehension(node: SyntaxNode, nodes: SyntaxNode[], outer: Context): Expression {
  const context = { ...nested(outer), around: outer.around ?? outer };
  const [head = [], ...loops] = split(nodes, 'for');
  const clauses = loops.flatMap((loop, index) => {
    const [targets = [], [source, ...conditions] = []] = split(loop, 'in');
    const element = member(context.at(source ?? node), read(source, index === 0 ? outer : context), null);
    return [bind(targets, element, context), ...conditions.map((condition) => read(condition, context))];
  });
  const key = head.slice(0, -1).map((part) => read(part, context));
  return collection(context.at(node), after(effects(...clauses, ...key), read(head.at(-1), context)), 'data');
}

/** Gives `value` to a variable or an attribute, or unpacks it into several. */
export function bind(targets: SyntaxNode[], value: Expression, context: Context): Expression {
  const target = targets[0];
  if (!target) return value;
  if (targets.length > 1) return unpack(targets, value, context.at(target), context);
  if (target.name === 'Collection') return unpack(target.children, value, context.at(target), context);
  if (target.name === 'Name') return context.names.write(context.text(target), value);
  const place = read(target, context);
  return place.kind === 'member' ? assign(place, value) : effects(place, value);
}

function unpack(targets: SyntaxNode[], value: Expression, at: Place, context: Context): Expression {
  const whole = context.names.scope.temporary();
  const items = split(targets, ',');
  const star = items.findIndex(({ length }) => length > 1);
  const parts = items.map((item, index) => {
    const position = star >= 0 && index > star ? null : String(index);
    return bind(item.slice(-1), index === star ? spread(at, whole) : member(at, whole, position), context);
  });
  return effects(assign(whole, value), ...parts);
}

/** With `self`, the first parameter stands for that and takes no argument. */
export function readFunction(
  node: SyntaxNode,
  outer: Context,
  readBody: (context: Context) => Expression[],
  self?: Expression,
): Lambda {
  const context = nested(outer);
  const { names, text } = context;
  const result = names.scope.declare(RESULT);
  const parameters: LambdaParameter[] = [];
  const bindings = split(childrenOf(childNamed(node, 'Parameters')), ',').flatMap((parts, index) => {
    const name = parts.find((part) => part.name === 'Name');
    if (!name) return [];
    if (self && index === 0) return names.write(text(name), self);
    const target = names.scope.temporary();
    const rest = parts[0] !== name;
    parameters.push({ target, keyword: text(name), rest });
    const fallback = parts.at(-2)?.name === '=' ? [read(parts.at(-1), outer)] : [];
    const type = parts.find((part) => part.name === 'Annotation');
    if (!rest || !type) return names.write(text(name), annotated(either(target, ...fallback), type, outer));
    return names.write(
      text(name),
      either(target, collection(outer.at(type), readType(type.children[0], outer), 'shape')),
    );
  });
  const declared = assign(result, annotated(result, childNamed(node, 'Annotation'), outer));
  return { kind: 'lambda', parameters, result, body: [...bindings, ...readBody(context), declared] };
}

export function annotated(value: Expression, type: SyntaxNode | undefined, context: Context): Expression {
  if (!type) return value;
  return { kind: 'annotated', at: context.at(type), value, declared: readType(childrenOf(type).at(-1), context) };
}

/** An expression for a value of the type. */
function readType(node: SyntaxNode | undefined, context: Context): Expression {
  if (!node) return either();
  const at = context.at(node);
  const [first, second, third] = childrenOf(node);
  if (node.name === 'Operation') return either(readType(first, context), readType(third, context));
  if (node.name === 'String') return readQuotedType(context.text(node).slice(1, -1), at, context);
  if (!first || node.name !== 'Subscript') return { kind: 'instance', type: read(node, context) };
  const types = split(childrenOf(second), ',').map(([type]) => readType(type, context));
  return COLLECTIONS.test(context.text(first)) ? collection(at, either(...types), 'shape') : either(...types);
}

/** Takes each dotted name in a quoted annotation for the value's type, or that of its elements. */
function readQuotedType(text: string, at: Place, { names }: Context): Expression {
  const dottedNames: string[] = text.match(/[\w.]+/g) ?? [];
  const types = dottedNames.map((dotted): Expression => {
    const [head = '', ...keys] = dotted.split('.');
    const type = keys.reduce<Expression>((object, key) => member(at, object, key), names.read(head, at));
    return { kind: 'instance', type };
  });
  return dottedNames.some((name) => COLLECTIONS.test(name))
    ? collection(at, either(...types), 'shape')
    : either(...types);
}
