// The rules that concern one property.
import { CONSTANT, INPUT_OR_UNDEFINED } from '../../report/rewrites.js';
import type { Side } from '../../report/severity.js';
import type { Declaration, Member } from '../../sdk/model.js';
import type { SdkPair } from '../../sdk/sdk.js';
import { formatType, isSameType, leavesOf, type Type } from '../../sdk/types.js';
import type { Change } from './change.js';
import { hingesOnForeignType, judgeTypeChange } from './compatibility.js';

type Judgement = Pick<Change, 'rule' | 'severity' | 'before' | 'after' | 'pattern' | 'undecided' | 'note' | 'offset'>;

/** Where one type, such as `map<any>`, is replaced by more nested types than this, they are reported as one cause. */
const MAX_NEW_TYPES = 3;

export function diffMembers(before: Declaration, after: Declaration, side: Side, sdks: SdkPair): Change[] {
  const [oldMembers, newMembers] = [before[side], after[side]];
  if (!oldMembers || !newMembers) return [];
  const changes: Change[] = [];
  for (const [property, { offset, deprecation: note }] of oldMembers) {
    if (newMembers.has(property)) continue;
    const site = { declaration: before, removed: true, side, property, offset, note };
    changes.push({ rule: 'property-removed', ...site });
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
  const constant = sdks.after.reader.constantTypesVary && respelledConstant(before.type, after.type);
  if (constant) judgements.push(constant);
  if (!constant && !isSameType(before.type, after.type)) {
    const qualified = formatType(before.type) === formatType(after.type);
    const types = { before: formatType(before.type, qualified), after: formatType(after.type, qualified) };
    const severity = judgeTypeChange(before.type, after.type, side, sdks);
    const undecided = severity === 'breaking' && hingesOnForeignType(before.type, after.type, side, sdks);
    const shape = shapeOf(after.type, side, sdks);
    const pattern = shape ? { before: types.before, after: shape, tolerated: MAX_NEW_TYPES } : undefined;
    if (severity) judgements.push({ rule: 'type-changed', severity, ...types, pattern, undecided });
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

/** `str` against `Literal['v1']`, in either order. The SDK sends the constant whatever a program gives it. */
function respelledConstant(before: Type, after: Type): Judgement | null {
  const rewrite = { rule: 'generator-rewrite', severity: 'info' } as const;
  if (isConstantOf(after, before)) return { ...rewrite, before: CONSTANT.plain, after: CONSTANT.literal };
  if (isConstantOf(before, after)) return { ...rewrite, before: CONSTANT.literal, after: CONSTANT.plain };
  return null;
}

function isConstantOf(constant: Type, { kind }: Type): boolean {
  if (constant.kind !== 'literal') return false;
  return kind === typeof constant.value || (kind === 'integer' && Number.isInteger(constant.value));
}

/** `list<object>` for a list of any nested type. Undefined for a type that ends in none. */
function shapeOf(type: Type, side: Side, sdks: SdkPair): string | undefined {
  if (type.kind === 'named') return sdks.after.resolve(type, side)?.kind === 'type' ? 'object' : undefined;
  const element = (type.kind === 'list' || type.kind === 'map') && shapeOf(type.of, side, sdks);
  return element ? `${type.kind}<${element}>` : undefined;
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
