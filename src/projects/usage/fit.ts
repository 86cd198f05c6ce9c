// Whether what a program gives for a retyped property is a value of the new type. If so, the change does not break it.
import type { Side } from '../../report/severity.js';
import type { Declaration } from '../../sdk/model.js';
import { isSameType, leavesOf, type Type } from '../../sdk/types.js';
import { type ScalarType, SPREAD } from '../program/expression.js';
import type { SdkIndex } from './sdk-index.js';
import {
  type AbstractObject,
  flatten,
  isDescription,
  isLiteral,
  someScalar,
  type Value,
  type Values,
} from './values.js';

/** From the best to the worst. */
const FITS = ['fits', 'unsure', 'misfits'] as const;
export type Fit = (typeof FITS)[number];

export interface Retyping {
  /** Undefined for a place that only the new type has. */
  before: Type | undefined;
  after: Type;
  /** Set where what the language wraps around the type may be gone: `Input<string>` → `string`. */
  needsPlain?: boolean;
}

export interface FitContext {
  sdk: SdkIndex;
  side: Side;
  /** In YAML, Pulumi may convert one scalar to another, and an `Output` can go wherever a plain value can. */
  isYaml: boolean;
  /** The literals that the test is inside, so that one which holds itself is entered once. */
  inside: AbstractObject[];
}

const worst = (fits: Fit[]): Fit => FITS.findLast((fit) => fits.includes(fit)) ?? 'fits';
const best = (fits: Fit[]): Fit => FITS.find((fit) => fits.includes(fit)) ?? 'misfits';

/** The old and the new type. Undefined where either release lacks the property. */
export function retypingOf(
  declaration: Declaration,
  property: string,
  { sdk, side }: FitContext,
): Retyping | undefined {
  const counterpart = sdk.counterpartOf(declaration, side);
  const before = sdk.members(declaration, side).get(property);
  const after = counterpart && sdk.next.members(counterpart, side).get(property);
  if (!before || !after) return undefined;
  const needsPlain = isSameType(before.type, after.type) || after.spelling.length < before.spelling.length;
  return { before: sdk.expand(before.type), after: sdk.next.expand(after.type), needsPlain };
}

export function fitOfProperty(values: Values, types: Retyping, context: FitContext): Fit {
  const fit = fitOf(values, types, context);
  return fit === 'fits' && types.needsPlain && !context.isYaml && !isWrittenOut(values) ? 'unsure' : fit;
}

/** Any other value may be an `Output`, which is followed as what it resolves to. */
function isWrittenOut(values: Values): boolean {
  const reached = new Set(values);
  for (const value of reached) {
    if (isLiteral(value)) for (const held of value.slots.flatMap((slot) => slot.values)) reached.add(held);
    else if (value.kind !== 'constant') return false;
  }
  return reached.size > 0;
}

export function fitOf(values: Values, types: Retyping, context: FitContext): Fit {
  const { before, after } = types;
  // A change inside a type that keeps its name is a finding of its own.
  if (after.kind === 'any' || (before && isSameType(before, after))) return 'fits';
  const actual = values.filter((value) => !isDescription(value) || isMovedList(value));
  const unseen = () => (isDeclaredToFit(values, after, context) ? 'fits' : fitOfUnseen(types));
  if (actual.length === 0) return unseen();
  const fits = actual.map((value) => (isUnseen(value) ? unseen() : fitOfValue(value, types, context)));
  // A mixture with an unseen value is what a function gives whose callers are merged.
  const isMixture = actual.some(isUnseen) && fits.includes('fits') && fits.includes('misfits');
  return isMixture || values.some(({ kind }) => kind === 'derived') ? 'unsure' : worst(fits);
}

/** The types of a collection's elements. A single value may have become a list of such, or the reverse. */
export function elementsOf({ before, after }: Retyping): Retyping | undefined {
  if (after.kind !== 'list' && after.kind !== 'map') return undefined;
  return { before: before?.kind === after.kind ? before.of : before, after: after.of };
}

function isUnseen({ kind }: Value): boolean {
  return kind === 'unknown' || kind === 'foreign';
}

/** What Python's `a + b` leaves of `b`. */
function isMovedList(value: Value): boolean {
  return value.kind === 'object' && value.slots.some(({ key }) => key === SPREAD);
}

/** A value that cannot be seen is taken to be of the old type, unless the program writes it where only the new has one. */
function fitOfUnseen({ before, after }: Retyping): Fit {
  if (!before) return 'fits';
  return overlap(before, after) ? 'unsure' : 'misfits';
}

/** Whether some value may be of both types. */
function overlap(a: Type, b: Type): boolean {
  if (a.kind === 'union') return a.options.some((option) => overlap(option, b));
  if (b.kind === 'union') return overlap(b, a);
  if (a.kind === 'any' || b.kind === 'any') return true;
  if (a.kind === 'list' || b.kind === 'list') return a.kind === 'list' && b.kind === 'list' && overlap(a.of, b.of);
  if (a.kind === 'map' && b.kind === 'map') return overlap(a.of, b.of);
  return a.kind === 'named' || b.kind === 'named' || scalarTypeOf(a) === scalarTypeOf(b);
}

