// Python's statements, read into expressions.
import {
  after,
  assign,
  CONSTRUCTOR,
  type Expression,
  effects,
  either,
  getter,
  type LiteralEntry,
  literal,
  type Module,
  member,
  type Name,
  type Place,
  placesIn,
  SPREAD,
  setter,
} from './expression.js';
import {
  annotated,
  bind,
  type Context,
  childrenOf,
  nested,
  RESULT,
  read,
  readFunction,
  readSeries,
  split,
} from './python-expressions.js';
import { PythonScope } from './python-scope.js';
import { childNamed, childrenNamed, parsePython } from './python-syntax.js';
import type { SyntaxNode } from './python-tokens.js';

const STAR = '*';

export function readPython(file: string, source: string): Module {
  const { statements, error } = parsePython(source);
  const placeAt = placesIn(file, source);
  const names = new PythonScope();
  const context: Context = {
    names,
    at: ({ from }) => placeAt(from),
    text: ({ from, to }) => source.slice(from, to),
  };
  const exports = names.scope.temporary();
  const star = names.scope.declare(STAR);
  const body = statements.map((statement) => readStatement(statement, context));
  const at = { file, line: 1 };
  const entries = names.names().map((name): LiteralEntry => ({ at, key: name, value: names.read(name) }));
  body.push(assign(exports, either(literal(at, entries), star)));
  names.scope.bindNames();
  return {
    file,
    exports,
    starImports: star,
    body,
    problem: error === undefined ? undefined : `Does not parse at line ${placeAt(error).line}`,
  };
}

function readBlock(block: SyntaxNode | undefined, context: Context): Expression[] {
  return childrenOf(block).map((statement) => readStatement(statement, context));
}

function readStatement(node: SyntaxNode, context: Context): Expression {
  const { names, at, text } = context;
  const parts = childrenOf(node);
  const statement = (part: SyntaxNode) => readStatement(part, context);
  switch (node.name) {
    case 'Assignment': {
      const sides = split(parts, '=');
      const given = sides.length > 1 ? readSeries(sides.pop() ?? [], context) : either();
      const value = annotated(given, childNamed(node, 'Annotation'), context);
      const targets = sides.map((side) => side.filter(({ name }) => name !== 'Annotation'));
      return targets.reduce((assigned, target) => bind(target, assigned, context), value);
    }
    case 'Augmented': {
      const [target = [], value = []] = split(parts, 'Update');
      const old = readSeries(target, context);
      const args = literal(at(node), [{ at: at(node), key: '0', value: readSeries(value, context) }]);
      return { kind: 'call', at: at(node), callee: member(at(node), old, 'extend'), args };
    }
    case 'return':
      return assign(names.read(RESULT), readSeries(parts, context));
    case 'Import':
      return readImport(parts, context);
    case 'global':
    case 'nonlocal':
      for (const name of childrenNamed(node, 'Name')) names.borrowed.add(text(name));
      return effects();
    case 'Function':
    case 'Class':
      return readDefinition(node, context);
    case 'for': {
      const [targets = [], rest = []] = split(parts, 'in');
      const body = rest.findIndex(({ name }) => name === 'Body');
      const element = member(at(node), readSeries(rest.slice(0, body), context), null);
      return effects(bind(targets, element, context), ...names.block(() => rest.slice(body).map(statement), true));
    }
    case 'while':
      return effects(...names.block(() => parts.map(statement), true));
    case 'Body':
      return effects(...names.block(() => parts.map(statement), false));
    case 'Capture':
      return bind(parts, effects(), context);
    case 'Match':
      // What a pattern takes from the subject is not followed.
      return effects(handedOver(at(node), read(parts[0], context)), ...parts.slice(1).map(statement));
    case 'with':
    case 'try':
      return effects(
        ...parts.map((part, index) => {
          if (parts[index - 1]?.name === 'as') return bind([part], effects(), context);
          // Nor is what a context manager gives to its block.
          return node.name === 'with' && part.name !== 'Body'
            ? handedOver(at(part), read(part, context))
            : statement(part);
        }),
      );
    case 'if':
    case 'Statement':
      return effects(...parts.map(statement));
    default:
      return read(node, context);
  }
}

function handedOver(at: Place, value: Expression): Expression {
  return { kind: 'call', at, callee: effects(), args: literal(at, [{ at, key: '0', value }]) };
}

