// Python's statements, read into expressions.
import {
  after,
  assign,
  CONSTRUCTOR,
  type Entry,
  type Expression,
  effects,
  either,
  getter,
  literal,
  type Module,
  member,
  type Name,
  type Place,
  placesIn,
  SPREAD,
  STAR,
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
import { childNamed, childrenNamed, parsePython, type SyntaxNode } from './python-syntax.js';

export function readPython(file: string, text: string): Module {
  const { source, tree, error } = parsePython(text);
  const placeAt = placesIn(file, source);
  const names = new PythonScope();
  const context: Context = {
    names,
    at: ({ from }) => placeAt(from),
    text: ({ from, to }) => source.slice(from, to),
  };
  const exports = names.scope.temporary();
  const star = names.scope.declare(STAR);
  const body = readBlock(tree, context);
  const at = { file, line: 1 };
  const entries = names.names().map((name): Entry => ({ at, key: name, value: names.read(name) }));
  body.push(assign(exports, either(literal(at, entries), star)));
  return {
    file,
    exports,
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
    case 'AssignStatement': {
      const sides = split(parts, 'AssignOp');
      const given = sides.length > 1 ? readSeries(sides.pop() ?? [], context) : either();
      const value = annotated(given, childNamed(node, 'TypeDef'), context);
      const targets = sides.map((side) => side.filter(({ name }) => name !== 'TypeDef'));
      return targets.reduce((assigned, target) => bind(target, assigned, context), value);
    }
    case 'UpdateStatement': {
      const [target = [], value = []] = split(parts, 'UpdateOp');
      const old = readSeries(target, context);
      const args = literal(at(node), [{ at: at(node), key: '0', value: readSeries(value, context) }]);
      return { kind: 'call', at: at(node), callee: member(at(node), old, 'extend'), args };
    }
    case 'ReturnStatement':
      return assign(names.read(RESULT), readSeries(parts.slice(1), context));
    case 'ImportStatement':
      return readImport(parts, context);
    case 'ScopeStatement':
      for (const name of childrenNamed(node, 'VariableName')) names.borrowed.add(text(name));
      return effects();
    case 'FunctionDefinition':
    case 'ClassDefinition':
      return readDefinition(node, context);
    case 'ForStatement': {
      const [targets = [], rest = []] = split(parts.slice(1), 'in');
      const body = rest.findIndex(({ name }) => name === 'Body');
      const element = member(at(node), readSeries(rest.slice(0, body), context), null);
      return effects(bind(targets, element, context), ...names.block(() => rest.slice(body).map(statement), true));
    }
    case 'WhileStatement':
      return effects(...names.block(() => parts.map(statement), true));
    case 'Body':
      return effects(...names.block(() => parts.map(statement), false));
    case 'CapturePattern':
      return bind(parts, effects(), context);
    case 'MatchStatement':
      // What a pattern takes from the subject is not followed.
      return effects(handedOver(at(node), read(parts[1], context)), ...parts.slice(2).map(statement));
  }
  if (parts.length === 0 || !/(?<!Yield)Statement$|Group$|^Match|Pattern/.test(node.name)) return read(node, context);
  return effects(
    ...parts.map((part, index) => {
      if (parts[index - 1]?.name === 'as') return bind([part], effects(), context);
      // Nor is what a context manager gives to its block.
      return node.name === 'WithStatement' && part.name !== 'Body'
        ? handedOver(at(part), read(part, context))
        : statement(part);
    }),
  );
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
  const name = childNamed(node, 'VariableName');
  const value =
    node.name === 'ClassDefinition'
      ? readClass(node, context)
      : readFunction(node, context, (inner) => readBlock(childNamed(node, 'Body'), inner));
  return bind(name ? [name] : [], value, context);
}

function readClass(node: SyntaxNode, outer: Context): Expression {
  const { text } = outer;
  const at = outer.at(node);
  // Methods do not see the names of the class's body.
  const ofMethods = nested(outer);
  const ofBody = nested(outer);
  const [self, base] = [ofMethods.names.scope.temporary(), ofMethods.names.scope.temporary()];
  const bases = split(childrenOf(childNamed(node, 'ArgList')), ',').map((parts) => read(parts.at(-1), outer));
  const inherited: Entry[] = [
    { at, key: '__init__', value: base },
    { at, key: SPREAD, value: { kind: 'instance', type: base } },
  ];
  const parent = ofMethods.names.scope.temporary();
  const setUp = [
    assign(base, either(...bases)),
    assign(parent, literal(at, inherited, 'class')),
    assign(ofMethods.names.scope.declare('super'), { kind: 'lambda', parameters: [], body: [], result: parent }),
  ];

  const entries: Entry[] = [];
  for (const statement of childrenOf(childNamed(node, 'Body'))) {
    const method = statement.name === 'FunctionDefinition' ? statement : childNamed(statement, 'FunctionDefinition');
    const name = childNamed(method, 'VariableName');
    if (!method || !name) {
      setUp.push(readStatement(statement, ofBody));
      continue;
    }
    setUp.push(...childrenNamed(statement, 'Decorator').map((decorator) => read(decorator, ofBody)));
    const decorators = childrenNamed(statement, 'Decorator').map(text).join();
    const readBody = (inner: Context) => readBlock(childNamed(method, 'Body'), inner);
    const callee = readFunction(method, ofMethods, readBody, decorators.includes('staticmethod') ? undefined : self);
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
  const fields = childrenNamed(childNamed(node, 'Body'), 'AssignStatement')
    .flatMap((statement) => (childNamed(statement, 'TypeDef') && statement.children[0]) ?? [])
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
