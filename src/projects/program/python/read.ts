// Python's statements, read into expressions.
import { parsePython } from '../../../syntax/python/parse.js';
import { dottedName, type PythonNode, type PythonStatement } from '../../../syntax/python/tree.js';
import {
  after,
  assign,
  CONSTRUCTOR,
  callWith,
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
  RESULT,
  SPREAD,
  setter,
} from '../expression.js';
import { assuranceOf, bind, read, readFunction, withAnnotation } from './expressions.js';
import { innerContext, type PythonContext, PythonScope } from './scope.js';

type Block = readonly PythonStatement[];
type ClassDef = PythonNode<'ClassDef'>;
type FunctionDef = PythonNode<'FunctionDef'>;

const STAR = '*';
/** Base classes whose constructor sets the fields that the class declares: `typing.NamedTuple`, pydantic's `BaseModel`. */
const RECORD_BASES = /\b(?:NamedTuple|BaseModel)$/;

export function readPythonModule(file: string, text: string): Module {
  const { body: statements, error } = parsePython(text);
  const placeAt = placesIn(file, text);
  const names = new PythonScope();
  const exports = names.scope.temporary();
  const starImports = names.scope.declare(STAR);
  const body = readStatements(statements, { names, at: ({ start }) => placeAt(start) });
  const at = { file, line: 1 };
  const entries = names.names().map((name): LiteralEntry => ({ at, key: name, value: names.read(name) }));
  body.push(assign(exports, either(literal(at, entries), starImports)));
  names.scope.bindNames();
  return { file, exports, starImports, body, problem: error && `Does not parse at line ${error.line}` };
}

function readStatements(statements: Block, context: PythonContext): Expression[] {
  return statements.map((statement) => readStatement(statement, context));
}

function readStatement(node: PythonStatement, context: PythonContext): Expression {
  const { names, at } = context;
  const branch = (block: Block) => effects(...names.branch(() => readStatements(block, context)));
  switch (node.type) {
    case 'Expr':
      return read(node.value, context);
    case 'Assign':
      return node.targets.reduce((value, target) => bind(target, value, context), read(node.value, context));
    case 'AnnAssign': {
      const value = node.value ? read(node.value, context) : either();
      return bind(node.target, withAnnotation(value, node.annotation, context), context);
    }
    case 'TypeAlias':
      return bind(node.target, read(node.value, context), context);
    case 'AugAssign':
      // Only `+=` on a list and `|=` on a dictionary move values, and both act like `extend`.
      return callWith(at(node), member(at(node), read(node.target, context), 'extend'), read(node.value, context));
    case 'Return':
      return assign(names.read(RESULT), read(node.value, context));
    case 'Import':
    case 'ImportFrom':
      return effects(...node.names.map((alias) => readImport(node, alias, context)));
    case 'Global':
    case 'Nonlocal':
      for (const name of node.names) names.borrowed.add(name);
      return effects();
    case 'FunctionDef': {
      const value = readFunction(node, context, (inner) => readStatements(node.body, inner));
      return effects(...readHeader(node, context), names.write(node.name, value));
    }
    case 'ClassDef': {
      const value = readClass(node, context);
      return effects(...readHeader(node, context), names.write(node.name, value));
    }
    case 'If':
      return effects(read(node.test, context), branch(node.body), branch(node.orelse));
    case 'While':
      return effects(...names.loop(() => [read(node.test, context), branch(node.body), branch(node.orelse)]));
    case 'For': {
      const element = member(at(node), read(node.iter, context), null);
      return effects(
        bind(node.target, element, context),
        ...names.loop(() => [branch(node.body), branch(node.orelse)]),
      );
    }
    case 'With': {
      // What a context manager gives to its block is not followed.
      const items = node.items.map(({ value, target }) =>
        effects(handedOver(at(value), read(value, context)), bind(target, effects(), context)),
      );
      return effects(...items, branch(node.body));
    }
    case 'Try': {
      const handle = ({ exception, target, body }: PythonNode<'ExceptHandler'>) =>
        effects(read(exception, context), bind(target, effects(), context), branch(body));
      return effects(branch(node.body), ...node.handlers.map(handle), branch(node.orelse), branch(node.finalbody));
    }
    case 'Match': {
      // What a pattern takes from the subject is not followed.
      const readCase = ({ values, captures, guard, body }: PythonNode<'MatchCase'>) =>
        effects(
          ...values.map((value) => read(value, context)),
          ...captures.map((capture) => bind(capture, effects(), context)),
          read(guard, context),
          branch(body),
        );
      return effects(handedOver(at(node), read(node.subject, context)), ...node.cases.map(readCase));
    }
    default:
      return effects(...node.values.map((value) => read(value, context)));
  }
}