function readImport(parts: SyntaxNode[], { names, at, text }: Context): Expression {
  const dotted = (nodes: SyntaxNode[]) => nodes.map(text).join('');
  const keyword = parts.findIndex(({ name }) => name === 'import');
  const [start] = parts;
  if (!start) return effects();
  const load = (specifier: string): Expression => ({
    kind: 'import',
    at: at(start),
    specifier: { kind: 'constant', value: specifier },
  });
  const from = dotted(parts.slice(1, Math.max(keyword, 1)));
  return effects(
    ...split(parts.slice(keyword + 1), ',').map((item) => {
      const [path = [], alias] = split(item, 'as');
      const name = dotted(path);
      if (name === STAR) return assign(names.read(STAR), load(from));
      if (from) return names.write(dotted(alias ?? path), member(at(path[0] ?? start), load(from), name));
      if (alias) return names.write(dotted(alias), load(name));
      const top = name.replace(/\..*/, '');
      return after(load(name), names.write(top, load(top)));
    }),
  );
}

function readDefinition(node: SyntaxNode, context: Context): Expression {
  const name = childNamed(node, 'Name');
  const value =
    node.name === 'Class'
      ? readClass(node, context)
      : readFunction(node, context, (inner) => readBlock(childNamed(node, 'Body'), inner));
  return effects(...readHeader(node, context), bind(name ? [name] : [], value, context));
}

/** A definition's decorators, and the bounds of its type parameters, which are not followed. */
function readHeader(node: SyntaxNode, context: Context): Expression[] {
  const bounds = childrenOf(childNamed(node, 'TypeParameters')).filter((_, index, all) => all[index - 1]?.name === ':');
  return [
    ...childrenNamed(node, 'Decorator').map((decorator) => read(decorator, context)),
    ...bounds.map((bound) => handedOver(context.at(bound), read(bound, context))),
  ];
}

function readClass(node: SyntaxNode, outer: Context): Expression {
  const { text } = outer;
  const at = outer.at(node);
  // Methods do not see the names of the class's body.
  const ofMethods = nested(outer);
  const ofBody = nested(outer);
  const [self, base] = [ofMethods.names.scope.temporary(), ofMethods.names.scope.temporary()];
  const bases = split(childrenOf(childNamed(node, 'Bases')), ',').map((parts) => read(parts.at(-1), outer));
  const inherited: LiteralEntry[] = [
    { at, key: '__init__', value: base },
    { at, key: SPREAD, value: { kind: 'instance', type: base } },
  ];
  const parent = ofMethods.names.scope.temporary();
  const setUp = [
    assign(base, either(...bases)),
    assign(parent, literal(at, inherited, 'class')),
    assign(ofMethods.names.scope.declare('super'), { kind: 'lambda', parameters: [], body: [], result: parent }),
  ];

  const entries: LiteralEntry[] = [];
  for (const statement of childrenOf(childNamed(node, 'Body'))) {
    const name = childNamed(statement, 'Name');
    if (statement.name !== 'Function' || !name) {
      setUp.push(readStatement(statement, ofBody));
      continue;
    }
    setUp.push(...readHeader(statement, ofBody));
    const decorators = childrenNamed(statement, 'Decorator').map(text).join();
    const readBody = (inner: Context) => readBlock(childNamed(statement, 'Body'), inner);
    const callee = readFunction(statement, ofMethods, readBody, decorators.includes('staticmethod') ? undefined : self);
    let value: Expression = callee;
    if (/property\b/.test(decorators)) value = getter(at, callee);
    else if (/\.setter\b/.test(decorators)) value = setter(callee, member(outer.at(name), self, text(name)));
    entries.push({ at, key: text(name) === '__init__' ? CONSTRUCTOR : text(name), value });
  }
  for (const name of ofBody.names.names()) entries.push({ at, key: name, value: ofBody.names.read(name) });
  if (!entries.some(({ key }) => key === CONSTRUCTOR)) {
    entries.push({ at, key: CONSTRUCTOR, value: bases.length > 0 ? base : fieldSetter(node, self, ofMethods) });
  }
  return after(effects(...setUp), assign(self, { ...literal(at, [...entries, ...inherited.slice(1)], 'class'), self }));
}

/** The constructor that `@dataclass` writes. Other arguments are a subclass's fields, which are not followed. */
function fieldSetter(node: SyntaxNode, self: Name, { names: { scope }, at, text }: Context): Expression {
  const fields = childrenNamed(childNamed(node, 'Body'), 'Assignment')
    .flatMap((statement) => (childNamed(statement, 'Annotation') && statement.children[0]) ?? [])
    .map((field) => ({ target: scope.temporary(), keyword: text(field) }));
  const others = scope.temporary();
  const body = fields.map(({ target, keyword }) => assign(member(at(node), self, keyword), target));
  return {
    kind: 'lambda',
    parameters: [...fields, { target: others, rest: true }],
    body: [...body, handedOver(at(node), others)],
    result: scope.temporary(),
  };
}
