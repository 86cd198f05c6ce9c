// Follows values through a whole program, without running it: every expression is evaluated to the set of things that
// it may stand for, again and again until no set grows. One more pass then notes what touches the SDK.
import { remember } from '../../compare/api/sdk.js';
import {
  type Call,
  type Expression,
  type Lambda,
  type Literal,
  type Module,
  type Name,
  type Place,
  SPREAD,
  STAR,
} from '../program/expression.js';
import { callMethod, invoke } from './calls.js';
import { Heap } from './heap.js';
import type { Ledger } from './ledger.js';
import { Modules } from './modules.js';
import type { SdkIndex } from './sdk-index.js';
import { SdkUse } from './sdk-use.js';
import {
  type Bag,
  FOREIGN,
  flatten,
  gather,
  isLiteral,
  NOTHING,
  only,
  SCALAR,
  UNKNOWN,
  union,
  type Value,
  type Values,
} from './values.js';

const SOME_VALUE = only(UNKNOWN);
const SOME_SCALAR = only(SCALAR);

/** Fills the ledger, and returns the lines that import the SDK. */
export function followProgram(modules: Module[], settings: Literal[], sdk: SdkIndex, ledger: Ledger): Place[] {
  const use = new SdkUse(sdk, ledger);
  const project: Modules = new Modules(modules, sdk.isPython ? 'pypi' : 'npm', (name) => heap.variable(name));
  const heap: Heap = new Heap(use, project);
  const constants = new Map<unknown, Values>();
  const imports = new Map<string, Place>();
  /** Functions that are written as an argument wait for their call, which knows what they receive. */
  const waiting = new Set<Lambda>();

  function evaluate(expression: Expression): Values {
    switch (expression.kind) {
      case 'constant':
        return remember(constants, expression.value, () => only(expression));
      case 'unknown':
      case 'scalar':
        for (const part of expression.parts) evaluate(part);
        return expression.kind === 'scalar' ? SOME_SCALAR : SOME_VALUE;
      case 'either':
        return gather(expression.options, evaluate);
      case 'sequence':
        evaluate(expression.first);
        return evaluate(expression.value);
      case 'name':
        return use.mention(heap.variable(expression) ?? undeclared(expression), expression.at);
      case 'import':
        return use.mention(load(expression.specifier, expression.at), expression.at);
      case 'member':
        if (expression.index) evaluate(expression.index);
        return use.mention(heap.member(evaluate(expression.object), expression.key, expression.at), expression.at);
      case 'literal':
        return only(build(expression));
      case 'lambda':
        if (!waiting.has(expression)) {
          for (const { target } of expression.parameters) heap.assign(target, SOME_VALUE);
          for (const statement of expression.body) evaluate(statement);
        }
        return only(expression);
      case 'call':
        return use.mention(call(expression), expression.at);
      case 'assign': {
        const { target } = expression;
        const values = evaluate(expression.value);
        if (target.kind === 'member' && target.index) evaluate(target.index);
        if (target.kind === 'member') heap.store(evaluate(target.object), target, target, values);
        else if (heap.variable(target)) heap.assign(target, values);
        else if (target.at) heap.handOver(values, target.at);
        return values;
      }
      case 'instance':
        return gather(evaluate(expression.type), (type) => use.instanceOf(type, expression.partial));
      case 'returned':
        return gather(evaluate(expression.callee), (callee) =>
          callee.kind === 'lambda' ? evaluate(callee.result) : use.instanceOf(callee),
        );
      case 'annotated': {
        const [values, declared] = [evaluate(expression.value), evaluate(expression.declared)];
        if (ledger.isOpen) expect(values, declared, expression.at, new Set());
        return union(
          [...values].map((value) => (value === FOREIGN && declared.size > 0 ? UNKNOWN : value)),
          declared,
        );
      }
    }
  }

  function call(expression: Call): Values {
    const { callee } = expression;
    const isMethod = callee.kind === 'member' && callee.key !== null;
    const subject = evaluate(isMethod ? callee.object : callee);
    const callbacks = expression.args.entries.map(({ value }) => value).filter((value) => value.kind === 'lambda');
    for (const callback of callbacks) waiting.add(callback);
    const site = { heap, call: expression, args: build(expression.args), resume };
    const result = isMethod ? callMethod(subject, callee.key ?? '', callee.at, site) : invoke(subject, site);
    callbacks.forEach(resume);
    return result;
  }

  function resume(callback: Lambda): void {
    if (waiting.delete(callback)) for (const statement of callback.body) evaluate(statement);
  }

  function undeclared(name: Name): Values {
    const star = heap.variable({ ...name, name: STAR });
    return union([heap.foreign(name.name)], star && name.at ? heap.member(star, name.name, name.at) : []);
  }

  function load(specifier: string, at: Place): Values {
    const module = sdk.imported(specifier);
    if (module) {
      imports.set(`${at.line} ${at.file}`, at);
      return only(module);
    }
    return project.load(specifier, at.file) ?? only(heap.foreign(specifier.replace(/^@pulumi\/pulumi$/, 'pulumi')));
  }

  function build(literal: Literal): Bag {
    const bag = heap.bag(literal, literal.at, literal.role);
    for (const entry of literal.entries) {
      const { at, key, keywords, without, value } = entry;
      if (value.kind === 'constant' && bag.slots.has(entry)) continue;
      heap.fill(bag, entry, { at, key, keywords, without, inline: value.kind === 'literal' }, evaluate(value));
    }
    if (literal.self) inherit(bag, literal.self);
    return bag;
  }

  /** The methods of a base class also run on the instances of its subclasses. */
  function inherit(subclass: Bag, self: Name): void {
    subclass.self = self;
    for (const base of gather(subclass.slots.values(), ({ key, values }) => (key === SPREAD ? values : NOTHING))) {
      if (base.kind === 'bag' && base.self) heap.assign(base.self, evaluate(self));
    }
  }

  /** Checks values against the SDK types that are anywhere in their declared type. */
  function expect(values: Values, declared: Values, at: Place, outer: Set<Value>): void {
    const literals = [...values].filter(isLiteral);
    for (const type of literals.length > 0 ? declared : []) {
      if (type.kind === 'sdk-object') {
        use.expect({ at, key: null, values: new Set(literals), inline: false, added: false }, type);
      } else if (type.kind === 'bag' && type.role === 'shape' && !outer.has(type)) {
        for (const slot of literals.flatMap((literal) => flatten(literal))) {
          const inner = slot.key === SPREAD ? NOTHING : heap.member(only(type), slot.key, slot.at);
          expect(slot.values, inner, slot.at, new Set([...outer, type]));
        }
      }
    }
  }

  function pass(): void {
    // Only the first pass reads all files: most of a repository has nothing to do with the package.
    const users = [...imports.values()].map(({ file }) => file);
    for (const { body } of heap.version === 0 ? modules : project.connectedTo(users)) {
      for (const statement of body) evaluate(statement);
    }
  }

  for (let settled = -1; settled !== heap.version; ) {
    settled = heap.version;
    pass();
  }
  ledger.isOpen = true;
  pass();
  for (const literal of settings) use.checkSettings(build(literal));
  return [...imports.values()];
}