/** Gives the value to an unknown function, so that the line counts as a possible use of all that it holds. */
function handedOver(at: Place, value: Expression): Expression {
  return callWith(at, effects(), value);
}

function readImport(
  statement: PythonNode<'Import' | 'ImportFrom'>,
  alias: PythonNode<'Alias'>,
  { names, at }: PythonContext,
): Expression {
  const { name, asname } = alias;
  const load = (specifier: string): Expression => ({
    kind: 'import',
    at: at(statement),
    specifier: { kind: 'constant', value: specifier },
  });
  if (statement.type === 'ImportFrom') {
    const module = load(statement.module);
    return name === STAR
      ? assign(names.read(STAR), module)
      : names.write(asname ?? name, member(at(alias), module, name));
  }
  if (asname) return names.write(asname, load(name));
  // `import a.b` loads `a.b`, and declares `a`.
  const [top = name] = name.split('.');
  return after(load(name), names.write(top, load(top)));
}

/** A definition's decorators, and the bounds of its type parameters, which are not followed. */
function readHeader({ decorators, typeParameters }: ClassDef | FunctionDef, context: PythonContext): Expression[] {
  const bounds = typeParameters.flatMap(({ annotation }) => annotation ?? []);
  return [
    ...decorators.map((decorator) => read(decorator, context)),
    ...bounds.map((bound) => handedOver(context.at(bound), read(bound, context))),
  ];
}

function readClass(node: ClassDef, outer: PythonContext): Expression {
  const at = outer.at(node.decorators[0] ?? node);
  // Methods do not see the names of the class's body.
  const ofMethods = innerContext(outer);
  const ofBody = innerContext(outer);
  const { scope } = ofMethods.names;
  const [self, base, parent] = [scope.temporary(), scope.temporary(), scope.temporary()];
  const bases = [...node.bases, ...node.keywords.map(({ value }) => value)].map((written) => read(written, outer));
  const inherited: LiteralEntry = { at, key: SPREAD, value: { kind: 'instance', type: base } };
  // `super()` returns `parent`, which has the members of the bases and runs their constructors as `__init__`.
  const setUp = [
    assign(base, either(...bases)),
    assign(parent, literal(at, [{ at, key: '__init__', value: base }, inherited], 'class')),
    assign(scope.declare('super'), { kind: 'lambda', parameters: [], body: [], result: parent }),
  ];

  const entries: LiteralEntry[] = [];
  for (const statement of node.body) {
    if (statement.type === 'FunctionDef') {
      setUp.push(...readHeader(statement, ofBody));
      entries.push(readMethod(statement, self, at, ofMethods));
    } else {
      setUp.push(readStatement(statement, ofBody));
    }
  }
  const assurances = new Map(
    node.body.flatMap((field) =>
      field.type === 'AnnAssign' && !field.value ? [[dottedName(field.target), assuranceOf(field.annotation)]] : [],
    ),
  );
  for (const key of ofBody.names.names())
    entries.push({ at, key, value: ofBody.names.read(key), assures: assurances.get(key) });
  if (!entries.some(({ key }) => key === CONSTRUCTOR)) {
    const isRecord =
      node.keywords.length === 0 && node.bases.every((written) => RECORD_BASES.test(dottedName(written) ?? ''));
    entries.push({ at, key: CONSTRUCTOR, value: isRecord ? fieldSetter(node, self, at, ofMethods) : base });
  }
  return after(effects(...setUp), assign(self, { ...literal(at, [...entries, inherited], 'class'), self }));
}

function readMethod(node: FunctionDef, self: Name, at: Place, context: PythonContext): LiteralEntry {
  const isDecorated = (ending: string) => node.decorators.some((decorator) => dottedName(decorator)?.endsWith(ending));
  const receiver = isDecorated('staticmethod') ? undefined : self;
  const method = readFunction(node, context, (inner) => readStatements(node.body, inner), receiver);
  const key = node.name === '__init__' ? CONSTRUCTOR : node.name;
  if (isDecorated('property')) return { at, key, value: getter(at, method) };
  if (isDecorated('.setter')) return { at, key, value: setter(method, member(context.at(node), self, key)) };
  return { at, key, value: method };
}

/** The constructor that `@dataclass` writes. Other arguments are a subclass's fields, which are not followed. */
function fieldSetter({ body }: ClassDef, self: Name, at: Place, { names: { scope } }: PythonContext): Expression {
  const fields = body
    .flatMap((statement) => (statement.type === 'AnnAssign' && dottedName(statement.target)) || [])
    .map((keyword) => ({ target: scope.temporary(), keyword }));
  const others = scope.temporary();
  return {
    kind: 'lambda',
    parameters: [...fields, { target: others, rest: true }],
    body: [...fields.map(({ target, keyword }) => assign(member(at, self, keyword), target)), handedOver(at, others)],
    result: scope.temporary(),
  };
}
