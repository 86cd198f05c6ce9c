// Python's expressions and annotations.
import {
  after,
  assign,
  collection,
  type Entry,
  type Expression,
  effects,
  either,
  type Lambda,
  literal,
  member,
  numbered,
  type Place,
  SPREAD,
  spread,
  subscript,
} from './expression.js';
import { PythonScope } from './python-scope.js';
import { childNamed, type SyntaxNode } from './python-syntax.js';

export interface Context {
  names: PythonScope;
  at(node: SyntaxNode): Place;
  text(node: SyntaxNode): string;
}

export const RESULT = '#result';
const COLLECTIONS = /\b(?:[Ll]ist|Sequence|Iterable|[Ss]et|[Dd]ict|(?:Mutable)?Mapping|[Tt]uple)$/;

export function nested({ names, at, text }: Context): Context {
  return { names: new PythonScope(names), at, text };
}

export const childrenOf = (node: SyntaxNode | undefined): SyntaxNode[] => node?.children ?? [];

/** Lezer's trees are flat: `a, b = c` is five siblings. */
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
  if (node.name === 'VariableName') return names.read(text(node), at(node));
  if (node.name === 'String') return { kind: 'constant', value: text(node).replace(/^\w*("""|'''|"|')(.*)\1$/s, '$2') };
  const parts = childrenOf(node);
  const { 0: first, 1: second, 2: third, 4: fifth } = parts;
  switch (node.name) {
    case 'Number':
      return { kind: 'constant', value: Number(text(node)) };
    case 'Boolean':
      return { kind: 'constant', value: text(node) === 'True' };
    case 'None':
      return child(undefined);
    case 'MemberExpression':
      if (third) return member(at(third), child(first), text(third));
      return readSubscript(child(first), second ?? node, context);
    case 'CallExpression':
      return { kind: 'call', at: at(node), callee: child(first), args: readItems(node, childrenOf(second), context) };
    case 'ArrayExpression':
    case 'TupleExpression':
    case 'SetExpression':
    case 'DictionaryExpression':
      return readItems(node, parts, context);
    case 'ComprehensionExpression':
    case 'ArrayComprehensionExpression':
    case 'SetComprehensionExpression':
    case 'DictionaryComprehensionExpression':
      return readComprehension(node, parts, context);
    case 'ParenthesizedExpression':
    case 'AwaitExpression':
      return child(parts.at(-1));
    case 'ConditionalExpression':
      return either(after(child(third), child(first)), child(fifth));
    case 'NamedExpression':
      return bind(parts.slice(0, 1), child(third), context);
    case 'BinaryExpression':
      return readOperation(node, parts, context);
    case 'LambdaExpression':
      return readFunction(node, context, (inner) => [assign(inner.names.read(RESULT), read(parts.at(-1), inner))]);
    case 'YieldStatement':
    case 'YieldExpression': {
      const yielded =
        second?.name === 'from'
          ? spread(at(node), child(third))
          : collection(at(node), readSeries(parts.slice(1), context), 'data');
      return effects(assign(names.read(RESULT), yielded));
    }
    case 'FormatString':
    case 'ContinuedString':
    case 'UnaryExpression':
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
  const indices = childrenOf(brackets);
  const index = readSeries(indices, context);
  const at = context.at(brackets);
  return indices[0]?.name === 'Slice' ? after(index, shifted(at, object, context)) : subscript(at, object, index);
}

/** A string or a number as it is, or a list whose elements have moved. */
function shifted(at: Place, value: Expression, { names }: Context): Expression {
  const held = names.scope.temporary();
  return either(assign(held, value), literal(at, [{ at, key: SPREAD, value: held }], 'shape'));
}

function readOperation(node: SyntaxNode, [left, operator, ...rest]: SyntaxNode[], context: Context): Expression {
  const [a, b] = [read(left, context), read(rest.at(-1), context)];
  const sign = operator ? context.text(operator) : '';
  if (sign === 'or') return either(a, b);
  if (sign === 'and') return either(after(a, b), read(undefined, context));
  const at = context.at(node);
  if (sign === '+') return either(a, shifted(at, b, context));
  if (sign === '*') return either(shifted(at, a, context), b);
  if (sign !== '|') return { kind: 'scalar', parts: [a, b] };
  return literal(
    at,
    [a, b].map((value): Entry => ({ at, key: SPREAD, value })),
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
    if (second.name === 'AssignOp') return { at, key: context.text(first), value: read(third, context) };
    const [key, value] = [read(first, context), read(third, context)];
    return key.kind === 'constant'
      ? { at, key: String(key.value), value }
      : { at, key: null, value: after(key, value) };
  });
  return literal(context.at(node), numbered(entries));
}

function readComprehension(node: SyntaxNode, nodes: SyntaxNode[], outer: Context): Expression {
  const context = nested(outer);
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
  if (targets.length > 1) {
    const whole = context.names.scope.temporary();
    const at = context.at(target);
    const items = split(targets, ',');
    const star = items.findIndex(({ length }) => length > 1);
    const parts = items.map((item, index) => {
      const position = star >= 0 && index > star ? null : String(index);
      return bind(item.slice(-1), index === star ? spread(at, whole) : member(at, whole, position), context);
    });
    return effects(assign(whole, value), ...parts);
  }
  if (target.name === 'VariableName') return context.names.write(context.text(target), value);
  if (target.name !== 'MemberExpression') return bind(childrenOf(target), value, context);
  const place = read(target, context);
  return place.kind === 'member' ? assign(place, value) : effects(place, value);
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
  const parameters: Lambda['parameters'] = [];
  const bindings = split(childrenOf(childNamed(node, 'ParamList')), ',').flatMap((parts, index) => {
    const name = parts.find((part) => part.name === 'VariableName');
    if (!name || parts[0]?.name === '/') return [];
    if (self && index === 0) return names.write(text(name), self);
    const target = names.scope.temporary();
    const rest = parts[0] !== name;
    parameters.push({ target, keyword: text(name), rest });
    const fallback = parts.at(-2)?.name === 'AssignOp' ? [read(parts.at(-1), outer)] : [];
    const type = rest ? undefined : parts.find((part) => part.name === 'TypeDef');
    return names.write(text(name), annotated(either(target, ...fallback), type, outer));
  });
  const declared = assign(result, annotated(result, childNamed(node, 'TypeDef'), outer));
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
  if (node.name === 'BinaryExpression') return either(readType(first, context), readType(third, context));
  if (node.name === 'String') return readQuotedType(context.text(node).slice(1, -1), at, context);
  if (!first || second?.name !== 'Subscript') return { kind: 'instance', type: read(node, context) };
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
