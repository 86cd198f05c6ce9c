// The rule for deprecations that only a doc comment states.
import { posix } from 'node:path';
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
    const site = { declaration: after, side, property, offset: member.offset };
    const formal = after.kind === 'config' ? deprecationOfSetting(property, sdks.after) : null;
    if (formal === null) return [{ rule: 'deprecated-in-docs', ...site, note }];
    return deprecationOfSetting(property, sdks.before) === null ? [{ rule: 'deprecated', ...site, note: formal }] : [];
  });
}

/** Python cannot mark a setting as deprecated, but marks the provider's input of the same name. */
function deprecationOfSetting(setting: string, sdk: Sdk): string | null {
  const files = sdk.filesOf('').filter(({ path }) => posix.basename(path).startsWith('provider.'));
  const provider = files.flatMap((file) => sdk.declarationsIn(file)).find(({ name }) => name === 'Provider');
  return provider?.input?.get(setting)?.deprecation ?? null;
}

/** Older Python SDKs mark a formal deprecation on the input side only. A nested type is declared once for each side. */
function isMarkedOnEitherSide(declaration: Declaration, property: string, sdk: Sdk): boolean {
  const { kind, module, name } = declaration;
  return SIDES.some((side) => {
    const owner = kind === 'type' ? sdk.resolve({ kind: 'named', module, name }, side) : declaration;
    return typeof owner?.[side]?.get(property)?.deprecation === 'string';
  });
}
