// Walks what a program passes to the SDK alongside the types that the old release expects there.

import type { Certainty, Side } from '../../report/report.js';
import { hasEffect } from '../../report/rules.js';
import type { Declaration } from '../../sdk/model.js';
import { leavesOf, type Type } from '../../sdk/types.js';
import { type Place, SPREAD } from '../program/expression.js';
import type { Ledger, Watch } from './ledger.js';
import type { SdkIndex } from './sdk-index.js';
import { type Bag, type FlatSlot, flatten, hidesContent, isLiteral, type Slot, type Values } from './values.js';

export interface Walk {
  sdk: SdkIndex;
  ledger: Ledger;
  side: Side;
  /** Lines that pass on a value written elsewhere. The compiler complains there, not where the value is. */
  through: Place[];
  /** The literals that the walk is inside. */
  inside: Bag[];
  /** Against a type annotation, only what is written out counts: the rest is judged where it reaches the SDK. */
  writtenOnly?: boolean;
}

type Given = Pick<Slot, 'at' | 'values' | 'inline'>;

/** Checks the value that is given for an owner's arguments or for a nested type. */
export function checkObject(given: Given, owner: Declaration, outer: Walk, partial = false): void {
  const walk = passing(given, outer);
  if (hidesContent(given.values)) noteHidden(walk.ledger.below(owner, walk.side), given.at, outer);
  for (const bag of literalsIn(given.values, walk)) {
    const omittedAt = given.inline ? [given.at] : [bag.at];
    checkSlots(flatten(bag), owner, partial ? [] : omittedAt, step(walk, [], bag));
  }
}

/** `omittedAt` is where a missing property is reported. */
export function checkSlots(slots: FlatSlot[], owner: Declaration, omittedAt: Place[], walk: Walk): void {
  const { sdk, ledger, side } = walk;
  const hidden = slots.filter(({ key }) => typeof key !== 'string');
  const propertyOf = (key: Slot['key']) =>
    typeof key === 'string' ? (sdk.property(owner, side, key) ?? newProperty(key, owner, walk)) : undefined;
  for (const slot of slots) {
    const property = propertyOf(slot.key);
    if (property === undefined) continue;
    const inner = slot.spreads ? step(walk, [...slot.spreads, ...omittedAt]) : walk;
    checkProperty(slot, owner, property, inner);
  }

  const omissions = ledger.on(owner, 'omit', side);
  for (const { at } of hidden) {
    const others = ledger.below(owner, side).filter((watch) => !omissions.includes(watch));
    noteHidden(others, at, walk);
  }
  if (omittedAt.length === 0) return;
  for (const watch of omissions) {
    const candidates = slots.filter(({ key }) => propertyOf(key) === watch.site.property);
    if (candidates.some(({ added, values }) => !added && isAlwaysSet(values))) continue;
    const doubts = [...candidates, ...hidden];
    if (doubts.length === 0) for (const at of omittedAt) note([watch], at, 'certain', walk);
    else for (const { at } of doubts) noteHidden([watch], at, walk);
    if (doubts.some(({ key, added }) => added || key === SPREAD))
      for (const at of omittedAt) noteHidden([watch], at, walk);
  }
}

/** A program may already give an input that only the new release has. */
function newProperty(key: string, owner: Declaration, { ledger, side }: Walk): string | undefined {
  const names = ledger.on(owner, 'omit', side).flatMap(({ site }) => site.property ?? []);
  return names.find((name) => name.toLowerCase() === key.replaceAll('_', '').toLowerCase());
}

export function checkProperty(given: Given, owner: Declaration, property: string, walk: Walk): void {
  const watches = walk.ledger.on(owner, 'use', walk.side, property);
  note(watches, given.at, 'certain', walk);
  for (const watch of watches) {
    if (hasEffect(watch.finding.rule, 'retypes') && watch.finding.severity !== 'info') noteContent(given, watch, walk);
  }
  const member = walk.sdk.members(owner, walk.side).get(property);
  if (!member) return;
  walk.ledger.unanalysed.noteType(walk.sdk.expand(member.type), given.at);
  checkValue(given, member.type, walk);
}

function checkValue(given: Given, type: Type, walk: Walk): void {
  const { sdk, ledger, side } = walk;
  if (type.kind === 'union') {
    for (const option of type.options) checkValue(given, option, walk);
  } else if (type.kind === 'list' || type.kind === 'map') {
    const held = leavesOf(type).flatMap(({ leaf }) => sdk.resolve(leaf, side) ?? []);
    if (held.length === 0) return;
    const hide = (at: Place) =>
      noteHidden(
        held.flatMap((owner) => ledger.below(owner, side)),
        at,
        walk,
      );
    if (hidesContent(given.values)) hide(given.at);
    for (const bag of literalsIn(given.values, walk)) {
      const within = step(passing(given, walk), [], bag);
      for (const slot of flatten(bag)) {
        const inner = slot.spreads ? step(within, slot.spreads) : within;
        if (slot.key === SPREAD) hide(slot.at);
        else checkValue(slot, type.of, inner);
      }
    }
  } else {
    const owner = sdk.resolve(type, side);
    if (owner?.kind === 'enum') checkEnum(given, owner, walk);
    else if (owner) checkObject(given, owner, walk);
  }
}

function checkEnum({ at, values }: Given, owner: Declaration, walk: Walk): void {
  for (const value of values) {
    if (value.kind === 'constant')
      note(walk.ledger.on(owner, 'use', undefined, String(value.value)), at, 'certain', walk);
  }
  if (hidesContent(values) || values.some(({ kind }) => kind === 'scalar')) {
    noteHidden(walk.ledger.on(owner, 'use'), at, walk);
  }
}

/** The lines of a retyped property's value, each of which may no longer fit. */
function noteContent({ values, inline }: Given, watch: Watch, walk: Walk): void {
  const takesStrings = /^(?:map|list)<string>$/.test(watch.finding.after ?? '');
  const isString = ({ values }: Slot) =>
    values.every((value) => value.kind === 'constant' && typeof value.value === 'string');
  for (const bag of inline ? literalsIn(values, walk) : []) {
    for (const slot of bag.slots) {
      if (!(takesStrings && isString(slot))) walk.ledger.note([watch], slot.at, 'possible');
      noteContent(slot, watch, step(walk, [], bag));
    }
  }
}

/** The walk after it has gone through more lines, or into a literal. */
function step({ sdk, ledger, side, through, inside, writtenOnly }: Walk, lines: Place[], literal?: Bag): Walk {
  return { sdk, ledger, side, through: through.concat(lines), inside: inside.concat(literal ?? []), writtenOnly };
}

function passing({ at, inline }: Given, walk: Walk): Walk {
  return inline ? walk : step(walk, [at]);
}

function literalsIn(values: Values, { inside }: Walk): Bag[] {
  return values.filter(isLiteral).filter((bag) => !inside.includes(bag));
}

function isAlwaysSet(values: Values): boolean {
  const mayBeUnset = values.some((value) =>
    value.kind === 'constant' ? value.value === null : value.kind === 'unknown' || value.kind === 'foreign',
  );
  return values.length > 0 && !mayBeUnset;
}

function noteHidden(watches: Watch[], at: Place, walk: Walk): void {
  if (!walk.writtenOnly) note(watches, at, 'possible', walk);
}

function note(watches: Watch[], at: Place, certainty: Certainty, { ledger, through }: Walk): void {
  if (watches.length === 0) return;
  ledger.note(watches, at, certainty);
  for (const place of through) ledger.note(watches, place, 'possible');
}
