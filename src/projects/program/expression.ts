// A user's program, reduced to how values move through it. TypeScript, Python and YAML are all read into this.
// The tree is immutable: what an analysis learns about a node, it keeps in maps of its own.

import { type LineFinder, lineFinder } from '../../support/text.js';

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

export type Expression = Readonly<
  | { kind: 'constant'; value: string | number | boolean | null }
  /** A value that is not followed, though its parts are. */
  | { kind: 'unknown'; parts: readonly Expression[] }
  /** The same for some string, number or boolean. */
  | { kind: 'scalar'; parts: readonly Expression[]; type?: ScalarType }
  /** A value that the program makes sure, or declares, is not missing: `a!`, the `a` of `a ?? b`, `a: string`. */
  | { kind: 'assured'; value: Expression; assurance: Assurance }
  | { kind: 'either'; options: readonly Expression[] }
  | { kind: 'sequence'; first: Expression; value: Expression }
  | { kind: 'import'; at: Place; specifier: Expression; typesOnly?: boolean }
  | Token
  | Name
  | MemberAccess
  | Literal
  | Lambda
  | Call
  | { kind: 'assign'; target: Name | MemberAccess; value: Expression }
  /** A value of the type. With `partial`, required properties may be missing. */
  | { kind: 'instance'; type: Expression; partial?: boolean }
  /** What a function returns, without calling it. */
  | { kind: 'returned'; callee: Expression }
  /** A value that the program declares to be like `declared`. */
  | { kind: 'annotated'; at: Place; value: Expression; declared: Expression }
>;

export type ScalarType = 'string' | 'number' | 'boolean';

/** What is known of a value that is never missing: that it is such a scalar, or only that it is there. */
export type Assurance = ScalarType | 'present';

/** A resource or a function as a YAML program names it: `aws:s3:Bucket`. */
export interface Token {
  readonly kind: 'token';
  readonly at: Place;
  readonly token: string;
  readonly names: 'resource' | 'function';
}

/** What several uses of a name have in common. Variables are compared by identity. */
export interface Variable {
  readonly name: string;
}

export interface Name {
  readonly kind: 'name';
  /** Undefined for a use that the reader made up, which no line spells out. */
  readonly at: Place | undefined;
  readonly name: string;
  /** Undefined for a name that the file does not declare. */
  readonly variable: Variable | undefined;
}

/** `object.key` or `object[index]`. A null key is computed, or stands for any element. */
export interface MemberAccess {
  readonly kind: 'member';
  readonly at: Place;
  readonly object: Expression;
  readonly key: string | null;
  readonly index?: Expression;
}

/** An object, a list or a call's arguments; a class together with its instances; or the shape that a type describes. */
export interface Literal {
  readonly kind: 'literal';
  readonly at: Place;
  readonly role: 'data' | 'class' | 'shape';
  /** Set where the code shows which of the two it is. */
  readonly form?: 'list' | 'map';
  readonly entries: readonly LiteralEntry[];
  /** What its methods call `this` or `self`. */
  readonly self?: Name;
}

export const SPREAD = Symbol('spread');

export interface LiteralEntry {
  readonly at: Place;
  /** Positions are keys too: `0`, `1`. Null is a key that is computed or unknown. */
  readonly key: string | null | typeof SPREAD;
  readonly value: Expression;
  /** Set where its declared type says that it is never missing. */
  readonly assures?: Assurance;
  /** Set on a spread that brings no positions: Python's `**`. */
  readonly keywords?: boolean;
  /** The keys that a spread leaves behind: `a` in `const { a, ...rest } = value`. */
  readonly without?: readonly string[];
}

export interface Lambda {
  readonly kind: 'lambda';
  readonly parameters: readonly LambdaParameter[];
  /** JavaScript's `arguments`. */
  readonly allArguments?: Name;
  readonly body: readonly Expression[];
  /** Holds what it returns. */
  readonly result: Name;
}

export interface LambdaParameter {
  readonly target: Name;
  /** Set where an argument can be passed by name. */
  readonly keyword?: string;
  /** Whether it receives the arguments that no other takes. */
  readonly rest?: boolean;
}

