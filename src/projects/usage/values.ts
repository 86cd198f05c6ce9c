// What an expression may stand for. An `Output` or a promise stands for what it resolves to.

import type { Side } from '../../report/severity.js';
import type { Declaration } from '../../sdk/model.js';
import {
  type Assurance,
  type Lambda,
  type Literal,
  type LiteralEntry,
  type Place,
  type ScalarType,
  SPREAD,
} from '../program/expression.js';
import type { SdkModule, SdkName } from './sdk-index.js';
import type { TrackedSite } from './tracked-sites.js';

export type Value =
  /** With `isSet`, it is known not to be missing. */
  | { kind: 'unknown'; isSet?: true }
  | { kind: 'scalar'; type?: ScalarType }
  | { kind: 'constant'; value: string | number | boolean | null }
  /** From another package, or a global. It keeps a dotted name only while that may lead to a function in `library.ts`. */
  | { kind: 'foreign'; name: string; isSet?: true }
  /** A file or folder of the project, as an import gives it. */
  | { kind: 'module'; stem: string }
  | Lambda
  | AbstractObject
  | SdkModule
  | SdkName
  | SdkObject
  /** Marks a value that was read from a retyped or removed site. Any line that the value reaches may break. */
  | { kind: 'derived'; site: TrackedSite };

/** A set of values, compared by identity. It is a list because most have one or two members, for which a `Set` is slow. */
export type Values = readonly Value[];

/** Stands for every object that one place in the program creates, however often that place runs. */
export interface AbstractObject extends Pick<Literal, 'at' | 'role' | 'form' | 'self'> {
  kind: 'object';
  slots: Slot[];
  /** Whether reading a property adds an empty slot, as a record of the line and the key. Transformations need this. */
  keepsReads?: boolean;
}

/** A property or an element of an object. */
export interface Slot extends Omit<LiteralEntry, 'value'> {
  values: Values;
  /** Whether the value is a literal written at this very place, as opposed to a variable or a call. */
  inline: boolean;
  /** Whether a later statement adds it, which may not run. */
  added: boolean;
}

/** A resource, a result, or a value of a nested or arguments type. */
export interface SdkObject {
  kind: 'sdk-object';
  declaration: Declaration;
  side: Side;
  /** `built`: made by an `Args` class, whose arguments were checked at that call. `partial`: as in `Partial<Args>`. */
  form?: 'built' | 'partial';
  /** Set on the copy that a function's parameter receives: the call that passed it, and the original. */
  passed?: { at: Place; object: SdkObject };
}

export const UNKNOWN: Value = { kind: 'unknown' };
export const SCALAR: Value = { kind: 'scalar' };
/** A mark beside the object that `pulumi.ResourceOptions` builds, which tells that object from a resource's inputs. */
export const OPTIONS: Value = { kind: 'scalar' };
export const FOREIGN: Value = { kind: 'foreign', name: '' };
export const NOTHING: Values = [];
export const ANYTHING: Values = [UNKNOWN];
/** The place of a value that no line of the program creates. */
export const NOWHERE: Place = { file: '', line: 0 };

export const SET_UNKNOWN: Value = { kind: 'unknown', isSet: true };
export const SET_FOREIGN: Value = { kind: 'foreign', name: '', isSet: true };
const SCALARS: Record<ScalarType | 'any', Values> = {
  any: [SCALAR],
  string: [{ kind: 'scalar', type: 'string' }],
  number: [{ kind: 'scalar', type: 'number' }],
  boolean: [{ kind: 'scalar', type: 'boolean' }],
};

export const someScalar = (type: ScalarType | undefined): Values => SCALARS[type ?? 'any'];
/** Whether it is a value of another package of which nothing more is known. */
export const isForeign = (value: Value): boolean => value === FOREIGN || value === SET_FOREIGN;

/** The values, where the program makes sure that none is missing, and may declare their type. */
export function assured(values: Values, assurance: Assurance): Values {
  const type = assurance === 'present' ? undefined : assurance;
  return gather(values, (value) => {
    if (value.kind === 'constant' && value.value === null) return NOTHING;
    if (type && (value.kind === 'unknown' || value.kind === 'foreign' || value === SCALAR)) return someScalar(type);
    return [value === UNKNOWN ? SET_UNKNOWN : value === FOREIGN ? SET_FOREIGN : value];
  });
}

/** Up to this many values, searching a list is faster than building a set. */
export const SMALL_SET = 32;

