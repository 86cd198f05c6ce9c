// Which property replaces one that was removed. A wrong successor is worse than none, so each must be the only fit.
import type { Side } from '../../../report/severity.js';
import { propertyDeprecationInDocs } from '../../../sdk/doc-comments/deprecation.js';
import { lettersOf } from '../../../sdk/doc-comments/references.js';
import type { Declaration, Member, Members } from '../../../sdk/model.js';
import type { Sdk, SdkPair } from '../../../sdk/sdk.js';
import { formatType, leavesOf, type Type } from '../../../sdk/types.js';
import { groupBy, remember } from '../../../support/collections.js';
import type { Change } from '../change.js';
import { replacementIn } from './advice.js';
import { isRespelling, stemsOf } from './names.js';
import { only } from './only.js';

/** One that only one of the releases has. */
interface Property {
  name: string;
  type: Type;
  /** Its doc comment's letters. */
  description: string;
}

type Successor = Pick<Property, 'name' | 'type'>;

/** The ways to recognise a property under a new name, surest first. Those with one key are held against each other. */
const LIKENESSES: { keyOf(property: Property): string; fits(old: Property, added: Property): boolean }[] = [
  { keyOf: ({ name }) => lettersOf(name), fits: () => true },
  {
    keyOf: ({ name }) => stemsOf(name),
    // Names alone would take `https` for the plural of `http`.
    fits: (old, added) => isList(old.type) || isList(added.type) || isDescribedAlike(old, added),
  },
  {
    keyOf: ({ description }) => description,
    fits: (old, added) => isDescribedAlike(old, added) && isRespelling(old.name, added.name),
  },
];

/** Gives each removal among the changes of one side its advice and its successor, where it has them. */
export function withPropertySuccessors(
  changes: Change[],
  before: Declaration,
  after: Declaration,
  side: Side,
  sdks: SdkPair,
): Change[] {
  if (!changes.some(({ rule }) => rule === 'property-removed')) return changes;
  const renames = renamesAmong(onlyIn(before, after, side), onlyIn(after, before, side));
  const advisedIn = advisedFinder(after, side, sdks.after);
  return changes.map((change) => {
    const { rule, property = '' } = change;
    const member = rule === 'property-removed' && before[side]?.get(property);
    if (!member) return change;
    const inDocs = propertyDeprecationInDocs(before, property, member);
    const successor = advisedIn(member.deprecation) ?? advisedIn(inDocs) ?? renames.get(property);
    const successorNote = successor && differenceOf(member.type, successor.type);
    return { ...change, note: change.note || inDocs, successor: successor?.name, successorNote };
  });
}

function onlyIn(declaration: Declaration, other: Declaration, side: Side): Property[] {
  return [...(declaration[side] ?? [])]
    .filter(([name]) => !other[side]?.has(name))
    .map(([name, member]) => ({ name, type: member.type, description: lettersOf(declaration.docs.ofMember(member)) }));
}

/** By old name. */
function renamesAmong(removed: Property[], added: Property[]): Map<string, Successor> {
  const renames = new Map<string, Successor>();
  const taken = new Set<Property>();
  for (const { keyOf, fits } of LIKENESSES) {
    const candidates = groupBy(
      added.filter((property) => !taken.has(property)),
      keyOf,
    );
    for (const [key, alike] of groupBy(
      removed.filter(({ name }) => !renames.has(name)),
      keyOf,
    )) {
      const [old, successor] = [only(alike), only(candidates.get(key) ?? [])];
      if (!old || !successor || !fits(old, successor)) continue;
      renames.set(old.name, successor);
      taken.add(successor);
    }
  }
  return renames;
}

/** Gives the search for the property that advice names, which may lie within another: `retention.days`. */
function advisedFinder(owner: Declaration, side: Side, sdk: Sdk): (advice: string | null) => Successor | undefined {
  const finders = new Map<Members, MemberFinder>();
  function follow(members: Members | null | undefined, [step = '', ...rest]: string[]): Successor | undefined {
    const [name, member] = (members && remember(finders, members, () => memberFinder(members))(step)) ?? [];
    if (name === undefined || member === undefined) return undefined;
    if (rest.length === 0) return { name, type: member.type };
    const { leaf, steps = '' } = only(leavesOf(member.type)) ?? {};
    const inner = leaf?.kind === 'named' ? follow(sdk.resolve(leaf, side)?.[side], rest) : undefined;
    return inner && { name: `${name}${steps}.${inner.name}`, type: inner.type };
  }
  return (advice) => {
    const { reference, kind = 'property' } = replacementIn(advice) ?? {};
    // Terraform writes the only element of a block as `retention.0.days`.
    const path = reference?.split('.').filter((step) => step !== '0');
    return path && kind === 'property' ? follow(owner[side], path) : undefined;
  };
}

type MemberFinder = (reference: string) => [name: string, Member] | undefined;

/** Advice often has Terraform's name for a list, which is the singular of Pulumi's. */
function memberFinder(members: Members): MemberFinder {
  const byLetters = groupBy(members, ([name]) => lettersOf(name));
  const lists = [...members].filter(([, { type }]) => isList(type));
  const listsByStems = groupBy(lists, ([name]) => stemsOf(name));
  return (reference) => only(byLetters.get(lettersOf(reference)) ?? listsByStems.get(stemsOf(reference)) ?? []);
}

function isDescribedAlike(old: Property, added: Property): boolean {
  return old.description !== '' && old.description === added.description && formOf(old.type) === formOf(added.type);
}

function isList({ kind }: Type): boolean {
  return kind === 'list';
}

/** A type without the names of nested types, which are renamed along with their properties: `list<object>`. */
function formOf(type: Type): string {
  if (type.kind === 'list' || type.kind === 'map') return `${type.kind}<${formOf(type.of)}>`;
  if (type.kind === 'union') return type.options.map(formOf).sort().join(' | ');
  return type.kind === 'named' ? 'object' : formatType(type);
}

/** What a program must change besides the name. */
function differenceOf(before: Type, after: Type): string | undefined {
  if (formOf(before) === formOf(after) || 'isUnstated' in before || 'isUnstated' in after) return undefined;
  if (after.kind === 'list' && !isList(before)) {
    return formOf(after.of) === formOf(before) ? 'now a list' : 'now a list of another type';
  }
  if (before.kind === 'list' && !isList(after)) {
    return formOf(before.of) === formOf(after) ? 'no longer a list' : 'no longer a list, and of another type';
  }
  return 'now of another type';
}
