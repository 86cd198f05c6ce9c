// A user's program, reduced to how values move through it. TypeScript, Python and stack files are all read into this.

import { type LineFinder, lineFinder } from '../../support/text.js';
import type { Bag, Values } from '../usage/values.js';

export interface Place {
  readonly file: string;
  readonly line: number;
}

/** Few places are ever reported, so a line is found only when it is asked for. */
class Offset implements Place {
  constructor(
    private readonly source: { file: string; lineAt: LineFinder },
    private readonly offset: number,
  ) {}

  get file(): string {
    return this.source.file;
  }

  get line(): number {
    return this.source.lineAt(this.offset);
  }
}

export function placesIn(file: string, text: string): (offset: number) => Place {
  const source = { file, lineAt: lineFinder(text) };
  return (offset) => new Offset(source, offset);
}

export type Expression =
  | { kind: 'constant'; value: string | number | boolean | null }
  /** Evaluates its parts for what they touch. A `scalar` is some string, number or boolean. */
  | { kind: 'unknown' | 'scalar'; parts: Expression[] }
  | { kind: 'either'; options: Expression[] }
  | { kind: 'sequence'; first: Expression; value: Expression }
  | { kind: 'import'; at: Place; specifier: Expression; typesOnly?: boolean }
  | Name
  | Member
  | Literal
  | Lambda
  | Call
  | { kind: 'assign'; target: Name | Member; value: Expression }
  /** A value of the type. With `partial`, required properties may be missing. */
  | { kind: 'instance'; type: Expression; partial?: boolean }
  /** What a function returns, without calling it. */
  | { kind: 'returned'; callee: Expression }
  /** A value that the program declares to be like `declared`. */
  | { kind: 'annotated'; at: Place; value: Expression; declared: Expression };

/** Has no place where the reader made it up. */
export interface Name {
  kind: 'name';
  at: Place | undefined;
  scope: Scope;
  name: string;
  /** Once it is known. */
  variable: Variable | undefined;
}

/** A null key is computed, or stands for any element. */
export interface Member {
  kind: 'member';
  at: Place;
  object: Expression;
  key: string | null;
  index?: Expression;
}

/** An object, a list or a call's arguments; a class together with its instances; or the shape that a type describes. */
export interface Literal {
  kind: 'literal';
  at: Place;
  role: 'data' | 'class' | 'shape';
  entries: Entry[];
  /** What its methods call `this` or `self`. */
  self?: Name;
  /** What it creates, once the program is being followed. */
  bag: Bag | undefined;
}

export const SPREAD = Symbol('spread');

/** Positions are keys too: `0`, `1`. */
export interface Entry {
  at: Place;
  key: string | null | typeof SPREAD;
  value: Expression;
  /** Set on a spread that brings no positions: Python's `**`. */
  keywords?: boolean;
  /** The keys that a spread leaves behind: `a` in `const { a, ...rest } = value`. */
  without?: string[];
}

export interface Lambda {
  kind: 'lambda';
  /** A `rest` parameter receives the arguments that no other takes. */
  parameters: { target: Name; keyword?: string; rest?: boolean }[];
  /** JavaScript's `arguments`. */
  allArguments?: Name;
  body: Expression[];
  result: Name;
}

export interface Call {
  kind: 'call';
  at: Place;
  callee: Expression;
  args: Literal;
}

export interface Module {
  file: string;
  body: Expression[];
  exports: Name;
  /** Set where only a part of the file, or none of it, could be read. */
  problem?: string;
}

export const TOO_DEEP = 'Is nested too deeply to read';

/** A class's entry for what calling it runs. */
export const CONSTRUCTOR = 'constructor';
/** The variable that holds what `from … import *` brought. */
export const STAR = '*';

const EMPTY: Values = [];

export interface Variable {
  /** Grows as the program is followed. */
  values: Values;
}

/** Names are looked up only when the whole file has been read, so a use may come before its declaration. */
export class Scope {
  readonly #variables = new Map<string, Variable>();

  constructor(readonly parent?: Scope) {}

  use(name: string, at?: Place, variable?: Variable): Name {
    return { kind: 'name', at, scope: this, name, variable };
  }

  declare(name: string): Name {
    const variable = this.#variables.get(name) ?? { values: EMPTY };
    this.#variables.set(name, variable);
    return this.use(name, undefined, variable);
  }

  temporary(): Name {
    return this.use('', undefined, { values: EMPTY });
  }

  lookUp(name: string): Variable | undefined {
    return this.#variables.get(name) ?? this.parent?.lookUp(name);
  }
}

/** Undefined for a name that the program does not declare. */
export function variableOf(name: Name): Variable | undefined {
  name.variable ??= name.scope.lookUp(name.name);
  return name.variable;
}

export const assign = (target: Name | Member, value: Expression): Expression => ({ kind: 'assign', target, value });
export const either = (...options: Expression[]): Expression => ({ kind: 'either', options });
export const after = (first: Expression, value: Expression): Expression => ({ kind: 'sequence', first, value });
export const effects = (...parts: Expression[]): Expression => ({ kind: 'unknown', parts });

export function member(at: Place, object: Expression, key: string | null): Member {
  return { kind: 'member', at, object, key };
}

/** `object[index]`. */
export function subscript(at: Place, object: Expression, index: Expression): Member {
  return index.kind === 'constant' ? member(at, object, String(index.value)) : { ...member(at, object, null), index };
}

export function literal(at: Place, entries: Entry[], role: Literal['role'] = 'data'): Literal {
  return { kind: 'literal', at, role, entries, bag: undefined };
}

export function getter(at: Place, method: Expression): Expression {
  return { kind: 'call', at, callee: method, args: literal(at, []) };
}

/** A setter is called with whatever its property is given. */
export function setter(method: Expression, property: Member): Expression {
  const { at } = property;
  return { kind: 'call', at, callee: method, args: literal(at, [{ at, key: '0', value: property }]) };
}

/** A list or a map of which only the elements are known. */
export function collection(at: Place, element: Expression, role: Literal['role']): Literal {
  return literal(at, [{ at, key: null, value: element }], role);
}

/** A copy of an object, or of a list whose elements may now be at any position. */
export function spread(at: Place, value: Expression, without?: string[]): Literal {
  return literal(at, [{ at, key: SPREAD, value, without }]);
}

/** Numbers the entries that have no key. After a spread, positions are unknown. */
export function numbered(entries: (Omit<Entry, 'key'> & Partial<Entry>)[]): Entry[] {
  const firstSpread = entries.findIndex(({ key }) => key === SPREAD);
  return entries.map(({ at, key, value, keywords }, index) => {
    const position = firstSpread >= 0 && index > firstSpread ? null : String(index);
    return { at, key: key === undefined ? position : key, value, keywords };
  });
}
