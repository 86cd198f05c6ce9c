// Walks what a program passes to the SDK alongside the types that the old release expects there.

import type { Certainty } from '../../report/report.js';
import { hasEffect } from '../../report/rules.js';
import type { Side } from '../../report/severity.js';
import type { Declaration } from '../../sdk/model.js';
import { leavesOf, type Type } from '../../sdk/types.js';
import { type Place, SPREAD } from '../program/expression.js';
import type { UsageRecorder } from './recorder.js';
import type { SdkIndex } from './sdk-index.js';
import type { TrackedSite, TrackedSites } from './tracked-sites.js';
import {
  type AbstractObject,
  type FlatSlot,
  flatten,
  hidesContent,
  isLiteral,
  type Slot,
  type Values,
} from './values.js';

/** The state of one walk from a call down into its nested values. */
export interface Walk {
  sdk: SdkIndex;
  tracked: TrackedSites;
  recorder: UsageRecorder;
  side: Side;
  /** Lines that pass on a value written elsewhere. The compiler complains there, not where the value is. */
  through: Place[];
  /** The literals that the walk is inside, so that one which holds itself is entered once. */
  inside: AbstractObject[];
  /** Against a type annotation, only what is written out counts: the rest is judged where it reaches the SDK. */
  writtenOnly?: boolean;
}

type Given = Pick<Slot, 'at' | 'values' | 'inline'>;

/** Checks the value that is given for a resource's or function's arguments, or for a nested type. */
export function checkObject(given: Given, declaration: Declaration, outer: Walk, partial = false): void {
  const walk = passing(given, outer);
  if (hidesContent(given.values)) noteHidden(walk.tracked.below(declaration, walk.side), given.at, outer);
  for (const object of literalsIn(given.values, walk)) {
    const omittedAt = given.inline ? [given.at] : [object.at];
    checkSlots(flatten(object), declaration, partial ? [] : omittedAt, step(walk, [], object));
  }
}

/** `omittedAt` is where a missing property is reported. */
export function checkSlots(slots: FlatSlot[], declaration: Declaration, omittedAt: Place[], walk: Walk): void {
  const { sdk, tracked, side } = walk;
  const hidden = slots.filter(({ key }) => typeof key !== 'string');
  const propertyOf = (key: Slot['key']) =>
    typeof key === 'string' ? (sdk.property(declaration, side, key) ?? newProperty(key, declaration, walk)) : undefined;
  for (const slot of slots) {
    const property = propertyOf(slot.key);
    if (property === undefined) continue;
    const inner = slot.spreads ? step(walk, [...slot.spreads, ...omittedAt]) : walk;
    checkProperty(slot, declaration, property, inner);
  }

  const omissions = tracked.on(declaration, 'omit', side);
  for (const { at } of hidden) {
    const others = tracked.below(declaration, side).filter((site) => !omissions.includes(site));
    noteHidden(others, at, walk);
  }
  if (omittedAt.length === 0) return;
  // An omission is certain only where no slot could supply the property. Otherwise each doubtful slot is a possible one.
  for (const site of omissions) {
    const candidates = slots.filter(({ key }) => propertyOf(key) === site.property);
    if (candidates.some(({ added, values }) => !added && isAlwaysSet(values))) continue;
    const doubts = [...candidates, ...hidden];
    if (doubts.length === 0) for (const at of omittedAt) note([site], at, 'certain', walk);
    else for (const { at } of doubts) noteHidden([site], at, walk);
    if (doubts.some(({ key, added }) => added || key === SPREAD))
      for (const at of omittedAt) noteHidden([site], at, walk);
  }
}

/** A program may already give an input that only the new release has. */
function newProperty(key: string, declaration: Declaration, { tracked, side }: Walk): string | undefined {
  const names = tracked.on(declaration, 'omit', side).flatMap((site) => site.property ?? []);
  return names.find((name) => name.toLowerCase() === key.replaceAll('_', '').toLowerCase());
}

