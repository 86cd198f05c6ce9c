// What it means that a property has another type.
import { CONSTANT } from '../../report/rewrites.js';
import type { Side } from '../../report/severity.js';
import type { Sdk, SdkPair } from '../../sdk/sdk.js';
import { formatType, type Type } from '../../sdk/types.js';
import type { Judgement, Pattern } from './change.js';
import { hingesOnForeignType, judgeTypeChange } from './compatibility.js';

/** Changes that differ only in the names of nested types are one cause, where there are more than this. */
const MAX_ALIKE = 3;

export function judgeRetyping(before: Type, after: Type, side: Side, sdks: SdkPair): Judgement[] {
  const constant = sdks.after.reader.constantTypesVary && respelledConstant(before, after);
  if (constant) return [constant];
  const severity = judgeTypeChange(before, after, side, sdks);
  if (!severity) return [];
  const qualified = formatType(before) === formatType(after);
  const types = { before: formatType(before, qualified), after: formatType(after, qualified) };
  const undecided = severity === 'breaking' && hingesOnForeignType(before, after, side, sdks);
  return [{ rule: 'type-changed', severity, ...types, pattern: patternOf(before, after, side, sdks), undecided }];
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

/** `list<object>` → `object`. None where only names change, since `object` → `object` says nothing. */
function patternOf(oldType: Type, newType: Type, side: Side, sdks: SdkPair): Pattern | undefined {
  const [before, after] = [shapeOf(oldType, side, sdks.before), shapeOf(newType, side, sdks.after)];
  return before === after ? undefined : { before, after, tolerated: MAX_ALIKE };
}

/** `list<object>` for a list of any nested type. */
function shapeOf(type: Type, side: Side, sdk: Sdk): string {
  if (type.kind === 'list' || type.kind === 'map') return `${type.kind}<${shapeOf(type.of, side, sdk)}>`;
  return type.kind === 'named' && sdk.resolve(type, side)?.kind === 'type' ? 'object' : formatType(type);
}
