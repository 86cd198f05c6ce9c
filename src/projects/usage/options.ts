// Properties that a program names in the options of a resource: `ignoreChanges: ["lids[0].hinge"]`.

import type { Side } from '../../report/report.js';
import type { Declaration } from '../../sdk/model.js';
import type { Type } from '../../sdk/types.js';
import type { Place } from '../program/expression.js';
import type { Ledger, Watch } from './ledger.js';
import type { SdkIndex } from './sdk-index.js';
import { flatten, hidesContent, isLiteral, type Slot } from './values.js';

const PATH_LISTS = /^(?:(?:ignore|replace_?on)_?changes|hide_?diffs|additional_?secret_?outputs)$/i;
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

/** The watches on each property along a path. With `andBelow`, also those inside the last one. */
export function watchesAlong(
  resource: Declaration,
  { side, steps }: Omit<PropertyPath, 'at'>,
  { sdk, ledger }: { sdk: SdkIndex; ledger: Ledger },
  andBelow = false,
): Watch[] {
  const everything = (owner: Declaration) => ledger.below(owner, side).filter(({ act }) => act === 'use');

  function inOwner(owner: Declaration, [step, ...rest]: string[]): Watch[] {
    if (step === undefined) return andBelow ? everything(owner) : [];
    const property = sdk.property(owner, side, step);
    const member = property === undefined ? undefined : sdk.members(owner, side).get(property);
    return member ? [...ledger.on(owner, 'use', side, property), ...inType(member.type, rest)] : [];
  }

  function inType(type: Type, rest: string[]): Watch[] {
    if (type.kind === 'union') return type.options.flatMap((option) => inType(option, rest));
    if (type.kind === 'list' || type.kind === 'map') return inType(type.of, rest.slice(1));
    const owner = sdk.resolve(type, side);
    return owner ? inOwner(owner, rest) : [];
  }

  return steps ? inOwner(resource, steps) : everything(resource);
}
