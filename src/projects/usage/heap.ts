// The values that a program's variables and objects may hold. They only ever grow, so following a program ends.

import type { Certainty } from '../../report/report.js';
import { remember } from '../../support/collections.js';
import {
  type Expression,
  type Lambda,
  type Literal,
  type LiteralEntry,
  type Name,
  type Place,
  SPREAD,
  type Variable,
} from '../program/expression.js';
import type { Modules } from './modules.js';
import type { SdkUse } from './sdk-use.js';
import {
  ANYTHING,
  type Bag,
  FEW,
  FOREIGN,
  gather,
  isPosition,
  NOTHING,
  type Slot,
  union,
  type Value,
  type Values,
} from './values.js';

/** Resource options, which use a resource without reading its outputs. */
const REFERENCES = /^(?:parent|depends_?on|providers?|(?:deleted|replace)_?with)$/i;
const WELL_KNOWN =
  /^(?:pulumi(?:\.Output|\.ResourceOptions|\.runtime|\.output)?|module|importlib|console|JSON|json|Object|Array|Promise|copy|asyncio|typing)$/;

/** A variable's cell, or a slot of an object. */
interface Holder {
  values: Values;
}

type SlotFacts = Pick<Slot, 'at' | 'key'> & Partial<Slot>;

export class Heap {
  /** Counts changes. */
  version = 0;
  readonly #variables = new Map<Variable, Holder>();
  readonly #literals = new Map<Literal, Bag>();
  readonly #bags = new Map<object, Bag>();
  /** The slots that no literal spells out, by the piece of the program that fills each. */
  readonly #filled = new Map<Bag, Map<object, Slot>>();
  /** A parameter may be given thousands of values, one by one, so a long list is its holder's own and grows in place. */
  readonly #crowds = new Map<Holder, { list: Value[]; known: Set<Value> }>();

  constructor(
    readonly use: SdkUse,
    readonly modules: Modules,
  ) {}

  /** Undefined for a name that the program does not declare. */
  variable({ variable }: Name): Values | undefined {
    return variable && (this.#variables.get(variable)?.values ?? NOTHING);
  }

  /** What is given to an undeclared name may end up anywhere. */
  assign({ variable, at }: Name, values: Values): void {
    if (variable) this.#add(remember(this.#variables, variable, emptyHolder), values);
    else if (at) this.handOver(values, at);
  }

  /** Code that is not followed may call the function, with anything. */
  callFromAnywhere({ parameters, allArguments }: Lambda): void {
    for (const { target } of parameters) this.assign(target, ANYTHING);
    if (allArguments) this.assign(allArguments, ANYTHING);
  }

  #add(holder: Holder, values: Values): void {
    const crowd = holder.values.length > FEW ? this.#crowds.get(holder) : undefined;
    if (crowd) {
      for (const value of values) {
        if (crowd.known.has(value)) continue;
        crowd.known.add(value);
        crowd.list.push(value);
        this.version++;
      }
      return;
    }
    const all = union(holder.values, values);
    if (all === holder.values) return;
    this.version++;
    holder.values = all;
    if (all.length <= FEW) return;
    const list = [...all];
    holder.values = list;
    this.#crowds.set(holder, { list, known: new Set(all) });
  }