/** Returns `held` itself where `more` adds nothing, so that callers can test for growth with `===`. */
export function union(held: Values, more: Values): Values {
  if (more.length === 0 || more === held) return held;
  if (held.length === 0) return more;
  let all = held;
  if (more.length > SMALL_SET) all = [...new Set([...held, ...more])];
  else for (const value of more) if (!all.includes(value)) all = all.concat(value);
  return all.length > held.length ? all : held;
}

/** The union of each item's values. */
export function gather<Item>(items: readonly Item[], valuesOf: (item: Item) => Values): Values {
  if (items.length === 1 && items[0]) return valuesOf(items[0]);
  if (items.length > SMALL_SET) return [...new Set(items.flatMap(valuesOf))];
  let all = NOTHING;
  for (const item of items) all = union(all, valuesOf(item));
  return all;
}

export const isPosition = (key: Slot['key']): boolean => typeof key === 'string' && /^\d+$/.test(key);

export const slotAt = ({ slots }: AbstractObject, key: string): Slot | undefined =>
  slots.find((slot) => slot.key === key);

export const argument = (args: AbstractObject, key: string): Values => slotAt(args, key)?.values ?? NOTHING;

/** A slot of an object, or of one that is spread into it. */
export interface FlatSlot extends Slot {
  /** The spreads that brought it, outermost first. */
  spreads?: Place[];
}

/** The object's slots with its spreads opened. A spread that remains holds what cannot be opened. */
export function flatten(object: AbstractObject, seen?: Set<AbstractObject>): FlatSlot[] {
  if (!object.slots.some(({ key }) => key === SPREAD)) return object.slots;
  const slots: FlatSlot[] = [];
  for (const slot of object.slots) {
    if (slot.key === SPREAD) slots.push(...openSpread(slot, (seen ?? new Set<AbstractObject>()).add(object)));
    else slots.push(slot);
  }
  return slots;
}

function openSpread(spread: Slot, seen: Set<AbstractObject>): FlatSlot[] {
  const values = spread.values.filter((value) => !isDescription(value));
  const isOneOfSeveral = spread.added || values.length > 1;
  const opened = values
    .filter(isLiteral)
    .flatMap((object) => (seen.has(object) ? [] : flatten(object, seen)))
    .filter(({ key }) => typeof key !== 'string' || !spread.without?.includes(key))
    .map(
      (slot): FlatSlot => ({
        ...slot,
        key: isPosition(slot.key) ? null : slot.key,
        added: isOneOfSeveral || slot.added,
        spreads: [spread.at, ...(slot.spreads ?? [])],
      }),
    );
  if (!hidesContent(spread.values)) return opened;
  return [...opened, { ...spread, values: spread.values.filter((value) => !isLiteral(value)) }];
}

/** An object or a list that the program writes out. */
export function isLiteral(value: Value): value is AbstractObject & { role: 'data' } {
  return value.kind === 'object' && value.role === 'data';
}

/**
 * Whether a line that uses the values may mean something other than the SDK's declaration that is among them. Sets mix
 * where a function has several callers, or a list several kinds of element.
 */
export function isMixed(values: Values, key?: string | null): boolean {
  if (values.length < 2) return false;
  let declaration: Declaration | undefined;
  return values.some((value) => {
    if (value.kind === 'object')
      return value.role === 'class' || (value.role === 'data' && !!key && !!slotAt(value, key));
    if (value.kind !== 'sdk-object' && value.kind !== 'sdk-name') return isForeign(value);
    declaration ??= value.declaration;
    return value.declaration !== declaration;
  });
}

/** Whether there may be more to the values than the program writes out. */
export function hidesContent(values: Values): boolean {
  const real = values.filter((value) => !isDescription(value));
  return real.length === 0 || real.some(isOpaque);
}

/** Whether it only describes another value in its set, as an annotation or a `derived` mark does. */
export function isDescription(value: Value): boolean {
  if (value.kind === 'sdk-object') return value.side === 'input' && value.form !== 'built';
  return value.kind === 'derived' || (value.kind === 'object' && value.role === 'shape');
}

/** Whether the value may have properties that no literal spells out. */
function isOpaque(value: Value): boolean {
  if (value.kind === 'constant' || value.kind === 'scalar') return false;
  if (value.kind === 'sdk-object') return value.form !== 'built';
  return value.kind !== 'object' || value.role === 'class';
}
