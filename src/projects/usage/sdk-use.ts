// What happens when a program reads, calls or hands over something of the SDK's.

import type { Certainty, Side } from '../../report/report.js';
import { concernOf, hasEffect } from '../../report/rules.js';
import { CONFIG, type Declaration, type Member, SIDES } from '../../sdk/model.js';
import type { Type } from '../../sdk/types.js';
import { remember } from '../../support/collections.js';
import type { Place } from '../program/expression.js';
import { CALLING_CONVENTIONS, type CallingConvention } from './calling-conventions.js';
import { checkObject, checkProperty, checkSlots, type Walk } from './inputs.js';
import type { Ledger, Watch } from './ledger.js';
import { pathsIn, watchesAlong } from './options.js';
import type { SdkIndex } from './sdk-index.js';
import {
  ANYTHING,
  type Bag,
  type FlatSlot,
  flatten,
  gather,
  isLiteral,
  NOTHING,
  NOWHERE,
  SCALAR,
  type SdkModule,
  type SdkName,
  type SdkObject,
  type Slot,
  UNKNOWN,
  union,
  type Value,
  type Values,
} from './values.js';

export class SdkUse {
  /** The resources that the program creates. */
  readonly created = new Set<Declaration>();
  readonly #convention: CallingConvention;
  // Values are compared by identity, so each is made once.
  readonly #objects = new Map<Declaration, Map<string, SdkObject>>();
  readonly #passed = new Map<SdkObject, Map<Place, SdkObject>>();
  readonly #made = new Map<object, Value>();
  readonly #held: Record<Side, Map<Member, Values>> = { input: new Map(), output: new Map() };

  constructor(
    readonly sdk: SdkIndex,
    readonly ledger: Ledger,
  ) {
    this.#convention = CALLING_CONVENTIONS[sdk.conventions.inputsAs];
  }

  object({ owner, side, form }: Pick<SdkObject, 'owner' | 'side' | 'form'>): SdkObject {
    const objects = remember(this.#objects, owner, () => new Map<string, SdkObject>());
    return remember(objects, `${side} ${form}`, () => ({ kind: 'sdk-object', owner, side, form }));
  }

  settings(): SdkObject | undefined {
    const owner = this.sdk.settings();
    return owner && this.object({ owner, side: 'input' });
  }

  /** A value of the class or type, which may be the program's own. */
  instanceOf(type: Value, partial = false): Value[] {
    if (type.kind === 'bag') return [type];
    if ((type.kind !== 'sdk-name' && type.kind !== 'sdk-object') || type.owner.kind === 'enum') return [];
    const form = partial || (type.kind === 'sdk-object' && type.form === 'partial') ? 'partial' : undefined;
    return [this.object({ owner: type.owner, side: type.side ?? 'output', form })];
  }

  passedAt(object: SdkObject, at: Place): SdkObject {
    if (object.passed) return object;
    const copies = remember(this.#passed, object, () => new Map<Place, SdkObject>());
    return remember(copies, at, () => ({ ...object, passed: { at, object } }));
  }

  /** Notes a line on which the values appear, and returns them. */
  mention(values: Values, at: Place | undefined): Values {
    if (at && this.ledger.isOpen) for (const value of values) this.#mention(value, at);
    return values;
  }

  #mention(value: Value, at: Place): void {
    const { ledger } = this;
    if (value.kind === 'derived') {
      if (!isRemoval(value.watch)) ledger.note([value.watch], at, 'possible');
    } else if (value.kind === 'sdk-name') {
      ledger.note(ledger.on(value.owner, 'name'), at, 'certain');
      if (value.side === 'input') ledger.note(ledger.onArgsClass(value.owner), at, 'certain');
      ledger.unanalysed.noteOwner(value.owner, at);
      ledger.note(ledger.holdersOfLost(value.owner), at, 'possible');
    } else if (value.kind === 'sdk-module' && this.sdk.isLostModule(value)) {
      ledger.note(ledger.inModule(value.module), at, 'possible');
    }
  }

  /** What comes from something removed has no type, so the compiler rejects the callbacks that are given it. */
  callBackWith(values: Values, at: Place): void {
    for (const value of values) if (value.kind === 'derived') this.ledger.note([value.watch], at, 'possible');
  }

  /** Notes that code which cannot be followed may do anything with the value. */
  handOver(value: Value, at: Place): void {
    const { ledger } = this;
    if (value.kind === 'sdk-module') {
      ledger.note(ledger.inModule(value.module), at, 'possible');
      ledger.unanalysed.noteExport(value.module, null, at);
    }
    if (value.kind !== 'sdk-name' && !(value.kind === 'sdk-object' && value.side === 'output')) return;
    const sides = value.side ? [value.side] : SIDES;
    const methods = value.owner.methods.flatMap((method) => ledger.on(method, 'name'));
    ledger.note([...sides.flatMap((side) => ledger.below(value.owner, side)), ...methods], at, 'possible');
  }

  member(value: SdkModule | SdkName | SdkObject, key: string | null, at: Place, certainty: Certainty): Values {
    if (key === null) {
      this.handOver(value, at);
      return ANYTHING;
    }
    if (value.kind === 'sdk-object') return this.#read(value, key, at, certainty);
    if (value.kind === 'sdk-name') return this.#staticMember(value, key, at);
    const settings = value.module === CONFIG && !value.side ? this.settings() : undefined;
    if (settings && this.sdk.property(settings.owner, 'input', key)) {
      return this.#read(settings, key, at, certainty);
    }
    const found = this.sdk.memberOf(value, key);
    const isHandWritten = found?.kind !== 'sdk-name' || found.isSubclass;
    if (isHandWritten && this.ledger.isOpen) this.ledger.unanalysed.noteExport(value.module, key, at);
    return [found ?? UNKNOWN];
  }

