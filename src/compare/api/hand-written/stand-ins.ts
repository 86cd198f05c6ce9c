// A stand-in is a declaration that has hand-written members as its inputs and outputs, so that the usual rules apply.
import { isSampled } from '../../../report/rules.js';
import type { Side } from '../../../report/severity.js';
import { createDeclaration, type Declaration, type Member, SIDES } from '../../../sdk/model.js';
import type { Sdk } from '../../../sdk/sdk.js';
import { leavesOf } from '../../../sdk/types.js';
import type { Change } from '../change.js';
import { type Context, found, merged, type Outcome, unknown } from './outcome.js';

/** `Input` in `Input<T | undefined>` or `Optional[Input[T]]`. */
const WRAPPER = /\b(?:Input|Output)(?=[<[])/;

export function standIn({ module, name, file, offset, lineAt }: Declaration, facts: Partial<Declaration> = {}) {
  return createDeclaration({ kind: 'other', module, name, file, offset, lineAt, ...facts });
}

export function diffStandIns(before: Declaration, after: Declaration, { sdks, diff }: Context): Outcome {
  const isCertain = ({ rule, severity, side, property = '' }: Change) =>
    rule !== 'type-changed' ||
    severity === 'info' ||
    (side && isPlain(before[side]?.get(property), sdks.before) && isPlain(after[side]?.get(property), sdks.after));
  // No generator rewrote these, so another spelling is no change.
  const changes = diff({ before, after }).filter(({ rule }) => !isSampled(rule));
  const rewrapped = SIDES.flatMap((side) =>
    [...(after[side] ?? [])].filter(([name, member]) => isRewrapped(before[side]?.get(name), member, side)),
  );
  return merged([
    ...changes.map((change) => {
      // What an alias stands for is a member without a name.
      return isCertain(change)
        ? found({ ...change, property: change.property || undefined })
        : unknown(after, change.property);
    }),
    ...rewrapped.map(([name]) => unknown(after, name)),
  ]);
}

/** Whether all is known of its type. A name may stand for anything, and a constant's value is no promise. */
function isPlain(member: Member | undefined, sdk: Sdk): boolean {
  if (!member || member.type.kind === 'literal') return false;
  return leavesOf(sdk.expand(member.type)).every(({ leaf }) => leaf.kind !== 'named');
}

/** `Input<T>` admits both `T` and `Output<T>`, so an input may become one, and an output may cease to be one. */
function isRewrapped(before: Member | undefined, after: Member, side: Side): boolean {
  return after.spelling.some((form, level) => {
    const oldForm = before?.spelling[level];
    if (oldForm === undefined) return false;
    const [from, to] = [WRAPPER.exec(oldForm)?.[0], WRAPPER.exec(form)?.[0]];
    return from !== to && (side === 'input' ? to : from) !== 'Input';
  });
}
