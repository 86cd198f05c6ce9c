// Properties that a program names in the options of a resource: `ignoreChanges: ["lids[0].hinge"]`.

import type { Side } from '../../report/severity.js';
import type { Declaration } from '../../sdk/model.js';
import type { Type } from '../../sdk/types.js';
import type { Place } from '../program/expression.js';
import type { SdkIndex } from './sdk-index.js';
import type { TrackedSite, TrackedSites } from './tracked-sites.js';
import { flatten, hidesContent, isLiteral, type Slot } from './values.js';

// ignoreChanges, replace_on_changes, hideDiffs, additionalSecretOutputs
const PATH_LISTS = /^(?:(?:ignore|replace_?on)_?changes|hide_?diffs|additional_?secret_?outputs)$/i;
// Each of `lids`, `0` and `"a.b"` in `lids[0]["a.b"]`
const STEP = /"(?:\\.|[^"\\])*"|[^.[\]]+/g;

interface PropertyPath {
  at: Place;
  side: Side;
  /** Null where the path is computed. */
  steps: string[] | null;
}

export function pathsIn(options: Slot[]): PropertyPath[] {
  return options.flatMap(({ at, key, values }) => {
    if (typeof key !== 'string' || !PATH_LISTS.test(key)) return [];
    const side: Side = /outputs$/i.test(key) ? 'output' : 'input';
    const listed = values
      .filter(isLiteral)
      .flatMap((list) => flatten(list))
      .flatMap(({ at, values }) =>
        values.map((path) => ({ at, side, steps: path.kind === 'constant' ? stepsOf(String(path.value)) : null })),
      );
    return hidesContent(values) ? [...listed, { at, side, steps: null }] : listed;
  });
}

function stepsOf(path: string): string[] {
  return (path.match(STEP) ?? []).map((step) => step.replace(/^"|"$/g, ''));
}

/** The sites on each property along a path. With `andBelow`, also those inside the last one. */
export function sitesAlong(
  resource: Declaration,
  { side, steps }: Omit<PropertyPath, 'at'>,
  { sdk, tracked }: { sdk: SdkIndex; tracked: TrackedSites },
  andBelow = false,
): TrackedSite[] {
  const everything = (declaration: Declaration) => tracked.below(declaration, side).filter(({ act }) => act === 'use');

  function inDeclaration(declaration: Declaration, [step, ...rest]: string[]): TrackedSite[] {
    if (step === undefined) return andBelow ? everything(declaration) : [];
    const property = sdk.property(declaration, side, step);
    const member = property === undefined ? undefined : sdk.members(declaration, side).get(property);
    return member ? [...tracked.on(declaration, 'use', side, property), ...inType(member.type, rest)] : [];
  }

  function inType(type: Type, rest: string[]): TrackedSite[] {
    if (type.kind === 'union') return type.options.flatMap((option) => inType(option, rest));
    if (type.kind === 'list' || type.kind === 'map') return inType(type.of, rest.slice(1));
    const declaration = sdk.resolve(type, side);
    return declaration ? inDeclaration(declaration, rest) : [];
  }

  return steps ? inDeclaration(resource, steps) : everything(resource);
}
