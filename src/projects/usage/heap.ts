// The values that a program's variables and objects may hold. They only ever grow, so following a program ends.
import { remember } from '../../compare/api/sdk.js';
import type { Certainty } from '../../report/report.js';
import { type Name, type Place, SPREAD, type Variable } from '../program/expression.js';
import type { Modules } from './modules.js';
import type { SdkUse } from './sdk-use.js';
import {
  type Bag,
  FOREIGN,
  gather,
  isPosition,
  NOTHING,
  only,
  type Slot,
  UNKNOWN,
  type Value,
  type Values,
} from './values.js';

/** Resource options, which use a resource without reading its outputs. */
const OPTIONS = /^(?:parent|depends_?on|providers?|deleted_?with)$/i;
const WELL_KNOWN =
  /^(?:pulumi(?:\.Output|\.ResourceOptions)?|console|JSON|json|Object|Array|Promise|copy|asyncio|typing)$/;

export class Heap {
  /** Counts changes. */
  version = 0;
  readonly #variables = new Map<Variable, Set<Value>>();
  readonly #bags = new Map<object, Bag>();
  readonly #foreign = new Map<string, Value>();

  constructor(
    readonly use: SdkUse,
    private readonly modules: Modules,
  ) {}

  /** Undefined for a name that the program does not declare. */
  variable({ scope, name }: Name): Set<Value> | undefined {
    const variable = scope.lookUp(name);
    return variable && remember(this.#variables, variable, () => new Set());
  }

  assign(target: Name, values: Iterable<Value>): void {
    const held = this.variable(target);
    if (held) this.#add(held, values);
  }

  #add(target: Set<Value>, values: Iterable<Value>): void {
    const { size } = target;
    for (const value of values) target.add(value);
    this.version += target.size - size;
  }

  /** `origin` is the piece of the program that creates it. */
  bag(origin: object, at: Place, role: Bag['role'] = 'data'): Bag {
    return remember(this.#bags, origin, () => ({ kind: 'bag', at, role, slots: new Map() }));
  }

  fill(bag: Bag, origin: object, facts: Pick<Slot, 'at' | 'key'> & Partial<Slot>, values: Iterable<Value>): void {
    const slot = remember(bag.slots, origin, () => ({
      inline: false,
      added: false,
      ...facts,
      values: new Set<Value>(),
    }));
    this.#add(slot.values, values);
  }

  /** A later change to an object: `target.key = values`. */
  store(targets: Values, origin: object, { at, key }: Pick<Slot, 'at' | 'key'>, values: Values): void {
    for (const target of targets) {
      if (target.kind === 'bag' && target.role !== 'shape') {
        this.fill(target, origin, { at, key, added: true }, values);
      } else if (target.kind === 'sdk-object' && typeof key === 'string') {
        this.use.set(target, key, { at, key, values: new Set(values), inline: false, added: true });
      } else if (target.kind === 'unknown' || target.kind === 'foreign') {
        this.handOver(values, at);
      }
    }
  }

  foreign(name: string): Value {
    return remember(this.#foreign, name, () => ({ kind: 'foreign', name }));
  }

  /** A null key asks for any element. */
  member(values: Values, key: string | null, at: Place, seen?: Set<Value>): Values {
    // A variable that also holds something of another package may not be the SDK's here.
    const certainty: Certainty = values.has(FOREIGN) ? 'possible' : 'certain';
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
          return only(WELL_KNOWN.test(value.name) ? this.foreign(`${value.name}.${key}`) : FOREIGN);
        case 'derived':
          return only(value);
        case 'constant':
          return value.value === null ? NOTHING : only(UNKNOWN);
        default:
          return only(UNKNOWN);
      }
    });
  }

  #bagMember(bag: Bag, key: string | null, at: Place, seen?: Set<Value>): Values {
    return gather(bag.slots.values(), (slot) => {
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
        for (const slot of value.slots.values()) {
          if (typeof slot.key !== 'string' || !OPTIONS.test(slot.key))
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
