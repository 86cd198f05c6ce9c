import type { Severity, Side } from '../../report/severity.js';
import type { Declaration, Members } from '../../sdk/model.js';
import { type Sdk, type SdkPair, typeKey } from '../../sdk/sdk.js';
import { isSameType, leavesOf, type NamedType, type Type, unionOf } from '../../sdk/types.js';

/**
 * Programs write inputs, which may therefore widen, and read outputs, which may narrow.
 * Null where the two are one type under different aliases.
 */
export function judgeTypeChange(oldType: Type, newType: Type, side: Side, sdks: SdkPair): Severity | null {
  const [before, after] = [sdks.before.expand(oldType), sdks.after.expand(newType)];
  const widens = subtyping(sdks.before, sdks.after, side)(before, after);
  const narrows = subtyping(sdks.after, sdks.before, side)(after, before);
  if (widens && narrows && !(isSameType(oldType, before) && isSameType(newType, after))) return null;
  if (side === 'input') return widens ? 'info' : 'breaking';
  if (!narrows) return 'breaking';
  // `any` let a reader treat the value as anything, and the compiler now objects.
  return !widens && leavesOf(before).some(({ leaf }) => leaf.kind === 'any') ? 'warning' : 'info';
}

/** Pulumi's own types, which are known to be no strings. */
const ASSETS = /^(?:\w*Asset|\w*Archive)$/;

/** Whether a break is none if the names declared elsewhere, such as another package's `ARN`, stand for strings. */
export function hingesOnForeignType(oldType: Type, newType: Type, side: Side, sdks: SdkPair): boolean {
  const asStrings = (type: Type): Type => {
    if (type.kind === 'list' || type.kind === 'map') return { ...type, of: asStrings(type.of) };
    if (type.kind === 'union') return unionOf(type.options.map(asStrings));
    const isForeign = type.kind === 'named' && type.module === null && /^\w+$/.test(type.name);
    return isForeign && !ASSETS.test(type.name) ? { kind: 'string' } : type;
  };
  const [before, after] = [sdks.before.expand(oldType), sdks.after.expand(newType)];
  const hasString = [before, after].flatMap((type) => leavesOf(type)).some(({ leaf }) => leaf.kind === 'string');
  return hasString && judgeTypeChange(asStrings(before), asStrings(after), side, sdks) !== 'breaking';
}

/** Gives the test of whether every value of a type from one release is a value of a type from the other. */
function subtyping(source: Sdk, target: Sdk, side: Side): (from: Type, to: Type) => boolean {
  // Types can be recursive, so a pair under comparison is taken to match.
  const matches = new Map<string, boolean>();

  function fits(from: Type, to: Type): boolean {
    if (to.kind === 'any') return true;
    if (from.kind === 'union') return from.options.every((option) => fits(option, to));
    if (to.kind === 'union') return to.options.some((option) => fits(from, option));
    switch (from.kind) {
      case 'list':
      case 'map':
        return to.kind === from.kind && fits(from.of, to.of);
      case 'literal':
        return holdsValue(to, from.value);
      case 'named':
        return namedFits(from, to);
      default:
        return to.kind === from.kind || (from.kind === 'integer' && to.kind === 'number');
    }
  }

  function holdsValue(type: Type, value: string | number | boolean): boolean {
    if (type.kind === 'literal') return type.value === value;
    if (type.kind === 'named') return valuesOf(target.resolve(type, side)).includes(value);
    return type.kind === typeof value || (type.kind === 'integer' && Number.isInteger(value));
  }

  function namedFits(from: NamedType, to: Type): boolean {
    // Changes inside a type that keeps its name are findings of their own.
    if (isSameType(from, to)) return true;
    const declared = source.resolve(from, side);
    if (declared?.kind === 'enum') return valuesOf(declared).every((value) => holdsValue(to, value));
    if (to.kind !== 'named') return false;
    const pair = `${typeKey(from)} ${typeKey(to)}`;
    if (!matches.has(pair)) {
      matches.set(pair, true);
      matches.set(pair, haveSameShape(declared?.[side], target.resolve(to, side)?.[side]));
    }
    return matches.get(pair) === true;
  }

  function haveSameShape(from?: Members | null, to?: Members | null): boolean {
    if (!from || from.size !== to?.size) return false;
    return [...from].every(([name, { optional, type }]) => {
      const counterpart = to.get(name);
      return counterpart?.optional === optional && fits(type, counterpart.type);
    });
  }

  return fits;
}

function valuesOf(enumeration: Declaration | undefined): (string | number | boolean)[] {
  return [...(enumeration?.constants.values() ?? [])].map(({ value }) => value);
}
