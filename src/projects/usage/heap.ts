// The values that a program's variables and objects may hold. They only ever grow, so following a program ends.

import type { Certainty } from '../../report/report.js';
import { remember } from '../../support/collections.js';
import {
  type Assurance,
  type Expression,
  type Lambda,
  type Literal,
  type LiteralEntry,
  type Name,
  type Place,
  SPREAD,
  type Variable,
} from '../program/expression.js';
import type { ModuleGraph } from './module-graph.js';
import type { SdkUse } from './sdk-use.js';
import {
  type AbstractObject,
  ANYTHING,
  assured,
  FOREIGN,
  gather,
  isMixed,
  isPosition,
  NOTHING,
  SET_FOREIGN,
  type Slot,
  SMALL_SET,
  union,
  type Value,
  type Values,
} from './values.js';

/** Resource options that refer to a resource without reading its outputs: `parent`, `dependsOn`, `deleted_with`. */
const REFERENCES = /^(?:parent|depends_?on|providers?|(?:deleted|replace)_?with)$/i;
/** Modules and globals with a member that `library.ts` or `calls.ts` knows by name: `pulumi.Output`, `Object`. */
const WELL_KNOWN =
  /^(?:pulumi(?:\.Output|\.ResourceOptions|\.runtime|\.output)?|module|importlib|console|JSON|json|Object|Array|Promise|copy|asyncio|typing)$/;

/** A variable's cell, or a slot of an object. */
interface Holder {
  values: Values;
}

type SlotFacts = Pick<Slot, 'at' | 'key'> & Partial<Slot>;

export class Heap {
  /** Goes up whenever a set grows. The analysis ends after a pass that leaves it as it was. */
  version = 0;
  readonly #variables = new Map<Variable, Holder>();
  readonly #literals = new Map<Literal, AbstractObject>();
  readonly #madeObjects = new Map<object, AbstractObject>();
  /** The slots that no literal spells out, by the piece of the program that fills each. */
  readonly #filled = new Map<AbstractObject, Map<object, Slot>>();
  /**
   * A parameter may be given thousands of values, one by one. Copying its list each time would be quadratic, so a large
   * one grows in place, with a `Set` beside it to find repeats.
   */
  readonly #largeSets = new Map<Holder, { list: Value[]; known: Set<Value> }>();

  constructor(
    readonly use: SdkUse,
    readonly modules: ModuleGraph,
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
    const largeSet = holder.values.length > SMALL_SET ? this.#largeSets.get(holder) : undefined;
    if (largeSet) {
      for (const value of values) {
        if (largeSet.known.has(value)) continue;
        largeSet.known.add(value);
        largeSet.list.push(value);
        this.version++;
      }
      return;
    }
    const all = union(holder.values, values);
    if (all === holder.values) return;
    this.version++;
    holder.values = all;
    if (all.length <= SMALL_SET) return;
    const list = [...all];
    holder.values = list;
    this.#largeSets.set(holder, { list, known: new Set(all) });
  }

  /** The object that a call or a rest parameter creates. `origin` is any piece of the program that identifies it. */
  objectFor(origin: object, at: Place, form?: Literal['form']): AbstractObject {
    return remember(this.#madeObjects, origin, () => ({
      kind: 'object',
      at,
      role: 'data',
      form,
      slots: [],
      self: undefined,
    }));
  }

  /** The object of a literal, whose first slots are its entries. */
  build(literal: Literal, evaluate: (expression: Expression) => Values): AbstractObject {
    const { at, role, form, self, entries } = literal;
    const object = remember(
      this.#literals,
      literal,
      (): AbstractObject => ({ kind: 'object', at, role, form, slots: entries.map(slotFor), self }),
    );
    const { slots } = object;
    for (let index = 0; index < entries.length; index++) {
      const entry = entries[index];
      const slot = slots[index];
      if (!entry || !slot || (entry.value.kind === 'constant' && slot.values.length > 0)) continue;
      this.#add(slot, evaluate(entry.value));
    }
    return object;
  }

  /** Adds values to a slot that no literal spells out. Each `origin` has a slot of its own in the object. */
  fill(object: AbstractObject, origin: object, facts: SlotFacts, values: Values): void {
    const slots = remember(this.#filled, object, () => new Map<object, Slot>());
    let slot = slots.get(origin);
    if (!slot) {
      slot = emptySlot(facts);
      slots.set(origin, slot);
      object.slots.push(slot);
    }
    this.#add(slot, values);
  }

  /** A later change to an object: `target.key = values`. */
  store(targets: Values, origin: object, { at, key }: Pick<Slot, 'at' | 'key'>, values: Values): void {
    for (const target of targets) {
      if (target.kind === 'object' && target.role !== 'shape') {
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
    const certainty: Certainty = isMixed(values, key) ? 'possible' : 'certain';
    const held = gather(values, (value) => {
      switch (value.kind) {
        case 'object':
          return seen?.has(value) ? NOTHING : this.#objectMember(value, key, at, seen);
        case 'sdk-module':
        case 'sdk-name':
        case 'sdk-object':
          return this.use.member(value, key, at, certainty);
        case 'module':
          return this.modules.member(value.stem, key, at.file);
        case 'foreign':
          // Every resource has these.
          if (!WELL_KNOWN.test(value.name)) return [key === 'id' || key === 'urn' ? SET_FOREIGN : FOREIGN];
          return [key === 'default' ? value : this.modules.foreign(`${value.name}.${key}`)];
        case 'derived':
          return [value];
        case 'constant':
          return value.value === null ? NOTHING : ANYTHING;
        default:
          return ANYTHING;
      }
    });
    const assurance = declaredAssurance(values, key);
    return assurance ? assured(held, assurance) : held;
  }

  #objectMember(object: AbstractObject, key: string | null, at: Place, seen?: Set<Value>): Values {
    if (object.keepsReads) this.fill(object, at, { at, key }, NOTHING);
    return gather(object.slots, (slot) => {
      // A list that is spread or sliced moves its elements to other positions.
      if (slot.key === SPREAD)
        return this.member(slot.values, isPosition(key) ? null : key, at, (seen ?? new Set()).add(object));
      return key === null || slot.key === null || slot.key === key ? slot.values : NOTHING;
    });
  }

  /** Notes that the values, and all that they hold, reach code that cannot be followed. */
  handOver(values: Values, at: Place, isExempt?: (value: Value) => boolean): void {
    if (!this.use.recorder.isRecording) return;
    const reached = new Set(values);
    for (const value of reached) {
      if (value.kind === 'object') {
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

/** What all the types that are declared for the values say of a member. */
function declaredAssurance(values: Values, key: string | null): Assurance | undefined {
  let assurance: Assurance | undefined;
  for (const value of values) {
    if (value.kind !== 'object' || value.role === 'data') continue;
    const declared = value.slots.find((slot) => slot.key === key || slot.key === null);
    if (!declared) continue;
    if (!declared.assures || declared.assures !== (assurance ?? declared.assures)) return undefined;
    assurance = declared.assures;
  }
  return assurance;
}

const emptyHolder = (): Holder => ({ values: NOTHING });

const slotFor = (entry: LiteralEntry) => emptySlot(entry, entry.value.kind === 'literal');

function emptySlot(facts: SlotFacts, inline = facts.inline ?? false): Slot {
  const { at, key, keywords, without, assures, added = false } = facts;
  return { at, key, keywords, without, assures, inline, added, values: NOTHING };
}
