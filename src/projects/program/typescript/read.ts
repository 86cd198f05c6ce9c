// TypeScript and JavaScript, read into expressions.
import type { Class, ClassElement, Node, ObjectExpression, ObjectPropertyKind, ParamPattern } from 'oxc-parser';
import { nameOf } from '../../../syntax/typescript/syntax.js';
import {
  after,
  assign,
  assure,
  CONSTRUCTOR,
  collection,
  type Expression,
  effects,
  either,
  getter,
  keyedEntry,
  type Lambda,
  type LiteralEntry,
  listOf,
  literal,
  type Module,
  mapOf,
  member,
  numbered,
  placesIn,
  RESULT,
  type ScalarType,
  SPREAD,
  scalar,
  setter,
  spread,
  subscript,
} from '../expression.js';
import { VariableScope } from '../scope.js';
import type { ScriptContext } from './context.js';
import { readImport, readModuleStatement } from './modules.js';
import { childrenOf, parseTypeScript } from './tree.js';
import { assuranceOf, readType } from './types.js';

const UNARY_TYPES: Record<string, ScalarType> = { '!': 'boolean', '-': 'number', '+': 'number', typeof: 'string' };

export function readTypeScriptModule(file: string, text: string): Module {
  const outer = new VariableScope();
  const exports = outer.declare('exports');
  const placeAt = placesIn(file, text);
  const context = { scope: new VariableScope(outer), at: ({ start }: Node) => placeAt(start) };
  const { body, problem } = parseTypeScript(file, text);
  const statements = body.map((node) => read(node, context));
  outer.bindNames();
  return { file, exports, body: [assign(exports, literal({ file, line: 1 }, [])), ...statements], problem };
}

function read(node: Node | null | undefined, context: ScriptContext): Expression {
  if (!node) return { kind: 'constant', value: null };
  const { scope } = context;
  const at = context.at(node);
  const child = (part: Node | null | undefined) => read(part, context);
  switch (node.type) {
    case 'Identifier':
      return node.name === 'undefined' ? child(null) : scope.use(node.name, at);
    case 'ThisExpression':
      return scope.use('this');
    case 'Super':
      return scope.use('super');
    case 'Literal':
      if ('regex' in node || typeof node.value === 'bigint') return { kind: 'scalar', parts: [] };
      return { kind: 'constant', value: node.value };
    case 'TemplateLiteral':
      if (node.expressions.length === 0) return { kind: 'constant', value: node.quasis[0]?.value.cooked ?? '' };
      return scalar('string', ...node.expressions.map(child));
    case 'BinaryExpression':
      if (node.operator !== 'instanceof') return readOperation(node.operator, child(node.left), child(node.right));
      return {
        kind: 'call',
        at,
        callee: member(at, child(node.right), 'isInstance'),
        args: readList(node, [node.left], context),
      };
    case 'TaggedTemplateExpression': {
      const args = readList(node, [null, ...node.quasi.expressions], context);
      const type = nameOf(node.tag).endsWith('interpolate') ? 'string' : undefined;
      return scalar(type, { kind: 'call', at, callee: child(node.tag), args });
    }
    case 'UnaryExpression':
      return scalar(UNARY_TYPES[node.operator], child(node.argument));
    case 'MemberExpression':
      if (nameOf(node.property) === 'exports' && nameOf(node.object) === 'module') return scope.use('exports');
      return subscript(context.at(node.property), child(node.object), keyOf(node.property, node.computed, context));
    case 'ObjectExpression':
      return readObject(node, context);
    case 'ArrayExpression':
      return readList(node, node.elements, context);
    case 'CallExpression':
    case 'NewExpression':
      if (node.callee.type === 'Identifier' && node.callee.name === 'require')
        return readImport(node.arguments[0], context, read);
      return { kind: 'call', at, callee: child(node.callee), args: readList(node, node.arguments, context) };
    case 'ImportExpression':
      return readImport(node.source, context, read);
    case 'AwaitExpression':
      return child(node.argument);
    case 'TSNonNullExpression':
      return assure(child(node.expression));
    case 'ChainExpression':
    case 'TSInstantiationExpression':
    case 'ExpressionStatement':
      return child(node.expression);
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSTypeAssertion':
      return annotated(child(node.expression), node.typeAnnotation, context);
    case 'ConditionalExpression':
      return either(after(child(node.test), child(node.consequent)), child(node.alternate));
    case 'LogicalExpression':
      if (node.operator !== '&&') return either(assure(child(node.left)), child(node.right));
      return either(after(child(node.left), child(node.right)), child(null));
    case 'SequenceExpression':
      return after(effects(...node.expressions.slice(0, -1).map(child)), child(node.expressions.at(-1)));
    case 'AssignmentExpression':
      return bind(node.left, child(node.right), context, false);
    case 'VariableDeclaration':
      return effects(
        ...node.declarations.map(({ id, init }) => {
          if (node.kind === 'var' && id.type === 'Identifier') functionScope(scope).declare(id.name);
          const absent = node.declare ? effects() : either();
          return bind(id, init ? child(init) : absent, context, node.kind !== 'var' || id.type !== 'Identifier');
        }),
      );
    case 'ForOfStatement': {
      const inner = nested(context);
      const target = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left;
      const element = member(at, child(node.right), null);
      return effects(bind(target, element, inner, target !== node.left), read(node.body, inner));
    }
    case 'ReturnStatement':
      return assign(scope.use(RESULT), child(node.argument));
    case 'YieldExpression': {
      const yielded = node.delegate ? spread(at, child(node.argument)) : collection(at, child(node.argument));
      return effects(assign(scope.use(RESULT), yielded));
    }
    case 'FunctionDeclaration':
      return bind(node.id, readFunction(node, context), context, true);
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return readFunction(node, context);
    case 'ClassDeclaration':
      return bind(node.id, readClass(node, context), context, true);
    case 'ClassExpression':
      return readClass(node, context);
    case 'TSInterfaceDeclaration':
    case 'TSTypeAliasDeclaration':
      return bind(node.id, readType(node, context), context, true);
    case 'TSTypeParameterDeclaration':
      return effects(
        ...node.params.map(({ name, constraint }) => bind(name, readType(constraint, context), context, true)),
      );
    case 'BlockStatement': {
      const inner = nested(context);
      return { kind: 'unknown', parts: node.body.map((statement) => read(statement, inner)) };
    }
    case 'CatchClause': {
      const inner = nested(context);
      return effects(bind(node.param, effects(), inner, true), read(node.body, inner));
    }
  }
  // Any other node of TypeScript's own is a type, but for those that `readModuleStatement` reads: TSEnumDeclaration, say.
  if (/^TS(?!Module|Import|Export|Enum)/.test(node.type)) return effects(readType(node, context));
  const inner = /^(?:For|ForIn|Switch)Statement$/.test(node.type) ? nested(context) : context;
  return readModuleStatement(node, context, read) ?? effects(...childrenOf(node).map((part) => read(part, inner)));
}