  /** `origin` is the piece of the program that creates it. */
  bag(origin: object, at: Place, role: Bag['role'] = 'data'): Bag {
    return remember(this.#bags, origin, () => ({ kind: 'bag', at, role, slots: [], self: undefined }));
  }

  /** The bag of a literal, whose first slots are its entries. */
  build(literal: Literal, evaluate: (expression: Expression) => Values): Bag {
    const { at, role, self, entries } = literal;
    const bag = remember(
      this.#literals,
      literal,
      (): Bag => ({ kind: 'bag', at, role, slots: entries.map(slotFor), self }),
    );
    const { slots } = bag;
    for (let index = 0; index < entries.length; index++) {
      const entry = entries[index];
      const slot = slots[index];
      if (!entry || !slot || (entry.value.kind === 'constant' && slot.values.length > 0)) continue;
      this.#add(slot, evaluate(entry.value));
    }
    return bag;
  }

  fill(bag: Bag, origin: object, facts: SlotFacts, values: Values): void {
    const slots = remember(this.#filled, bag, () => new Map<object, Slot>());
    let slot = slots.get(origin);
    if (!slot) {
      slot = emptySlot(facts);
      slots.set(origin, slot);
      bag.slots.push(slot);
    }
    this.#add(slot, values);
  }

  /** A later change to an object: `target.key = values`. */
  store(targets: Values, origin: object, { at, key }: Pick<Slot, 'at' | 'key'>, values: Values): void {
    for (const target of targets) {
      if (target.kind === 'bag' && target.role !== 'shape') {
        this.fill(target, origin, { at, key, added: true }, values);
      } else if (target.kind === 'sdk-object' && typeof key === 'string') {
        this.use.set(target, key, { at, key, values, inline: false, added: true });
      } else if (target.kind === 'unknown' || target.kind === 'foreign') {
        this.handOver(values, at);
      }
    }
  }

  /** A null key asks for any element. */
  member(values: Values, key: string | null, at: Place, seen?: Set<Value>): Values {
    // A variable that also holds something of another package may not be the SDK's here.
    const certainty: Certainty = values.includes(FOREIGN) ? 'possible' : 'certain';
    return gather(values, (value) => {
      switch (value.kind) {
        case 'bag':
          return seen?.has(value) ? NOTHING : this.#bagMember(value, key, at, seen);
        case 'sdk-module':
        case 'sdk-name':
        case 'sdk-object':
          return this.use.member(value, key, at, certainty);
        case 'module':
          return this.modules.member(value.stem, key, at.file);
        case 'foreign':
          if (!WELL_KNOWN.test(value.name)) return [FOREIGN];
          return [key === 'default' ? value : this.modules.foreign(`${value.name}.${key}`)];
        case 'derived':
          return [value];
        case 'constant':
          return value.value === null ? NOTHING : ANYTHING;
        default:
          return ANYTHING;
      }
    });
  }

  #bagMember(bag: Bag, key: string | null, at: Place, seen?: Set<Value>): Values {
    if (bag.keepsReads) this.fill(bag, at, { at, key }, NOTHING);
    return gather(bag.slots, (slot) => {
      // A list that is spread or sliced moves its elements to other positions.
      if (slot.key === SPREAD)
        return this.member(slot.values, isPosition(key) ? null : key, at, (seen ?? new Set()).add(bag));
      return key === null || slot.key === null || slot.key === key ? slot.values : NOTHING;
    });
  }

  /** Notes that the values, and all that they hold, reach code that cannot be followed. */
  handOver(values: Values, at: Place, isExempt?: (value: Value) => boolean): void {
    if (!this.use.ledger.isOpen) return;
    const reached = new Set(values);
    for (const value of reached) {
      if (value.kind === 'bag') {
        for (const slot of value.slots) {
          if (typeof slot.key !== 'string' || !REFERENCES.test(slot.key))
            for (const held of slot.values) reached.add(held);
        }
      } else if (value.kind === 'lambda') {
        for (const returned of this.variable(value.result) ?? []) reached.add(returned);
      } else if (!isExempt?.(value)) {
        this.use.handOver(value, at);
      }
    }
  }
}

const emptyHolder = (): Holder => ({ values: NOTHING });

const slotFor = (entry: LiteralEntry) => emptySlot(entry, entry.value.kind === 'literal');

function emptySlot(facts: SlotFacts, inline = facts.inline ?? false): Slot {
  const { at, key, keywords, without, added = false } = facts;
  return { at, key, keywords, without, inline, added, values: NOTHING };
}
