// What an expression may stand for. An `Output` or a promise stands for what it resolves to.
import type { Owner } from '../../compare/api/model.js';
import type { Side } from '../../report/report.js';
import { type Entry, type Lambda, type Literal, type Place, SPREAD } from '../program/expression.js';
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

export type Values = ReadonlySet<Value>;

/** The one value that stands for everything that a `Literal` creates. */
export interface Bag extends Pick<Literal, 'at' | 'role' | 'self'> {
  kind: 'bag';
  /** By the entry or statement that fills each. */
  slots: Map<object, Slot>;
}

export interface Slot extends Omit<Entry, 'value'> {
  values: Set<Value>;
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
  owner: Owner;
  side: Side | null;
}

/** A resource, a result, or a value of a nested or arguments type. */
export interface SdkObject {
  kind: 'sdk-object';
  owner: Owner;
  side: Side;
  /** `built` by an `Args` class, whose arguments were looked at there; `partial` as in `Partial<Args>`. */
  form?: 'built' | 'partial';
  /** Inside a function: the call that passed it, and what it is outside. */
  passed?: { at: Place; object: SdkObject };
}

export const UNKNOWN: Value = { kind: 'unknown' };
export const SCALAR: Value = { kind: 'scalar' };
export const FOREIGN: Value = { kind: 'foreign', name: '' };
export const NOTHING: Values = new Set();

export const only = (value: Value): Values => new Set([value]);

export function gather<Item>(items: Iterable<Item>, valuesOf: (item: Item) => Iterable<Value>): Values {
  const all = new Set<Value>();
  for (const item of items) for (const value of valuesOf(item)) all.add(value);
  return all;
}

export const union = (...sets: Iterable<Value>[]): Values => gather(sets, (values) => values);

export const isPosition = (key: Slot['key']): boolean => typeof key === 'string' && /^\d+$/.test(key);

export function slotAt({ slots }: Bag, key: string): Slot | undefined {
  for (const slot of slots.values()) if (slot.key === key) return slot;
  return undefined;
}

export const argument = (args: Bag, key: string): Values => slotAt(args, key)?.values ?? NOTHING;

/** A slot of a bag, or of one that is spread into it by way of `spreads`. */
export interface FlatSlot extends Slot {
  spreads?: Place[];
}

/** The bag's slots with its spreads opened. A spread that remains holds what cannot be opened. */
export function flatten(bag: Bag, seen?: Set<Bag>): FlatSlot[] {
  const slots: FlatSlot[] = [];
  for (const slot of bag.slots.values()) {
    if (slot.key === SPREAD) slots.push(...openSpread(slot, (seen ?? new Set<Bag>()).add(bag)));
    else slots.push(slot);
  }
  return slots;
}

function openSpread(spread: Slot, seen: Set<Bag>): FlatSlot[] {
  const values = [...spread.values].filter((value) => !isDeclaration(value));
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
  return [...opened, { ...spread, values: new Set([...spread.values].filter((value) => !isLiteral(value))) }];
}

/** An object or a list that the program writes out. */
export function isLiteral(value: Value): value is Bag & { role: 'data' } {
  return value.kind === 'bag' && value.role === 'data';
}

/** Whether there may be more to the values than the program writes out. */
export function hidesContent(values: Values): boolean {
  const real = [...values].filter((value) => !isDeclaration(value));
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