  /** `object.key = value`. */
  set({ owner, side }: SdkObject, key: string, given: Slot): void {
    const property = this.sdk.property(owner, side, key);
    if (property && this.ledger.isOpen) checkProperty(given, owner, property, this.#walk(side));
  }

  /** Checks a value against the SDK type that the program declares for it. */
  expect(given: Slot, { owner, side, form }: SdkObject): void {
    checkObject(given, owner, this.#walk(side, true), form === 'partial');
  }

  checkSettings(settings: Bag): void {
    const owner = this.sdk.settings();
    if (owner) checkSlots(flatten(settings), owner, [], this.#walk('input'));
  }

  call(callee: SdkName, args: Bag): Values {
    const { owner, side } = callee;
    if (owner.kind === 'enum') return ANYTHING;
    if (this.ledger.isOpen) {
      const slots = flatten(args);
      if (side) checkSlots(slots, owner, [args.at], this.#walk(side));
      else this.#convention.checkInputs(callee, slots, args.at, this.#walk('input'));
      if (!side && owner.kind === 'resource') this.#checkOptions(owner, slots);
    }
    if (side === 'input') return [this.object({ owner, side, form: 'built' })];
    return union([this.object({ owner, side: 'output' })], this.#derived(this.ledger.on(owner, 'name')));
  }

  /** `Resource.get(name, id, state)`. A state's properties are the resource's inputs and outputs, all optional. */
  lookUp({ owner }: SdkName, args: Bag): Values {
    if (this.ledger.isOpen) {
      const slots = flatten(args);
      this.#checkOptions(owner, slots);
      for (const side of SIDES) this.#convention.checkState(owner, slots, this.#walk(side));
    }
    return [this.object({ owner, side: 'output' })];
  }

  #checkOptions(resource: Declaration, slots: FlatSlot[]): void {
    this.created.add(resource);
    for (const { values } of slots.filter(this.#convention.mayBeOptions)) {
      for (const path of pathsIn(values.filter(isLiteral).flatMap((options) => flatten(options)))) {
        this.ledger.note(watchesAlong(resource, path, this), path.at, path.steps ? 'certain' : 'possible');
      }
    }
  }

  #staticMember(value: SdkName, key: string, at: Place): Values {
    const constant = value.owner.constants.get(key);
    if (!constant) return ANYTHING;
    this.ledger.note(this.ledger.on(value.owner, 'use', undefined, String(constant.value)), at, 'certain');
    return [remember(this.#made, constant, () => ({ kind: 'constant', value: constant.value }))];
  }

  #read({ owner, side, passed }: SdkObject, key: string, at: Place, certainty: Certainty): Values {
    const { sdk, ledger } = this;
    const method = side === 'output' ? sdk.method(owner, key) : undefined;
    if (method) return [remember(this.#made, method, () => ({ kind: 'sdk-name', owner: method, side: null }))];
    const property = sdk.property(owner, side, key);
    const member = property === undefined ? undefined : sdk.members(owner, side).get(property);
    if (!member) {
      if (side === 'input') return NOTHING;
      if (key === 'id' || key === 'urn') return [SCALAR];
      if (ledger.isOpen) ledger.unanalysed.noteMixin(owner, key, at);
      return ANYTHING;
    }
    if (ledger.isOpen) ledger.unanalysed.noteType(sdk.expand(member.type), at);

    const watches = ledger.on(owner, 'use', side, property);
    ledger.note(watches, at, certainty);
    if (passed) ledger.note(watches, passed.at, 'possible');
    // The program may compare an enum with the value that is gone.
    const held = ledger.isOpen ? sdk.resolve(member.type, side) : undefined;
    if (held?.kind === 'enum') ledger.note(ledger.on(held, 'use'), at, 'possible');
    return remember(this.#held[side], member, () => [
      ...this.#typed(member.type, side),
      ...this.#derived(watches),
      isPlain(member) ? SCALAR : UNKNOWN,
    ]);
  }

  #derived(watches: Watch[]): Value[] {
    return watches
      .filter((watch) => concernOf(watch.finding.rule, watch.site.side) === 'value' || isRemoval(watch))
      .map((watch) => remember(this.#made, watch, () => ({ kind: 'derived', watch })));
  }

  #typed(type: Type, side: Side): Values {
    if (type.kind === 'union') return gather(type.options, (option) => this.#typed(option, side));
    if (type.kind === 'list' || type.kind === 'map') {
      const slot = { at: NOWHERE, key: null, values: this.#typed(type.of, side), inline: false, added: false };
      return [{ kind: 'bag', at: NOWHERE, role: 'shape', slots: [slot] }];
    }
    const owner = this.sdk.resolve(type, side);
    return owner?.kind === 'type' ? [this.object({ owner, side })] : NOTHING;
  }

  #walk(side: Side, writtenOnly = false): Walk {
    return { sdk: this.sdk, ledger: this.ledger, side, through: [], inside: [], writtenOnly };
  }
}

function isPlain({ optional, type }: Member): boolean {
  return !optional && /^(?:string|integer|number|boolean)$/.test(type.kind);
}

function isRemoval({ finding }: Watch): boolean {
  return hasEffect(finding.rule, 'removes');
}