function readOperation(operator: string, ...operands: Expression[]): Expression {
  // ===, <=, in
  if (/^(?:[=!]==?|[<>]=?|in)$/.test(operator)) return scalar('boolean', ...operands);
  if (operator !== '+') return scalar('number', ...operands);
  const isString = (operand: Expression) =>
    operand.kind === 'constant'
      ? typeof operand.value === 'string'
      : operand.kind === 'scalar' && operand.type === 'string';
  return scalar(operands.some(isString) ? 'string' : undefined, ...operands);
}

function nested(context: ScriptContext): ScriptContext {
  return { scope: new VariableScope(context.scope), at: context.at };
}

/** A `var` outlives its block. */
function functionScope(scope: VariableScope): VariableScope {
  const { parent } = scope;
  return parent?.parent && scope.lookUp(RESULT) === parent.lookUp(RESULT) ? functionScope(parent) : scope;
}

/** `value as Type`, or the value of `const a: Type`. */
function annotated(
  given: Expression,
  type: Node | null | undefined,
  context: ScriptContext,
  optional = false,
): Expression {
  if (!type) return given;
  const assurance = optional ? undefined : assuranceOf(type);
  const value = assurance ? assure(given, assurance) : given;
  return { kind: 'annotated', at: context.at(type), value, declared: readType(type, context) };
}

function keyOf(key: Node, computed: boolean, context: ScriptContext): Expression {
  return computed ? read(key, context) : { kind: 'constant', value: 'name' in key ? String(key.name) : nameOf(key) };
}

function readList(node: Node, items: (Node | null)[], context: ScriptContext) {
  const entries = items.map((item) =>
    item?.type === 'SpreadElement'
      ? readEntry(item, context)
      : { at: context.at(item ?? node), value: read(item, context) },
  );
  return listOf(context.at(node), numbered(entries));
}

function readObject(node: ObjectExpression, context: ScriptContext): Expression {
  const ofMethods = nested(context);
  const isMethod = (entry: ObjectPropertyKind) =>
    entry.type === 'Property' && entry.value.type === 'FunctionExpression';
  const object = mapOf(
    context.at(node),
    node.properties.map((entry) => readEntry(entry, isMethod(entry) ? ofMethods : context)),
  );
  return node.properties.some(isMethod) ? assign(ofMethods.scope.declare('this'), object) : object;
}