export interface Call {
  readonly kind: 'call';
  readonly at: Place;
  readonly callee: Expression;
  readonly args: Literal;
}

export interface Module {
  readonly file: string;
  readonly body: readonly Expression[];
  readonly exports: Name;
  /** Holds the modules of `from … import *`, in which undeclared names are looked for. */
  readonly starImports?: Name;
  /** Set where only a part of the file, or none of it, could be read. */
  readonly problem?: string;
}

export const TOO_DEEP = 'Is nested too deeply to read';

/** A class's entry for what calling it runs. */
export const CONSTRUCTOR = 'constructor';
/** The variable that `return` assigns, by a name that no code can spell. */
export const RESULT = '#result';

export const assign = (target: Name | MemberAccess, value: Expression): Expression => ({
  kind: 'assign',
  target,
  value,
});
export const either = (...options: Expression[]): Expression => ({ kind: 'either', options });
/** Runs `first`, and has the value of `value`. */
export const after = (first: Expression, value: Expression): Expression => ({ kind: 'sequence', first, value });
/** Runs the parts, and has an unknown value. */
export const effects = (...parts: Expression[]): Expression => ({ kind: 'unknown', parts });

export function member(at: Place, object: Expression, key: string | null): MemberAccess {
  return { kind: 'member', at, object, key };
}

/** `object[index]`. */
export function subscript(at: Place, object: Expression, index: Expression): MemberAccess {
  return index.kind === 'constant' ? member(at, object, String(index.value)) : { ...member(at, object, null), index };
}

export function literal(at: Place, entries: LiteralEntry[], role: Literal['role'] = 'data'): Literal {
  return { kind: 'literal', at, role, entries };
}

export const listOf = (at: Place, entries: LiteralEntry[]): Literal => ({ ...literal(at, entries), form: 'list' });
export const mapOf = (at: Place, entries: LiteralEntry[]): Literal => ({ ...literal(at, entries), form: 'map' });
export const scalar = (type: ScalarType | undefined, ...parts: Expression[]): Expression => ({
  kind: 'scalar',
  parts,
  type,
});

export const assure = (value: Expression, assurance: Assurance = 'present'): Expression => ({
  kind: 'assured',
  value,
  assurance,
});

/** A getter's property holds what the getter returns. */
export function getter(at: Place, method: Expression): Expression {
  return { kind: 'call', at, callee: method, args: literal(at, []) };
}

/** A setter is called with whatever its property is given. */
export function setter(method: Expression, property: MemberAccess): Expression {
  return callWith(property.at, method, property);
}

export function callWith(at: Place, callee: Expression, argument: Expression): Expression {
  return { kind: 'call', at, callee, args: literal(at, [{ at, key: '0', value: argument }]) };
}

/** `key: value`, where the key may be computed. */
export function keyedEntry(at: Place, key: Expression, value: Expression): LiteralEntry {
  return key.kind === 'constant' ? { at, key: String(key.value), value } : { at, key: null, value: after(key, value) };
}

/** A list or a map of which only the elements are known. */
export function collection(at: Place, element: Expression, form: Literal['form'] = 'list'): Literal {
  return { ...literal(at, [{ at, key: null, value: element }]), form };
}

/** The shape of a type such as `string[]` or `dict[str, Lid]`. */
export function collectionType(at: Place, form: Literal['form'], element: Expression, assures?: Assurance): Literal {
  return { ...literal(at, [{ at, key: null, value: element, assures }], 'shape'), form };
}

/** A copy of an object, or of a list whose elements may now be at any position. */
export function spread(at: Place, value: Expression, without?: string[]): Literal {
  return literal(at, [{ at, key: SPREAD, value, without }]);
}

/** Numbers the entries that have no key. After a spread, positions are unknown. */
export function numbered(entries: (Omit<LiteralEntry, 'key'> & Partial<LiteralEntry>)[]): LiteralEntry[] {
  const firstSpread = entries.findIndex(({ key }) => key === SPREAD);
  return entries.map(({ at, key, value, keywords }, index) => {
    const position = firstSpread >= 0 && index > firstSpread ? null : String(index);
    return { at, key: key === undefined ? position : key, value, keywords };
  });
}
