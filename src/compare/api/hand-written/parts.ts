// Compares hand-written parts by structure. Each is put in the shape of a generated one, and judged by the same rules.
import { hasEffect, severityOf } from '../../../report/rules.js';
import type { Side } from '../../../report/severity.js';
import { CONSTRUCTOR, type Part } from '../../../sdk/hand-written.js';
import { type Declaration, type Member, SIDES } from '../../../sdk/model.js';
import { isSameType, leavesOf, type Type } from '../../../sdk/types.js';
import { groupBy } from '../../../support/collections.js';
import type { Change } from '../change.js';
import { diffCalls } from './calls.js';
import { namesIn } from './mixins.js';
import { type Context, dotted, found, merged, NOTHING, type Outcome, unknown } from './outcome.js';
import { sidesOf } from './sides.js';
import { diffStandIns, standIn } from './stand-ins.js';

export function diffParts(before: Declaration, after: Declaration, context: Context): Outcome {
  if (before.parts.length + after.parts.length === 0) return NOTHING;
  const [oldParts, newParts] = [groupBy(before.parts, keyOf), groupBy(after.parts, keyOf)];
  const [oldNames, newNames] = [namesIn(before), namesIn(after)];
  const inherits = after.parts.some(({ kind }) => kind === 'base');
  const mayRemain = ({ name }: Part) => name === '' || name === CONSTRUCTOR || inherits || newNames.has(name);
  const outcomes = [...oldParts].map(([key, olds]) => {
    const news = newParts.get(key);
    if (!news) return mayRemain(olds[0]) ? unknown(after, olds[0].name) : removal(olds[0], before);
    if (olds[0].kind === 'call') return diffCalls({ ...before, parts: olds }, { ...after, parts: news }, context);
    if (olds[0].kind === 'base' || olds[0].kind === 'opaque') return diffTexts(olds, news, after);
    return diffValues(olds[0], news[0], before, after, context);
  });
  const added = [...newParts].flatMap(([key, [part]]) => (oldParts.has(key) ? [] : part));
  const isNew = ({ name }: Part) => name === '' || !oldNames.has(name);
  return merged([...outcomes, ...added.filter(isNew).map((part) => judgeAddition(part, before, after, context))]);
}

function keyOf({ kind, modifiers, name }: Part): string {
  return `${kind} ${modifiers} ${name}`;
}

function removal({ kind, name, offset, deprecation: note }: Part, before: Declaration): Outcome {
  const site = { declaration: standIn(before), removed: true, offset, note };
  const side = isPlainType(before) ? undefined : 'output';
  if (kind !== 'call') return found({ rule: 'property-removed', ...site, side, property: name });
  return found({
    rule: 'function-removed',
    ...site,
    declaration: standIn(before, { name: dotted(before.name, name) }),
  });
}

function judgeAddition(part: Part, before: Declaration, after: Declaration, context: Context): Outcome {
  const { kind, name, optional, parameters } = part;
  if (name === CONSTRUCTOR) {
    const requiresMore = parameters.some((parameter) => !parameter.optional);
    return requiresMore && !before.inheritance?.hasConstructor ? unknown(after, name) : NOTHING;
  }
  if (kind === 'opaque') return unknown(after);
  // Only what programs write themselves can require more of them, and an instance is written by its class.
  if (after.kind !== 'type' && !isPlainType(after)) return NOTHING;
  if (kind === 'property') return diffValues(undefined, part, before, after, context);
  return optional ? NOTHING : unknown(after, name);
}

function isPlainType({ handWritten }: Declaration): boolean {
  return handWritten?.form === 'type' && !handWritten.mixinOf;
}

function diffTexts(olds: Part[], news: Part[], after: Declaration): Outcome {
  const isAmong = (parts: Part[]) => (part: Part) => parts.some(({ type }) => isSameType(type, part.type));
  return olds.every(isAmong(news)) && news.every(isAmong(olds)) ? NOTHING : unknown(after);
}

/** Of a property, or of what an alias stands for. */
function diffValues(
  old: Part | undefined,
  part: Part,
  before: Declaration,
  after: Declaration,
  context: Context,
): Outcome {
  if (old && part.kind === 'meaning' && isPlainType(after) && [old, part].every(({ type }) => isChoice(type))) {
    return diffChoices(old, part, before, after);
  }
  const on = (side: Side) => {
    const members = (each: Part | undefined) => ({ [side]: new Map(each && [[each.name, asSeenOn(side, each)]]) });
    return diffStandIns(standIn(before, members(old)), standIn(after, members(part)), context);
  };
  if (!isPlainType(after)) return on('output');
  const outcomes = { input: on('input'), output: on('output') };
  if (SIDES.every((side) => outcomes[side].changes.length + outcomes[side].doubts.length === 0)) return NOTHING;

  const [side, ...others] = sidesOf(before, context.sdks.before);
  if (side && others.length === 0) return outcomes[side];
  // Where programs may both write and read it, only what holds either way is said.
  const { changes, doubts } = merged([outcomes.input, outcomes.output]);
  return doubts.length === 0 && changes.every(holdsEitherWay) ? outcomes.input : unknown(after, part.name);
}

function holdsEitherWay({ rule, side, severity = severityOf(rule, side) }: Change): boolean {
  return severity === 'info' || hasEffect(rule, 'deprecates');
}

/** To a reader, `size: number | undefined` is `size?: number`. */
function asSeenOn(side: Side, member: Member): Member {
  return side === 'output' && member.spelling[0]?.includes('undefined') ? { ...member, optional: true } : member;
}

/** `"tcp" | "udp"`, which serves as an enum. */
function isChoice(type: Type): boolean {
  return leavesOf(type).every(({ leaf, steps }) => leaf.kind === 'literal' && steps === '');
}

function diffChoices(old: Part, part: Part, before: Declaration, after: Declaration): Outcome {
  const valuesOf = ({ type }: Part) =>
    leavesOf(type).flatMap(({ leaf }) => (leaf.kind === 'literal' ? leaf.value : []));
  const onlyIn = (one: Part, other: Part) => {
    const others = new Set(valuesOf(other));
    return valuesOf(one).flatMap((value) => (others.has(value) ? [] : String(value)));
  };
  return found(
    ...onlyIn(old, part).map(
      (property): Change => ({ rule: 'enum-value-removed', declaration: before, removed: true, property }),
    ),
    ...onlyIn(part, old).map((property): Change => ({ rule: 'enum-value-added', declaration: after, property })),
  );
}