function readEntry(
  node: ObjectPropertyKind | Extract<ClassElement, { key: unknown }>,
  context: ScriptContext,
): LiteralEntry {
  const at = context.at(node);
  if (node.type === 'SpreadElement') return { at, key: SPREAD, value: read(node.argument, context) };
  const key = keyOf(node.key, node.computed, context);
  let value = node.value ? read(node.value, context) : either();
  if ('typeAnnotation' in node) value = annotated(value, node.typeAnnotation, context, node.optional);
  else if ('kind' in node && node.kind === 'get') value = getter(at, value);
  else if ('kind' in node && node.kind === 'set') value = setter(value, subscript(at, context.scope.use('this'), key));
  return keyedEntry(at, key, value);
}

/** Gives `value` to a variable, a property or a destructuring pattern. */
function bind(
  target: Node | null | undefined,
  given: Expression,
  context: ScriptContext,
  declares: boolean,
): Expression {
  if (!target) return given;
  const value = annotated(
    given,
    'typeAnnotation' in target ? target.typeAnnotation : null,
    context,
    'optional' in target && target.optional === true,
  );
  const into = (part: Node | null, from: Expression) => bind(part, from, context, declares);
  if (target.type === 'AssignmentPattern') return into(target.left, either(assure(value), read(target.right, context)));
  if (target.type === 'RestElement') return into(target.argument, value);
  if (target.type === 'ObjectPattern' || target.type === 'ArrayPattern') {
    const whole = context.scope.temporary();
    const items = target.type === 'ObjectPattern' ? target.properties : target.elements;
    const taken = items.flatMap((part) => (part?.type === 'Property' && !part.computed ? nameOf(part.key) : []));
    const parts = items.map((part, index) => {
      if (!part) return whole;
      if (part.type === 'RestElement') return into(part, spread(context.at(part), whole, taken));
      if (part.type !== 'Property') return into(part, member(context.at(part), whole, String(index)));
      return into(part.value, subscript(context.at(part), whole, keyOf(part.key, part.computed, context)));
    });
    return effects(assign(whole, value), ...parts);
  }
  if (declares && target.type === 'Identifier') context.scope.declare(target.name);
  const place = read(target, context);
  return place.kind === 'name' || place.kind === 'member' ? assign(place, value) : effects(place, value);
}

function readFunction(
  node: {
    type: string;
    params: ParamPattern[];
    body: Node | null;
    returnType?: Node | null;
    typeParameters?: Node | null;
  },
  outer: ScriptContext,
): Lambda {
  const context = nested(outer);
  const result = context.scope.declare(RESULT);
  const body = [read(node.typeParameters, context)];
  const parameters = node.params
    .filter((param) => nameOf(param) !== 'this')
    .map((param) => {
      const target = context.scope.temporary();
      const isField = param.type === 'TSParameterProperty';
      const pattern = isField ? param.parameter : param;
      const bound = bind(pattern, target, context, true);
      const field = nameOf(pattern.type === 'AssignmentPattern' ? pattern.left : pattern);
      const self = context.scope.use('this');
      body.push(isField ? assign(member(context.at(param), self, field), bound) : bound);
      return { target, rest: param.type === 'RestElement' };
    });
  const allArguments = node.type === 'ArrowFunctionExpression' ? undefined : context.scope.declare('arguments');
  const code = read(node.body, context);
  body.push(node.body?.type === 'BlockStatement' ? code : assign(result, code));
  if (!node.returnType) return { kind: 'lambda', parameters, allArguments, body, result };
  const declared = context.scope.temporary();
  body.push(assign(declared, annotated(result, node.returnType, context)));
  return { kind: 'lambda', parameters, allArguments, body, result: declared };
}

function readClass(node: Class, outer: ScriptContext): Expression {
  const context = nested(outer);
  const at = context.at(node);
  const [self, base] = [context.scope.declare('this'), context.scope.declare('super')];
  const entries = node.body.body.map((element): LiteralEntry => {
    return 'key' in element ? readEntry(element, context) : { at, key: '', value: read(element, context) };
  });
  const decorators = [node, ...node.body.body].flatMap((part) => ('decorators' in part ? part.decorators : []));
  const definition = after(
    effects(...[node.typeParameters, ...decorators].map((part) => read(part, context))),
    assign(self, { ...literal(at, entries, 'class'), self }),
  );
  if (!node.superClass) return definition;
  if (!entries.some(({ key }) => key === CONSTRUCTOR)) entries.push({ at, key: CONSTRUCTOR, value: base });
  entries.push({ at, key: SPREAD, value: { kind: 'instance', type: base } });
  return after(assign(base, read(node.superClass, outer)), definition);
}
