// What an expression may stand for. An `Output` or a promise stands for what it resolves to.

import type { Side } from '../../report/report.js';
import type { Declaration } from '../../sdk/model.js';
import { type Lambda, type Literal, type LiteralEntry, type Place, SPREAD } from '../program/expression.js';
import type { Watch } from './ledger.js';

export type Value =
  | { kind: 'unknown' | 'scalar' }
  | { kind: 'constant'; value: string | number | boolean | null }
  /** From another package, or a global. Has a dotted name only where it may be one of the well-known functions. */
  | { kind: 'foreign'; name: string }
  /** A file or folder of the project, as an import gives it. */
  | { kind: 'module'; stem: string }
  | Lambda
  | Bag
  | SdkModule
  | SdkName
  | SdkObject
  /** Comes from something that is retyped or removed, so code far from the site may break. */
  | { kind: 'derived'; watch: Watch };

/** Each value once. Most hold one or two values, for which a `Set` is slow. */
export type Values = readonly Value[];

/** The one value that stands for everything that a `Literal` creates. */
export interface Bag extends Pick<Literal, 'at' | 'role' | 'self'> {
  kind: 'bag';
  slots: Slot[];
  /** Whether reading a property leaves an empty slot, which tells later who asked. */
  keepsReads?: boolean;
}

export interface Slot extends Omit<LiteralEntry, 'value'> {
  values: Values;
  /** Whether the value is written out right there. */
  inline: boolean;
  /** Whether a later statement adds it, which may not run. */
  added: boolean;
}

export interface SdkModule {
  kind: 'sdk-module';
  module: string;
  /** Set within the namespaces of nested types. */
  side: Side | null;
}

/** A resource class, a function, an enum, or a type for one side of an owner. */
export interface SdkName {
  kind: 'sdk-name';
  owner: Declaration;
  side: Side | null;
  /** Set for a hand-written class, of which `owner` is the generated base. */
  isSubclass?: boolean;
}

/** A resource, a result, or a value of a nested or arguments type. */
export interface SdkObject {
  kind: 'sdk-object';
  owner: Declaration;
  side: Side;
  /** `built` by an `Args` class, whose arguments were looked at there; `partial` as in `Partial<Args>`. */
  form?: 'built' | 'partial';
  /** Inside a function: the call that passed it, and what it is outside. */
  passed?: { at: Place; object: SdkObject };
}

export const UNKNOWN: Value = { kind: 'unknown' };
export const SCALAR: Value = { kind: 'scalar' };
/** Comes with the bag that `pulumi.ResourceOptions` builds, and tells it from a resource's inputs. */
export const OPTIONS: Value = { kind: 'scalar' };
export const FOREIGN: Value = { kind: 'foreign', name: '' };
export const NOTHING: Values = [];
export const ANYTHING: Values = [UNKNOWN];
/** The place of a value that no line of the program creates. */
export const NOWHERE: Place = { file: '', line: 0 };

/** Up to this many values, searching a list is faster than building a set. */
export const FEW = 32;

/** Is `held` itself where `more` adds nothing. */
export function union(held: Values, more: Values): Values {
  if (more.length === 0 || more === held) return held;
  if (held.length === 0) return more;
  let all = held;
  if (more.length > FEW) all = [...new Set([...held, ...more])];
  else for (const value of more) if (!all.includes(value)) all = all.concat(value);
  return all.length > held.length ? all : held;
}

export function gather<Item>(items: readonly Item[], valuesOf: (item: Item) => Values): Values {
  if (items.length === 1 && items[0]) return valuesOf(items[0]);
  if (items.length > FEW) return [...new Set(items.flatMap(valuesOf))];
  let all = NOTHING;
  for (const item of items) all = union(all, valuesOf(item));
  return all;
}

export const isPosition = (key: Slot['key']): boolean => typeof key === 'string' && /^\d+$/.test(key);

export const slotAt = ({ slots }: Bag, key: string): Slot | undefined => slots.find((slot) => slot.key === key);

export const argument = (args: Bag, key: string): Values => slotAt(args, key)?.values ?? NOTHING;

/** A slot of a bag, or of one that is spread into it by way of `spreads`. */
export interface FlatSlot extends Slot {
  spreads?: Place[];
}

/** The bag's slots with its spreads opened. A spread that remains holds what cannot be opened. */
export function flatten(bag: Bag, seen?: Set<Bag>): FlatSlot[] {
  if (!bag.slots.some(({ key }) => key === SPREAD)) return bag.slots;
  const slots: FlatSlot[] = [];
  for (const slot of bag.slots) {
    if (slot.key === SPREAD) slots.push(...openSpread(slot, (seen ?? new Set<Bag>()).add(bag)));
    else slots.push(slot);
  }
  return slots;
}

function openSpread(spread: Slot, seen: Set<Bag>): FlatSlot[] {
  const values = spread.values.filter((value) => !isDeclaration(value));
  const isOneOfSeveral = spread.added || values.length > 1;
  const opened = values
    .filter(isLiteral)
    .flatMap((bag) => (seen.has(bag) ? [] : flatten(bag, seen)))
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
export function isLiteral(value: Value): value is Bag & { role: 'data' } {
  return value.kind === 'bag' && value.role === 'data';
}

/** Whether there may be more to the values than the program writes out. */
export function hidesContent(values: Values): boolean {
  const real = values.filter((value) => !isDeclaration(value));
  return real.length === 0 || real.some(isOpaque);
}

/** Says what type a value has, and comes with the value itself. */
function isDeclaration(value: Value): boolean {
  if (value.kind === 'sdk-object') return value.side === 'input' && value.form !== 'built';
  return value.kind === 'derived' || (value.kind === 'bag' && value.role === 'shape');
}

function isOpaque(value: Value): boolean {
  if (value.kind === 'constant' || value.kind === 'scalar') return false;
  if (value.kind === 'sdk-object') return value.form !== 'built';
  return value.kind !== 'bag' || value.role === 'class';
}