/** By an annotation such as `Record<string, string>`, or by the type of the output that it was read from. */
function isDeclaredToFit(values: Values, after: Type, context: FitContext): boolean {
  if (after.kind !== 'list' && after.kind !== 'map') return false;
  const shapes = values.flatMap((value) => (value.kind === 'object' && value.role === 'shape' ? value : []));
  const fits = ({ form, slots: [element] }: AbstractObject) =>
    form === after.kind &&
    element?.assures !== undefined &&
    element.assures !== 'present' &&
    fitOf(someScalar(element.assures), { before: { kind: 'any' }, after: after.of }, context) === 'fits';
  return shapes.length > 0 && shapes.every(fits);
}

function fitOfValue(value: Value, types: Retyping, context: FitContext): Fit {
  const { before, after } = types;
  if (after.kind === 'any' || (value.kind === 'constant' && value.value === null)) return 'fits';
  if (after.kind === 'union')
    return best(after.options.map((option) => fitOfValue(value, { before, after: option }, context)));
  const declaration = context.sdk.next.resolve(after, context.side);
  // Another package's type.
  if (after.kind === 'named' && !declaration) return 'unsure';
  if (value.kind === 'constant' || value.kind === 'scalar') return fitOfScalar(value, after, declaration, context);
  if (value.kind === 'sdk-object') {
    if (value.declaration.name === declaration?.name) return 'fits';
    return value.form === 'built' ? 'misfits' : fitOfUnseen(types);
  }
  if (value.kind !== 'object' || value.role === 'class') return fitOfUnseen(types);
  if (context.inside.includes(value)) return 'fits';

  const inner = { ...context, inside: [...context.inside, value] };
  if (value.role === 'shape') return worst(value.slots.map(({ values }) => fitOf(values, types, inner)));
  const elements = elementsOf(types);
  if (!value.form && !(elements && before?.kind === after.kind)) return fitOfUnseen(types);
  if (declaration?.kind === 'type' && value.form === 'map') return fitOfObject(value, declaration, before, inner);
  if (!elements || (value.form ?? after.kind) !== after.kind) return 'misfits';
  return worst(value.slots.map(({ key, values }) => fitOf(values, key === SPREAD ? types : elements, inner)));
}

function fitOfScalar(
  value: Extract<Value, { kind: 'constant' | 'scalar' }>,
  after: Type,
  declaration: Declaration | undefined,
  { isYaml }: FitContext,
): Fit {
  const constants = [...(declaration?.constants.values() ?? [])].map((constant) => constant.value);
  const allowed = after.kind === 'literal' ? [after.value] : constants;
  if (allowed.length > 0) {
    if (value.kind === 'scalar') return 'unsure';
    return allowed.some((constant) => constant === value.value) ? 'fits' : 'misfits';
  }
  const expected = scalarTypeOf(after);
  const type = value.kind === 'scalar' ? value.type : typeof value.value;
  if (!expected) return 'misfits';
  if (type !== expected) return type === undefined || isYaml ? 'unsure' : 'misfits';
  return after.kind === 'integer' && value.kind === 'constant' && !Number.isInteger(value.value) ? 'misfits' : 'fits';
}

function fitOfObject(object: AbstractObject, after: Declaration, before: Type | undefined, context: FitContext): Fit {
  const { sdk, side } = context;
  const old = before && sdk.resolve(before.kind === 'list' ? before.of : before, side);
  const members = sdk.next.members(after, side);
  const slots = flatten(object);
  const properties = slots.map(({ key }) =>
    typeof key === 'string' ? sdk.next.property(after, side, key) : undefined,
  );
  const fits = slots.map(({ key, values }, index): Fit => {
    const property = properties[index] ?? '';
    const member = members.get(property);
    if (!member) return typeof key === 'string' ? 'misfits' : 'unsure';
    const was = old ? sdk.members(old, side).get(property)?.type : before && heldLoosely(before, member.type);
    return fitOf(values, { before: was && sdk.expand(was), after: sdk.next.expand(member.type) }, context);
  });
  const lacksOne = [...members].some(([name, { optional }]) => optional === false && !properties.includes(name));
  return lacksOne && slots.every(({ key }) => typeof key === 'string') ? 'misfits' : worst(fits);
}

/** What a property was, in an object that was given for something other than a generated type. */
function heldLoosely(outer: Type, now: Type): Type | undefined {
  if (outer.kind === 'map') return outer.of;
  if (scalarTypeOf(outer)) return undefined;
  // The properties of a hand-written type are not known. A string is taken to have been one.
  const isHandWritten = leavesOf(outer).some(({ leaf }) => leaf.kind === 'named' && leaf.module === null);
  return isHandWritten && now.kind === 'string' ? now : { kind: 'any' };
}

export function scalarTypeOf(type: Type): ScalarType | undefined {
  const kind = type.kind === 'literal' ? typeof type.value : type.kind;
  if (kind === 'integer') return 'number';
  return kind === 'string' || kind === 'number' || kind === 'boolean' ? kind : undefined;
}
