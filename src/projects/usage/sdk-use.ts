// What happens when a program reads, calls or hands over something of the SDK's.

import type { Certainty } from '../../report/report.js';
import { concernOf, hasEffect } from '../../report/rules.js';
import type { Side } from '../../report/severity.js';
import { CONFIG, type Declaration, type Member, SIDES } from '../../sdk/model.js';
import type { Type } from '../../sdk/types.js';
import { remember } from '../../support/collections.js';
import type { Place } from '../program/expression.js';
import { CALLING_CONVENTIONS, type CallingConvention } from './calling-conventions.js';
import { scalarTypeOf } from './fit.js';
import { checkObject, checkProperty, checkSlots, type Walk } from './inputs.js';
import { pathsIn, sitesAlong } from './options.js';
import type { UsageRecorder } from './recorder.js';
import type { SdkIndex, SdkModule, SdkName } from './sdk-index.js';
import { asSpelled, type TrackedSite, type TrackedSites } from './tracked-sites.js';
import {
  type AbstractObject,
  ANYTHING,
  type FlatSlot,
  flatten,
  gather,
  isLiteral,
  isMixed,
  NOTHING,
  NOWHERE,
  type SdkObject,
  SET_UNKNOWN,
  type Slot,
  someScalar,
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
  /** By the enum constant, method or site that each stands for. */
  readonly #made = new Map<object, Value>();
  readonly #held: Record<Side, Map<Member, Values>> = { input: new Map(), output: new Map() };

  constructor(
    readonly sdk: SdkIndex,
    readonly tracked: TrackedSites,
    readonly recorder: UsageRecorder,
    private readonly isYaml: boolean,
  ) {
    this.#convention = CALLING_CONVENTIONS[sdk.conventions.inputsAs];
  }

  sdkObject({ declaration, side, form }: Pick<SdkObject, 'declaration' | 'side' | 'form'>): SdkObject {
    const objects = remember(this.#objects, declaration, () => new Map<string, SdkObject>());
    return remember(objects, `${side} ${form}`, () => ({ kind: 'sdk-object', declaration, side, form }));
  }

  settings(): SdkObject | undefined {
    const declaration = this.sdk.settings();
    return declaration && this.sdkObject({ declaration, side: 'input' });
  }

  /** A value of the class or type, which may be the program's own. */
  instanceOf(type: Value, partial = false): Value[] {
    if (type.kind === 'object') return [type];
    if ((type.kind !== 'sdk-name' && type.kind !== 'sdk-object') || type.declaration.kind === 'enum') return [];
    const form = partial || (type.kind === 'sdk-object' && type.form === 'partial') ? 'partial' : undefined;
    return [this.sdkObject({ declaration: type.declaration, side: type.side ?? 'output', form })];
  }

  /** A copy that remembers the call, so that what a function reads from its parameter also counts for the caller's line. */
  passedAt(object: SdkObject, at: Place): SdkObject {
    if (object.passed) return object;
    const copies = remember(this.#passed, object, () => new Map<Place, SdkObject>());
    return remember(copies, at, () => ({ ...object, passed: { at, object } }));
  }

  /** Notes a line on which the values appear, and returns them. */
  mention(values: Values, at: Place | undefined): Values {
    if (!at || !this.recorder.isRecording) return values;
    for (const value of values)
      this.#mention(value, at, value.kind === 'sdk-name' && isMixed(values) ? 'possible' : 'certain');
    return values;
  }

  #mention(value: Value, at: Place, certainty: Certainty): void {
    const { tracked, recorder } = this;
    if (value.kind === 'derived') {
      if (!isRemoval(value.site)) recorder.note([value.site], at, 'possible');
    } else if (value.kind === 'sdk-name') {
      recorder.note(
        asSpelled(tracked.on(value.declaration, 'name'), value.spelling, value.declaration.identifier),
        at,
        certainty,
      );
      if (value.side === 'input') recorder.note(tracked.onArgsClass(value.declaration), at, certainty);
      recorder.unanalysed.noteDeclaration(value.declaration, at);
      recorder.note(tracked.holdersOfLost(value.declaration), at, 'possible');
    } else if (value.kind === 'sdk-module' && this.sdk.isLostModule(value)) {
      recorder.note(tracked.inModule(value.module), at, 'possible');
    }
  }

  /** Notes a callback on a value from a changed site: in `box.oldId.apply((id) => …)`, the compiler rejects `id` too. */
  noteCallback(values: Values, at: Place): void {
    for (const value of values) if (value.kind === 'derived') this.recorder.note([value.site], at, 'possible');
  }

  /** Notes that code which cannot be followed may do anything with the value. */
  handOver(value: Value, at: Place): void {
    const { tracked, recorder } = this;
    if (value.kind === 'sdk-module') {
      recorder.note(tracked.inModule(value.module), at, 'possible');
      recorder.unanalysed.noteExport(value.module, null, at);
    }
    if (value.kind !== 'sdk-name' && !(value.kind === 'sdk-object' && value.side === 'output')) return;
    const sides = value.side ? [value.side] : SIDES;
    const methods = value.declaration.methods.flatMap((method) => tracked.on(method, 'name'));
    recorder.note([...sides.flatMap((side) => tracked.below(value.declaration, side)), ...methods], at, 'possible');
  }

  member(value: SdkModule | SdkName | SdkObject, key: string | null, at: Place, certainty: Certainty): Values {
    if (key === null) {
      this.handOver(value, at);
      return ANYTHING;
    }
    if (value.kind === 'sdk-object') return this.#read(value, key, at, certainty);
    if (value.kind === 'sdk-name') return this.#staticMember(value, key, at);
    const settings = value.module === CONFIG && !value.side ? this.settings() : undefined;
    if (settings && this.sdk.property(settings.declaration, 'input', key)) {
      return this.#read(settings, key, at, certainty);
    }
    const found = this.sdk.memberOf(value, key);
    const isHandWritten = found?.kind !== 'sdk-name' || found.isSubclass || found.isNew;
    if (isHandWritten && this.recorder.isRecording) this.recorder.unanalysed.noteExport(value.module, key, at);
    return [found ?? UNKNOWN];
  }

  /** `object.key = value`. */
  set({ declaration, side }: SdkObject, key: string, given: Slot): void {
    const property = this.sdk.property(declaration, side, key);
    if (property && this.recorder.isRecording) checkProperty(given, declaration, property, this.#walk(side));
  }

  /** Checks a value against the SDK type that the program declares for it. */
  expect(given: Slot, { declaration, side, form }: SdkObject): void {
    checkObject(given, declaration, this.#walk(side, true), form === 'partial');
  }

  checkSettings(settings: AbstractObject): void {
    const declaration = this.sdk.settings();
    if (declaration) checkSlots(flatten(settings), declaration, [], { ...this.#walk('input'), isYaml: true });
  }

  call(callee: SdkName, args: AbstractObject, certainty: Certainty): Values {
    const { declaration, side } = callee;
    if (declaration.kind === 'enum') return ANYTHING;
    if (this.recorder.isRecording) {
      const slots = flatten(args);
      const walk = { ...this.#walk(side ?? 'input'), certainty };
      if (side) checkSlots(slots, declaration, [args.at], walk);
      else this.#convention.checkInputs(callee, slots, args.at, walk);
      if (!side && declaration.kind === 'resource') this.#checkOptions(declaration, slots);
    }
    if (side === 'input') return [this.sdkObject({ declaration, side, form: 'built' })];
    return union(
      [this.sdkObject({ declaration, side: 'output' })],
      this.#derived(this.tracked.on(declaration, 'name')),
    );
  }

  /** `Resource.get(name, id, state)`. A state's properties are the resource's inputs and outputs, all optional. */
  lookUp({ declaration }: SdkName, args: AbstractObject): Values {
    if (this.recorder.isRecording) {
      const slots = flatten(args);
      this.#checkOptions(declaration, slots);
      for (const side of SIDES) this.#convention.checkState(declaration, slots, this.#walk(side));
    }
    return [this.sdkObject({ declaration, side: 'output' })];
  }

  #checkOptions(resource: Declaration, slots: FlatSlot[]): void {
    this.created.add(resource);
    for (const { values } of slots.filter(this.#convention.mayBeOptions)) {
      for (const path of pathsIn(values.filter(isLiteral).flatMap((options) => flatten(options)))) {
        // A path names a property whatever its type is.
        const sites = sitesAlong(resource, path, this).filter(
          (site) => concernOf(site.finding.rule, site.side) !== 'value',
        );
        this.recorder.mergedCalls.noteDestination(path.at, resource);
        if (path.steps) this.recorder.noteInput(asSpelled(sites, undefined), path.at, path.at);
        else this.recorder.note(sites, path.at, 'possible');
      }
    }
  }

  #staticMember(value: SdkName, key: string, at: Place): Values {
    const { declaration } = value;
    const added = () =>
      declaration.kind === 'enum' ? this.sdk.counterpartOf(declaration, 'input')?.constants.get(key) : undefined;
    const constant = declaration.constants.get(key) ?? added();
    if (!constant) return ANYTHING;
    this.recorder.note(this.tracked.on(value.declaration, 'use', undefined, String(constant.value)), at, 'certain');
    return [remember(this.#made, constant, () => ({ kind: 'constant', value: constant.value }))];
  }

  #read({ declaration, side, passed }: SdkObject, key: string, at: Place, certainty: Certainty): Values {
    const { sdk, tracked, recorder } = this;
    const method = side === 'output' ? sdk.method(declaration, key) : undefined;
    if (method) return [remember(this.#made, method, () => ({ kind: 'sdk-name', declaration: method, side: null }))];
    const property = sdk.property(declaration, side, key);
    const member = property === undefined ? undefined : sdk.members(declaration, side).get(property);
    if (!member) {
      if (side === 'input') return NOTHING;
      if (key === 'id' || key === 'urn') return someScalar('string');
      if (recorder.isRecording) recorder.unanalysed.noteMixin(declaration, key, at);
      return ANYTHING;
    }
    if (recorder.isRecording) recorder.unanalysed.noteType(sdk.expand(member.type), at);

    const sites = tracked.on(declaration, 'use', side, property);
    const used = asSpelled(sites, key, member.identifier);
    recorder.note(used, at, certainty);
    if (passed) recorder.note(used, passed.at, 'possible');
    // The program may compare an enum's value with a constant that the new release lacks.
    const held = recorder.isRecording ? sdk.resolve(member.type, side) : undefined;
    if (held?.kind === 'enum') recorder.note(tracked.on(held, 'use'), at, 'possible');
    return remember(this.#held[side], member, () => [
      ...this.#typed(member.type, side),
      ...this.#derived(sites),
      ...contentOf(member),
    ]);
  }

  #derived(sites: TrackedSite[]): Value[] {
    return sites
      .filter((site) => concernOf(site.finding.rule, site.side) === 'value' || isRemoval(site))
      .map((site) => remember(this.#made, site, () => ({ kind: 'derived', site })));
  }

  /** The values that a property of the type holds, as far as they lead to more of the SDK. */
  #typed(type: Type, side: Side): Values {
    if (type.kind === 'union') return gather(type.options, (option) => this.#typed(option, side));
    if (type.kind === 'list' || type.kind === 'map') {
      const slot = {
        at: NOWHERE,
        key: null,
        values: this.#typed(type.of, side),
        assures: scalarTypeOf(type.of),
        inline: false,
        added: false,
      };
      return [{ kind: 'object', at: NOWHERE, role: 'shape', form: type.kind, slots: [slot] }];
    }
    const declaration = this.sdk.resolve(type, side);
    return declaration?.kind === 'type' ? [this.sdkObject({ declaration, side })] : NOTHING;
  }

  #walk(side: Side, writtenOnly = false): Walk {
    const { sdk, tracked, recorder, isYaml } = this;
    return { sdk, tracked, recorder, side, isYaml, certainty: 'certain', through: [], inside: [], writtenOnly };
  }
}

const MISSING: Value = { kind: 'constant', value: null };

/** What is known of a property's value, besides the types of the SDK that it holds. */
function contentOf({ optional, type }: Member): Values {
  const scalar = scalarTypeOf(type);
  if (!scalar) return optional === false ? [SET_UNKNOWN] : ANYTHING;
  return optional ? [...someScalar(scalar), MISSING] : someScalar(scalar);
}

function isRemoval({ finding }: TrackedSite): boolean {
  return hasEffect(finding.rule, 'removes');
}
