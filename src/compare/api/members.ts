// The rules that concern one property.
import { INPUT_OR_UNDEFINED } from '../../report/rewrites.js';
import type { Side } from '../../report/severity.js';
import type { Declaration, Member } from '../../sdk/model.js';
import type { SdkPair } from '../../sdk/sdk.js';
import { formatType, isSameType, leavesOf, type Type } from '../../sdk/types.js';
import type { Change, Judgement } from './change.js';
import { judgeRetyping } from './retyping.js';

/** What the generator for Terraform providers says of the `id` that it adds to a function's result. */
const PLACEHOLDER_DOC = 'The provider-assigned unique ID for this managed resource.';

export function diffMembers(before: Declaration, after: Declaration, side: Side, sdks: SdkPair): Change[] {
  const [oldMembers, newMembers] = [before[side], after[side]];
  if (!oldMembers || !newMembers) return [];
  const changes: Change[] = [];
  for (const [property, member] of oldMembers) {
    if (newMembers.has(property)) continue;
    const { offset, deprecation: note } = member;
    const site = { declaration: before, removed: true, side, property, offset, note };
    changes.push({ rule: 'property-removed', ...site, placeholder: isPlaceholder(before, property, member) });
  }
  for (const [property, member] of newMembers) {
    const old = oldMembers.get(property);
    if (old && isUnchanged(old, member)) continue;
    const judgements = old ? judgeMember(old, member, after, side, sdks) : [judgeAddition(member)];
    for (const judgement of judgements) {
      changes.push({ declaration: after, side, property, offset: member.offset, ...judgement });
    }
    if (old && judgements.some(({ rule, severity }) => rule === 'type-changed' && severity === 'info')) {
      changes.push(...lostNames(old.type, side, sdks));
    }
  }
  return changes;
}

function isPlaceholder({ kind, input, docs }: Declaration, property: string, member: Member): boolean {
  if (kind !== 'function' || property !== 'id' || input?.has(property)) return false;
  return member.deprecation === null && docs.ofMember(member) === PLACEHOLDER_DOC;
}

/** Spares most properties their judging. A reader gives equal annotations one list of spellings, where it can. */
function isUnchanged(before: Member, after: Member): boolean {
  return (
    before.spelling === after.spelling &&
    before.optional === after.optional &&
    before.deprecation === after.deprecation &&
    before.identifier === after.identifier &&
    isSameType(before.type, after.type)
  );
}

/** Pulumi's name is the same, yet programs must write another. */
export function judgeName(
  { identifier: before }: Member | Declaration,
  { identifier: after }: Member | Declaration,
): Judgement[] {
  return before && after && before !== after ? [{ rule: 'name-changed', before, after }] : [];
}

function judgeAddition({ optional }: Member): Judgement {
  return { rule: 'property-added', severity: optional === false ? undefined : 'info' };
}

function judgeMember(before: Member, after: Member, declaration: Declaration, side: Side, sdks: SdkPair): Judgement[] {
  const judgements = judgeName(before, after);
  if (before.deprecation === null && after.deprecation !== null) {
    judgements.push({ rule: 'deprecated', note: after.deprecation });
  }
  if (before.optional === true && after.optional === false) {
    judgements.push({ rule: 'became-required' });
  }
  if (before.optional === false && after.optional === true) {
    judgements.push({ rule: 'became-optional' });
  }
  if ('isUnstated' in before.type || 'isUnstated' in after.type) return judgements;
  if (!isSameType(before.type, after.type)) {
    judgements.push(...judgeRetyping(before.type, after.type, side, sdks));
  } else if (wrapperOf(before) !== wrapperOf(after)) {
    // The generator wraps a nested type's properties in `Input` or not, as its holders need. That changes as they come
    // and go, so only a change in a resource's own properties is reported.
    if (declaration.kind === 'resource' && after.type.kind !== 'any')
      judgements.push(judgeWrapping(before, after, side));
  } else if (before.optional === after.optional) {
    judgements.push(...respellings(before, after));
  }
  return judgements;
}

function wrapperOf({ spelling }: Member): string | undefined {
  return /Input|Output/.exec(spelling[0] ?? '')?.[0];
}

/** `Input<T>` admits both `T` and `Output<T>`, which have nothing in common. */
function judgeWrapping(before: Member, after: Member, side: Side): Judgement {
  const format = (member: Member) => {
    const [wrapper, plain] = [wrapperOf(member), formatType(member.type)];
    return wrapper ? `${wrapper}<${plain}>` : plain;
  };
  const severity = wrapperOf(side === 'input' ? after : before) === 'Input' ? 'info' : 'breaking';
  return { rule: 'type-changed', severity, before: format(before), after: format(after) };
}

function respellings({ spelling: oldForms }: Member, member: Member): Judgement[] {
  const { spelling: newForms, innerOffset = member.offset } = member;
  if (oldForms === newForms || oldForms.length !== newForms.length) return [];
  return newForms.flatMap((after, level): Judgement[] => {
    const before = oldForms[level];
    if (before === after) return [];
    const severity = after === INPUT_OR_UNDEFINED ? 'warning' : 'info';
    return [{ rule: 'generator-rewrite', severity, before, after, offset: level === 0 ? member.offset : innerOffset }];
  });
}

/** A type that gave way to a compatible one still breaks the code that names it. */
function lostNames(type: Type, side: Side, { before, after }: SdkPair): Change[] {
  return leavesOf(type).flatMap(({ leaf }): Change[] => {
    const declaration = leaf.kind === 'named' && !after.resolve(leaf, side) && before.resolve(leaf, side);
    return declaration ? [{ rule: 'type-removed', declaration, removed: true }] : [];
  });
}
