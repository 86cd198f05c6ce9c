// The rule for deprecations that only a doc comment states.
import type { Side } from '../../report/severity.js';
import { deprecationInDocs, propertyDeprecationInDocs } from '../../sdk/doc-comments/deprecation.js';
import { type Declaration, SIDES } from '../../sdk/model.js';
import type { Sdk, SdkPair } from '../../sdk/sdk.js';
import type { Change } from './change.js';

/** Whether the resource or function itself is newly deprecated. */
export function diffDocDeprecation(before: Declaration, after: Declaration): Change[] {
  if (before.deprecation !== null || after.deprecation !== null) return [];
  const note = deprecationInDocs(after);
  if (note === null || deprecationInDocs(before) !== null) return [];
  return [{ rule: 'deprecated-in-docs', declaration: after, note }];
}

/** Which of its properties are. */
export function diffPropertyDocDeprecations(
  before: Declaration,
  after: Declaration,
  side: Side,
  sdks: SdkPair,
): Change[] {
  if (!after.docs.mayDeprecate()) return [];
  return [...(after[side] ?? [])].flatMap(([property, member]): Change[] => {
    const old = before[side]?.get(property);
    if (!old || old.deprecation !== null || member.deprecation !== null) return [];
    const note = propertyDeprecationInDocs(after, property, member);
    if (note === null || propertyDeprecationInDocs(before, property, old) !== null) return [];
    if (isMarkedOnEitherSide(after, property, sdks.after)) return [];
    return [{ rule: 'deprecated-in-docs', declaration: after, side, property, offset: member.offset, note }];
  });
}

/** Older Python SDKs mark a formal deprecation on the input side only. A nested type is declared once for each side. */
function isMarkedOnEitherSide(declaration: Declaration, property: string, sdk: Sdk): boolean {
  const { kind, module, name } = declaration;
  return SIDES.some((side) => {
    const owner = kind === 'type' ? sdk.resolve({ kind: 'named', module, name }, side) : declaration;
    return typeof owner?.[side]?.get(property)?.deprecation === 'string';
  });
}
