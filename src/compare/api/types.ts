export type Primitive = 'string' | 'integer' | 'number' | 'boolean' | 'any';

/** A nested type or an enum. Types from other packages, and those that Pulumi cannot express, have no module. */
export interface NamedType {
  kind: 'named';
  module: string | null;
  name: string;
}

export type Type =
  | { kind: Primitive }
  | { kind: 'literal'; value: string | number | boolean }
  | { kind: 'list' | 'map'; of: Type }
  | { kind: 'union'; options: Type[] }
  | NamedType;

export const ANY: Type = { kind: 'any' };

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
      return qualified && type.module ? `${type.module.replaceAll('/', '.')}.${type.name}` : type.name;
    default:
      return type.kind;
  }
}

export function isSameType(a: Type, b: Type): boolean {
  return a === b || formatType(a, true) === formatType(b, true);
}

/** What a type is finally made of, each with the steps that lead there: `[]` into a list, `.*` into a map. */
export function leavesOf(type: Type, steps = ''): { leaf: Type; steps: string }[] {
  if (type.kind === 'union') return type.options.flatMap((option) => leavesOf(option, steps));
  if (type.kind === 'list') return leavesOf(type.of, `${steps}[]`);
  if (type.kind === 'map') return leavesOf(type.of, `${steps}.*`);
  return [{ leaf: type, steps }];
}
