// Walks what a program passes to the SDK alongside the types that the old release expects there.

import type { Certainty } from '../../report/report.js';
import { hasEffect } from '../../report/rules.js';
import type { Declaration } from '../../sdk/model.js';
import { leavesOf, type Type } from '../../sdk/types.js';
import { type Place, SPREAD } from '../program/expression.js';
import { elementsOf, type FitContext, fitOf, fitOfProperty, type Retyping, retypingOf } from './fit.js';
import type { UsageRecorder } from './recorder.js';
import { bareName } from './sdk-index.js';
import { asSpelled, type TrackedSite, type TrackedSites } from './tracked-sites.js';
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
export interface Walk extends FitContext {
  tracked: TrackedSites;
  recorder: UsageRecorder;
  /** The most that a use can be. It is less than certain where the value may be meant for another type. */
  certainty: Certainty;
  /** The object or property that the walk has reached, as the program writes it. */
  written?: Place;
  /** Lines that pass on a value written elsewhere. The compiler complains there, not where the value is. */
  through: Place[];
  /** Against a type annotation, only what is written out counts: the rest is judged where it reaches the SDK. */
  writtenOnly?: boolean;
}

type Given = Pick<Slot, 'at' | 'values' | 'inline'> & Partial<Pick<Slot, 'key'>>;

/** Checks the value that is given for a resource's or function's arguments, or for a nested type. */
export function checkObject(given: Given, declaration: Declaration, outer: Walk, partial = false): void {
  const walk = passing(given, outer);
  if (hidesContent(given.values)) noteHidden(walk.tracked.below(declaration, walk.side), given.at, outer);
  for (const object of literalsIn(given.values, walk)) {
    const omittedAt = given.inline ? [given.at] : [object.at];
    const inner = arriving(object.at, declaration, step(walk, [], object));
    // A list in place of an object is written for a new type.
    if (object.form === 'list') for (const slot of flatten(object)) checkObject(slot, declaration, inner, partial);
    else checkSlots(flatten(object), declaration, partial ? [] : omittedAt, inner);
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
    const inner = arriving(slot.at, declaration, slot.spreads ? step(walk, [...slot.spreads, ...omittedAt]) : walk);
    if (property !== undefined) checkProperty(slot, declaration, property, inner);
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
  return names.find((name) => bareName(name) === bareName(key));
}

export function checkProperty(given: Given, declaration: Declaration, property: string, walk: Walk): void {
  const member = walk.sdk.members(declaration, walk.side).get(property);
  const spelling = typeof given.key === 'string' ? given.key : undefined;
  for (const site of asSpelled(
    walk.tracked.on(declaration, 'use', walk.side, property),
    spelling,
    member?.identifier,
  )) {
    if (hasEffect(site.finding.rule, 'retypes') && site.finding.severity !== 'info') {
      checkRetyped(given, site, retypingOf(declaration, property, walk), walk);
    } else {
      note([site], given.at, 'certain', walk);
    }
  }
  if (!member) return;
  walk.recorder.unanalysed.noteType(walk.sdk.expand(member.type), given.at);
  checkValue(given, member.type, walk);
}

function checkValue(given: Given, type: Type, walk: Walk): void {
  const { sdk, tracked, side } = walk;
  if (type.kind === 'union') {
    const objects = type.options.filter((option) => sdk.resolve(option, side)?.kind === 'type');
    const inner: Walk = objects.length > 1 ? { ...walk, certainty: 'possible' } : walk;
    for (const option of type.options) checkValue(given, option, inner);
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
      if (type.kind === 'list' && object.form === 'map') {
        // An object in place of a list is written for a new type.
        checkValue({ ...given, values: [object] }, type.of, walk);
        continue;
      }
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
  const constants = values.flatMap((value) =>
    value.kind === 'constant' && value.value !== null ? String(value.value) : [],
  );
  // Several constants beside an unseen value are what a function gives whose callers are merged.
  const certainty = constants.length > 1 && hidesContent(values) ? 'possible' : 'certain';
  for (const constant of constants) note(walk.tracked.on(declaration, 'use', undefined, constant), at, certainty, walk);
  if (hidesContent(values) || values.some(({ kind }) => kind === 'scalar')) {
    noteHidden(walk.tracked.on(declaration, 'use'), at, walk);
  }
}

/** A value that already fits the new type is no use of the change. */
function checkRetyped(given: Given, site: TrackedSite, types: Retyping | undefined, walk: Walk): void {
  const fit = types ? fitOfProperty(given.values, types, walk) : 'misfits';
  if (fit === 'fits') return;
  note([site], given.at, fit === 'misfits' ? 'certain' : 'possible', walk);
  noteContent(given, site, types, walk);
}

/** The lines of a retyped property's value that may no longer fit. */
function noteContent({ values, inline }: Given, site: TrackedSite, types: Retyping | undefined, walk: Walk): void {
  const elements = types && !types.needsPlain ? elementsOf(types) : undefined;
  for (const object of inline ? literalsIn(values, walk) : []) {
    const inner = step(walk, [], object);
    for (const slot of object.slots) {
      const expected = elements && slot.key === SPREAD ? types : elements;
      if (expected && fitOf(slot.values, expected, inner) === 'fits') continue;
      walk.recorder.note([site], slot.at, 'possible');
      noteContent(slot, site, expected, inner);
    }
  }
}

/** The walk at an object or a property that is given for the declaration. */
function arriving(written: Place, declaration: Declaration, walk: Walk): Walk {
  walk.recorder.mergedCalls.noteDestination(written, declaration);
  return { ...walk, written };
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
    value.kind === 'constant'
      ? value.value === null
      : (value.kind === 'unknown' || value.kind === 'foreign') && !value.isSet,
  );
  return values.length > 0 && !mayBeUnset;
}

/** A value whose content cannot be seen may concern any of the sites. */
function noteHidden(sites: TrackedSite[], at: Place, walk: Walk): void {
  if (!walk.writtenOnly) note(sites, at, 'possible', walk);
}

function note(sites: TrackedSite[], at: Place, certainty: Certainty, walk: Walk): void {
  if (sites.length === 0) return;
  const { recorder, through, written = at } = walk;
  if (certainty === 'certain' && walk.certainty === 'certain') recorder.noteInput(sites, at, written);
  else recorder.note(sites, at, 'possible');
  for (const place of through) recorder.note(sites, place, 'possible');
}