export function checkProperty(given: Given, declaration: Declaration, property: string, walk: Walk): void {
  const sites = walk.tracked.on(declaration, 'use', walk.side, property);
  note(sites, given.at, 'certain', walk);
  for (const site of sites) {
    if (hasEffect(site.finding.rule, 'retypes') && site.finding.severity !== 'info') noteContent(given, site, walk);
  }
  const member = walk.sdk.members(declaration, walk.side).get(property);
  if (!member) return;
  walk.recorder.unanalysed.noteType(walk.sdk.expand(member.type), given.at);
  checkValue(given, member.type, walk);
}

function checkValue(given: Given, type: Type, walk: Walk): void {
  const { sdk, tracked, side } = walk;
  if (type.kind === 'union') {
    for (const option of type.options) checkValue(given, option, walk);
  } else if (type.kind === 'list' || type.kind === 'map') {
    const held = leavesOf(type).flatMap(({ leaf }) => sdk.resolve(leaf, side) ?? []);
    if (held.length === 0) return;
    const hide = (at: Place) =>
      noteHidden(
        held.flatMap((declaration) => tracked.below(declaration, side)),
        at,
        walk,
      );
    if (hidesContent(given.values)) hide(given.at);
    for (const object of literalsIn(given.values, walk)) {
      const within = step(passing(given, walk), [], object);
      for (const slot of flatten(object)) {
        const inner = slot.spreads ? step(within, slot.spreads) : within;
        if (slot.key === SPREAD) hide(slot.at);
        else checkValue(slot, type.of, inner);
      }
    }
  } else {
    const declaration = sdk.resolve(type, side);
    if (declaration?.kind === 'enum') checkEnum(given, declaration, walk);
    else if (declaration) checkObject(given, declaration, walk);
  }
}

function checkEnum({ at, values }: Given, declaration: Declaration, walk: Walk): void {
  for (const value of values) {
    if (value.kind === 'constant')
      note(walk.tracked.on(declaration, 'use', undefined, String(value.value)), at, 'certain', walk);
  }
  if (hidesContent(values) || values.some(({ kind }) => kind === 'scalar')) {
    noteHidden(walk.tracked.on(declaration, 'use'), at, walk);
  }
}

/** The lines of a retyped property's value, each of which may no longer fit. */
function noteContent({ values, inline }: Given, site: TrackedSite, walk: Walk): void {
  // A written string already fits a type that was narrowed to `map<string>` or `list<string>`.
  const takesStrings = /^(?:map|list)<string>$/.test(site.finding.after ?? '');
  const isString = ({ values }: Slot) =>
    values.every((value) => value.kind === 'constant' && typeof value.value === 'string');
  for (const object of inline ? literalsIn(values, walk) : []) {
    for (const slot of object.slots) {
      if (!(takesStrings && isString(slot))) walk.recorder.note([site], slot.at, 'possible');
      noteContent(slot, site, step(walk, [], object));
    }
  }
}

/** The walk after it has gone through more lines, or into a literal. */
function step(walk: Walk, lines: Place[], literal?: AbstractObject): Walk {
  return { ...walk, through: walk.through.concat(lines), inside: walk.inside.concat(literal ?? []) };
}

/** A value that is written elsewhere passes through the line that gives it. */
function passing({ at, inline }: Given, walk: Walk): Walk {
  return inline ? walk : step(walk, [at]);
}

function literalsIn(values: Values, { inside }: Walk): AbstractObject[] {
  return values.filter(isLiteral).filter((object) => !inside.includes(object));
}

function isAlwaysSet(values: Values): boolean {
  const mayBeUnset = values.some((value) =>
    value.kind === 'constant' ? value.value === null : value.kind === 'unknown' || value.kind === 'foreign',
  );
  return values.length > 0 && !mayBeUnset;
}

/** A value whose content cannot be seen may concern any of the sites. */
function noteHidden(sites: TrackedSite[], at: Place, walk: Walk): void {
  if (!walk.writtenOnly) note(sites, at, 'possible', walk);
}

function note(sites: TrackedSite[], at: Place, certainty: Certainty, { recorder, through }: Walk): void {
  if (sites.length === 0) return;
  recorder.note(sites, at, certainty);
  for (const place of through) recorder.note(sites, place, 'possible');
}
