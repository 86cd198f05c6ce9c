import type { TreePair } from '../../archives/tree.js';
import { ECOSYSTEMS, type RegistryName } from '../../ecosystems/ecosystems.js';
import type { Finding, Unanalysed } from '../../report/report.js';
import { type Declaration, resourceKindOf, SIDES } from '../../sdk/model.js';
import { openSdk } from '../../sdk/sdk.js';
import type { Change } from './change.js';
import { createDiffer } from './differ.js';
import { FindingCollector } from './findings.js';
import { narrowedIndexes } from './indexes.js';
import { pairDeclarations } from './pairing.js';
import { cameOrWent, withSuccessors } from './successors/declarations.js';

export interface ApiAnalysis {
  /** Worst first. */
  findings: Finding[];
  /** The changed files whose effect is unknown. */
  unanalysed: Unanalysed[];
}

export async function analyseApi(registry: RegistryName, trees: TreePair): Promise<ApiAnalysis> {
  const { language } = ECOSYSTEMS[registry];
  const sdks = { before: await openSdk(language, trees.before), after: await openSdk(language, trees.after) };
  const diff = createDiffer(sdks);
  const collector = new FindingCollector(trees);
  const unjudged: Unanalysed[] = [];
  const comingsAndGoings: Change[] = [];

  const unreadable = pairDeclarations(sdks, trees.changed, (pair) => {
    for (const change of diff(pair)) {
      if (change.undecided)
        unjudged.push({ file: trees.after.archivePath(change.declaration.file), reason: doubt(change) });
      else if (cameOrWent(change)) comingsAndGoings.push(change);
      else collector.add(change);
    }
    const { before, after } = pair;
    if (before && after && hasUnknownChange(before, after)) {
      const reason = `The hand-written declaration of ${after.name} changed`;
      unjudged.push({ file: trees.after.archivePath(after.file), reason });
    } else if (before?.companion && after && !after.companion) {
      unjudged.push({ file: trees.after.archivePath(after.file), reason: `${before.companion} is gone` });
    } else if (before?.kind === 'other' && !after) {
      const reason = `The hand-written declaration of ${before.name} is gone`;
      unjudged.push({ file: trees.before.archivePath(before.file), reason });
    }
  });
  for (const change of withSuccessors(comingsAndGoings, sdks, trees.changed)) collector.add(change);

  const entries = [...narrowedIndexes(sdks, trees.changed), ...unjudged, ...unreadable];
  const oneForEachFile = new Map(entries.map((entry) => [entry.file, entry]));
  return { findings: collector.findings(), unanalysed: [...oneForEachFile.values()] };
}

/** Whether something that the model does not hold has changed or gone. */
function hasUnknownChange(before: Declaration, after: Declaration): boolean {
  const lostSide = SIDES.some((side) => before[side] && !after[side]);
  const lostConstructor = before.inheritance?.hasConstructor === true && !after.inheritance?.hasConstructor;
  if (lostSide || lostConstructor || hasOtherBase(before, after)) return true;
  // A new method breaks no caller, but a type that newly extends another may require more.
  if (before.kind === 'type' && before.unread.length !== after.unread.length) return true;
  return !before.unread.every((text) => after.unread.includes(text));
}

/** A change of kind is a finding, which says all that is known of the new base. */
function hasOtherBase(before: Declaration, after: Declaration): boolean {
  const [oldKind, newKind] = [resourceKindOf(before), resourceKindOf(after)];
  return before.inheritance?.base !== after.inheritance?.base && (oldKind === newKind || !oldKind || !newKind);
}

function doubt({ declaration, property, before, after }: Change): string {
  return `${declaration.name}.${property} went from ${before} to ${after}, which names a type declared elsewhere`;
}
