// Finds the lines that touch the SDK, without running the program. This is a flow-insensitive, context-insensitive
// points-to analysis: each variable and property has one set of the values that it may hold, whatever the order of the
// statements and whichever call is running. Every expression is evaluated again and again, until no set grows.
//
// This file evaluates expressions. `values.ts` says what a value is, and `heap.ts` holds the sets. `calls.ts` passes
// arguments to the program's own functions, `library.ts` models those of Pulumi and the languages, and `module-graph.ts`
// follows imports. When a value of the SDK is read, called or given to unknown code, `sdk-use.ts` takes over: it learns
// what the name means from `sdk-index.ts`, walks the arguments with `inputs.ts`, asks `tracked-sites.ts` which findings
// that touches, and gives the line to `recorder.ts`. Only what the last pass records is kept.
import { remember } from '../../support/collections.js';
import {
  type Call,
  type Expression,
  type Lambda,
  type Literal,
  type Module,
  type Name,
  type Place,
  SPREAD,
  TOO_DEEP,
} from '../program/expression.js';
import type { Program } from '../program/program.js';
import { callMethod, invoke } from './calls.js';
import { Heap } from './heap.js';
import { ModuleGraph } from './module-graph.js';
import type { SdkUse } from './sdk-use.js';
import { settingsOf } from './settings.js';
import { declarationFor } from './tokens.js';
import { Transformations } from './transformations.js';
import {
  type AbstractObject,
  ANYTHING,
  assured,
  FOREIGN,
  flatten,
  gather,
  isLiteral,
  NOTHING,
  type SdkObject,
  SET_FOREIGN,
  SET_UNKNOWN,
  someScalar,
  UNKNOWN,
  union,
  type Value,
  type Values,
} from './values.js';

