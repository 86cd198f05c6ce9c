export type Primitive = 'string' | 'integer' | 'number' | 'boolean' | 'any';

/** A nested type or an enum. Types from other packages, and those that Pulumi cannot express, have no module. */
export interface NamedType {
  kind: 'named';
  module: string | null;
  name: string;
}

/** Names a nested type or an enum of the SDK. */
export interface TypeName {
  module: string;
  name: string;
}

/** Where the source gives no type. It admits anything, but there is nothing to compare it with. */
interface UnstatedType {
  kind: 'any';
  isUnstated: true;
}

export type Type =
  | { kind: Primitive }
  | UnstatedType
  | { kind: 'literal'; value: string | number | boolean }
  | { kind: 'list' | 'map'; of: Type }
  | { kind: 'union'; options: Type[] }
  | NamedType;

/** A property's declared type. */
export interface Annotation {
  type: Type;
  /**
   * What the language wraps around the type, outermost first: `Input<T | undefined>`, `InputType[X]`.
   * A generator can change this while the schema stays still.
   */
  spelling: readonly string[];
}

export interface Member extends Annotation {
  /** Null where the language does not show it. */
  optional: boolean | null;
  /** The advice, which may be empty; null when not deprecated. */
  deprecation: string | null;
  offset: number;
  /** What programs call it, where the language does not use Pulumi's name. */
  identifier?: string;
  /** Where all but the outermost level of `spelling` is written, if not at `offset`. */
  innerOffset?: number;
}

export const ANY: Type = { kind: 'any' };
export const UNSTATED: Type = { kind: 'any', isUnstated: true };

export function foreignType(name: string): Type {
  return { kind: 'named', module: null, name };
}

/** Flat, sorted and without repeats, so that equal unions are written alike. */
export function unionOf(types: Type[]): Type {
  if (types.length <= 1) return types[0] ?? ANY;
  const flat = types.flatMap((type) => (type.kind === 'union' ? type.options : [type]));
  const distinct = new Map(flat.map((type) => [formatType(type, true), type]));
  const options = [...distinct].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, type]) => type);
  return options.length > 1 ? { kind: 'union', options } : unionOf(options);
}

/** `map<list<string>>`. Only `qualified` tells apart the equally named types of two modules. */
export function formatType(type: Type, qualified = false): string {
  switch (type.kind) {
    case 'literal':
      return JSON.stringify(type.value);
    case 'list':
    case 'map':
      return `${type.kind}<${formatType(type.of, qualified)}>`;
    case 'union':
      return type.options.map((option) => formatType(option, qualified)).join(' | ');
    case 'named':
      return qualified ? qualifiedName(type) : type.name;
    default:
      return type.kind;
  }
}

/** `apps.v1.Deployment`. */
export function qualifiedName({ module, name }: { module: string | null; name: string }): string {
  return module ? `${module.replaceAll('/', '.')}.${name}` : name;
}

/** A name without a module matches that name in any module: hand-written types tend to become generated ones. */
export function isSameType(a: Type, b: Type): boolean {
  switch (a.kind) {
    case 'literal':
      return b.kind === a.kind && a.value === b.value;
    case 'list':
    case 'map':
      return b.kind === a.kind && isSameType(a.of, b.of);
    case 'union':
      return (
        b.kind === a.kind &&
        a.options.length === b.options.length &&
        a.options.every((option) => b.options.some((other) => isSameType(option, other)))
      );
    case 'named':
      return (
        b.kind === a.kind && a.name === b.name && (a.module === b.module || a.module === null || b.module === null)
      );
    default:
      return b.kind === a.kind;
  }
}

/** What a type is finally made of, each with the steps that lead there: `[]` into a list, `.*` into a map. */
export function leavesOf(type: Type, steps = ''): { leaf: Type; steps: string }[] {
  if (type.kind === 'union') return type.options.flatMap((option) => leavesOf(option, steps));
  if (type.kind === 'list') return leavesOf(type.of, `${steps}[]`);
  if (type.kind === 'map') return leavesOf(type.of, `${steps}.*`);
  return [{ leaf: type, steps }];
}
