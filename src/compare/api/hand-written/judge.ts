// Judges a pair of declarations whole: what Pulumi's model holds of them, and what is written by hand.
import { severityOf } from '../../../report/rules.js';
import { adviceOn } from '../../../sdk/doc-comments/deprecation.js';
import { type Declaration, resourceKindOf, SIDES } from '../../../sdk/model.js';
import type { Sdk, SdkPair } from '../../../sdk/sdk.js';
import { ifReadable } from '../../../syntax/unreadable.js';
import type { Change } from '../change.js';
import type { BeforeAndAfter } from '../pairing.js';
import { mixinsAsClasses, withMembersOfMixins } from './mixins.js';
import { type Context, type Doubt, found, merged, NOTHING, type Outcome, unknown } from './outcome.js';
import { diffParts } from './parts.js';

const REMOVALS = {
  function: { rule: 'function-removed' },
  constant: { rule: 'property-removed' },
  // Unlike a type, it is needed at run time.
  class: { rule: 'type-removed', severity: 'breaking' },
  type: { rule: 'type-removed' },
} as const;

export function createJudge(sdks: SdkPair, diff: Context['diff']): (pair: BeforeAndAfter<Declaration>) => Outcome {
  const context = { sdks, diff };
  return ({ before, after }) => {
    if (before?.handWritten) return judgeHandWritten(before, after, context);
    if (after?.handWritten) return before ? unknown(after) : NOTHING;
    if (!before || !after) return found(...diff({ before, after }));
    return judgeModelled(before, withMembersOfMixins(before, after, sdks.after), context);
  };
}

function judgeModelled(before: Declaration, after: Declaration, context: Context): Outcome {
  // A member that is now written in a form that the model has no place for is not gone.
  const partNames = new Set(after.parts.map(({ name }) => name));
  const isPart = (name: string) => partNames.has(name.slice(name.lastIndexOf('.') + 1));
  const reshaped = partNames.size === 0 ? [] : membersLost(before, after).filter(isPart);
  const compared = reshaped.length === 0 ? before : without(reshaped, before);

  const changes = context.diff({ before: compared, after });
  const doubts = changes.filter(({ undecided }) => undecided).map(doubtAboutType);
  const isSameKind = resourceKindOf(before) === resourceKindOf(after);
  if (before.companion && !after.companion && isSameKind) {
    doubts.push({ declaration: after, reason: `${before.companion} is gone` });
  }
  return merged([
    { changes: changes.filter(({ undecided }) => !undecided), doubts },
    diffParts(before, after, context),
    reshaped.length > 0 || hasOtherFrame(before, after) ? unknown(after) : NOTHING,
  ]);
}

function membersLost(before: Declaration, after: Declaration): string[] {
  const namesOf = ({ output, methods }: Declaration) => [...(output?.keys() ?? []), ...methods.map(({ name }) => name)];
  const remaining = new Set(namesOf(after));
  return namesOf(before).filter((name) => !remaining.has(name));
}

function without(names: string[], declaration: Declaration): Declaration {
  const { output, methods } = declaration;
  return {
    ...declaration,
    output: output && new Map([...output].filter(([name]) => !names.includes(name))),
    methods: methods.filter(({ name }) => !names.includes(name)),
  };
}

function doubtAboutType({ declaration, property, before, after }: Change): Doubt {
  const reason = `${declaration.name}.${property} went from ${before} to ${after}, which names a type declared elsewhere`;
  return { declaration, reason };
}

/** Whether its members can no longer be read, or may now come from elsewhere. A change of kind is a finding instead. */
function hasOtherFrame(before: Declaration, after: Declaration): boolean {
  const lostSide = SIDES.some((side) => before[side] && !after[side]);
  const lostConstructor = before.inheritance?.hasConstructor === true && !after.inheritance?.hasConstructor;
  const [oldKind, newKind] = [resourceKindOf(before), resourceKindOf(after)];
  const changedKind = oldKind !== null && newKind !== null && oldKind !== newKind;
  return lostSide || lostConstructor || (before.inheritance?.base !== after.inheritance?.base && !changedKind);
}

function judgeHandWritten(before: Declaration, after: Declaration | undefined, context: Context): Outcome {
  const { sdks, diff } = context;
  if (before.handWritten?.mixinOf) {
    const classes = mixinsAsClasses(before, after, sdks.after);
    return classes ? diffParts(classes.before, classes.after, context) : NOTHING;
  }
  if (after && !after.handWritten) return unknown(after);
  const isHidden = before.handWritten?.isExported && !after?.handWritten?.isExported;
  const outcome = merged([
    isHidden ? judgeRemoval(before, sdks.after) : NOTHING,
    after ? found(...diff({ before, after })) : NOTHING,
    after ? diffParts(before, after, context) : NOTHING,
  ]);
  if (outcome.changes.length === 0 || !isInternal(before, sdks.before)) return outcome;
  // A program can write a value of a type without naming it, so such a type's members count in full.
  if (before.handWritten?.form === 'type' && after && !isHidden) return outcome;
  return { ...outcome, changes: outcome.changes.flatMap(milder) };
}

function judgeRemoval(declaration: Declaration, after: Sdk): Outcome {
  const { module, name, file, handWritten } = declaration;
  const inFile = after.file(file) && ifReadable(() => after.reader.exportedNames(file));
  if (inFile?.has(name) || after.exportsOf(module)?.has(name)) {
    const reason = `${name} is still exported, but no longer as this hand-written declaration`;
    return { changes: [], doubts: [{ declaration, removed: true, reason }] };
  }
  return found({ ...REMOVALS[handWritten?.form ?? 'type'], declaration, removed: true, note: adviceOn(declaration) });
}

/** Whether only a program that imports its very file can name it, as the package's own tests do. */
function isInternal({ module, name }: Declaration, sdk: Sdk): boolean {
  const [outermost = name] = name.split('.');
  return sdk.exportsOf('') !== null && !sdk.exportsOf(module)?.has(outermost);
}

function milder(change: Change): Change[] {
  const severity = change.severity ?? severityOf(change.rule, change.side);
  return severity === 'breaking' ? [{ ...change, severity: 'warning' }] : [];
}