/** Fills the recorder. Returns the lines that import the SDK, the gaps, and which files imports link. */
export function followProgram(program: Program, use: SdkUse) {
  const { sdk, recorder } = use;
  const modules: ModuleGraph = new ModuleGraph(program, sdk, (name) => heap.variable(name));
  const heap: Heap = new Heap(use, modules);
  const transformations = new Transformations(heap);
  const starImports = new Map(program.modules.map((module) => [module.file, module.starImports]));
  const constants = new Map<unknown, Values>();
  /** Functions that are written as an argument wait for their call, which knows what they receive. */
  const waiting = new Set<Expression>();
  const tooDeep = new Set<string>();

  function evaluate(expression: Expression): Values {
    switch (expression.kind) {
      case 'constant':
        return constant(expression);
      case 'unknown':
        expression.parts.forEach(evaluate);
        return ANYTHING;
      case 'scalar':
        expression.parts.forEach(evaluate);
        return someScalar(expression.type);
      case 'assured':
        return assured(evaluate(expression.value), expression.assurance);
      case 'token':
        return use.mention(modules.loadToken(expression), expression.at);
      case 'either':
        return gather(expression.options, evaluate);
      case 'sequence':
        evaluate(expression.first);
        return evaluate(expression.value);
      case 'name':
        return use.mention(heap.variable(expression) ?? undeclared(expression), expression.at);
      case 'import':
        return use.mention(
          modules.load(evaluate(expression.specifier), expression.at, expression.typesOnly),
          expression.at,
        );
      case 'member':
        if (expression.index) evaluate(expression.index);
        return use.mention(heap.member(evaluate(expression.object), expression.key, expression.at), expression.at);
      case 'literal':
        return [build(expression)];
      case 'lambda':
        if (!waiting.has(expression)) {
          heap.callFromAnywhere(expression);
          expression.body.forEach(evaluate);
        }
        return [expression];
      case 'call':
        return use.mention(call(expression), expression.at);
      case 'assign': {
        const { target } = expression;
        const values = evaluate(expression.value);
        if (target.kind === 'member' && target.index) evaluate(target.index);
        if (target.kind === 'member') heap.store(evaluate(target.object), target, target, values);
        else heap.assign(target, values);
        return values;
      }
      default:
        return evaluateType(expression);
    }
  }

  function evaluateType(expression: Extract<Expression, { kind: 'instance' | 'returned' | 'annotated' }>): Values {
    if (expression.kind === 'instance') {
      return gather(evaluate(expression.type), (type) => use.instanceOf(type, expression.partial));
    }
    if (expression.kind === 'returned') {
      return gather(evaluate(expression.callee), (callee) =>
        callee.kind === 'lambda' ? evaluate(callee.result) : use.instanceOf(callee),
      );
    }
    const values = evaluate(expression.value);
    const declared = evaluate(expression.declared);
    if (declared.length === 0) return values;
    if (recorder.isRecording) expect(values, declared, expression.at, new Set());
    const possible =
      values.some(isResult) && namesOnlySdkTypes(expression.declared)
        ? values.filter((value) => mayBe(value, declared))
        : values;
    // An annotation settles what a value from another package is, so that it no longer makes a use less than certain.
    return union(
      gather(possible, (value) => [value === FOREIGN ? UNKNOWN : value === SET_FOREIGN ? SET_UNKNOWN : value]),
      declared,
    );
  }

  /** False for `Box | Any`, and for a base class such as `pulumi.Resource`. */
  function namesOnlySdkTypes(type: Expression): boolean {
    if (type.kind === 'either') return type.options.every(namesOnlySdkTypes);
    if (type.kind === 'sequence') return type.value.kind !== 'either' && namesOnlySdkTypes(type.value);
    // Python's `None`.
    if (type.kind === 'instance' && type.type.kind === 'constant') return true;
    const values = evaluate(type);
    return values.length > 0 && values.every(({ kind }) => kind === 'sdk-object');
  }

  function constant(value: Extract<Value, { kind: 'constant' }>): Values {
    return remember(constants, value.value, () => [value]);
  }

  function call(expression: Call): Values {
    const { callee, args } = expression;
    const isMethod = callee.kind === 'member' && callee.key !== null;
    const subject = evaluate(isMethod ? callee.object : callee);
    const callbacks = args.entries.filter(({ value }) => value.kind === 'lambda');
    for (const { value } of callbacks) waiting.add(value);
    const context = { heap, transformations, call: expression, args: build(args), resume };
    const result = isMethod ? callMethod(subject, callee.key ?? '', callee.at, context) : invoke(subject, context);
    for (const { value } of callbacks) if (value.kind === 'lambda') resume(value);
    return result;
  }

  function resume(callback: Lambda): void {
    if (waiting.delete(callback)) callback.body.forEach(evaluate);
  }

  /** A global, or a name that `from … import *` brought. */
  function undeclared({ name, at }: Name): Values {
    const star = at && starImports.get(at.file);
    return union([modules.foreign(name)], star ? heap.member(heap.variable(star) ?? NOTHING, name, at) : NOTHING);
  }

  function build(literal: Literal): AbstractObject {
    const object = heap.build(literal, evaluate);
    transformations.findIn(object);
    if (literal.self) inherit(object, literal.self);
    return object;
  }

  /** The methods of a base class also run on the instances of its subclasses. */
  function inherit(subclass: AbstractObject, self: Name): void {
    for (const base of gather(subclass.slots, ({ key, values }) => (key === SPREAD ? values : NOTHING))) {
      if (base.kind === 'object' && base.self) heap.assign(base.self, evaluate(self));
    }
  }

  /** Checks values against the SDK types that are anywhere in their declared type. */
  function expect(values: Values, declared: Values, at: Place, outer: Set<Value>): void {
    const literals = values.filter(isLiteral);
    for (const type of literals.length > 0 ? declared : []) {
      if (type.kind === 'sdk-object') {
        use.expect({ at, key: null, values: literals, inline: false, added: false }, type);
      } else if (type.kind === 'object' && type.role === 'shape' && !outer.has(type)) {
        for (const slot of literals.flatMap((literal) => flatten(literal))) {
          const inner = slot.key === SPREAD ? NOTHING : heap.member([type], slot.key, slot.at);
          expect(slot.values, inner, slot.at, new Set([...outer, type]));
        }
      }
    }
  }

  function pass(files: readonly Module[]): void {
    for (const { file, body } of files) {
      try {
        body.forEach(evaluate);
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        tooDeep.add(file);
      }
    }
  }

  // Only the first pass reads all files: most of a repository has nothing to do with the package.
  pass(program.modules);
  // It is not known beforehand which pass will be the last, so each one records afresh.
  for (let settled = -1; settled !== heap.version; ) {
    settled = heap.version;
    recorder.restart();
    pass(modules.connected());
  }
  for (const settings of program.settings) use.checkSettings(build(settingsOf(sdk.provider, settings)));
  // Other packages create resources too, which a transformation picks by their tokens.
  transformations.check(() => [
    ...use.created,
    ...[...constants.keys()].flatMap((text) => declarationFor({ token: String(text), names: 'resource' }, sdk) ?? []),
  ]);
  recorder.finish();
  const gaps = [...[...tooDeep].map((file) => ({ file, reason: TOO_DEEP })), ...modules.gaps()];
  return { imports: [...modules.sdkImports.values()], gaps, linkedTo: (file: string) => modules.linkedTo(file) };
}

/** A resource, or what a function or a property gives. */
function isResult(value: Value): value is SdkObject {
  return value.kind === 'sdk-object' && value.side === 'output';
}

/** One nested type may well be given for another of the same shape. */
function mayBe(value: Value, declared: Values): boolean {
  if (!isResult(value)) return true;
  const { declaration } = value;
  return declared.some(
    (type) =>
      type.kind === 'sdk-object' &&
      (type.declaration === declaration || (type.declaration.kind === 'type' && declaration.kind === 'type')),
  );
}
