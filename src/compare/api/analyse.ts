import type { TreePair } from '../../archives/tree.js';
import { ECOSYSTEMS, type RegistryName } from '../../ecosystems/ecosystems.js';
import type { Finding, Unanalysed } from '../../report/report.js';
import { openSdk } from '../../sdk/sdk.js';
import type { Change } from './change.js';
import { createDiffer } from './differ.js';
import { FindingCollector } from './findings.js';
import { createJudge } from './hand-written/judge.js';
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
  const judge = createJudge(sdks, createDiffer(sdks));
  const collector = new FindingCollector(trees);
  const unjudged: Unanalysed[] = [];
  const comingsAndGoings: Change[] = [];

  const unreadable = pairDeclarations(sdks, trees.changed, (pair) => {
    const { changes, doubts } = judge(pair);
    for (const change of changes) {
      if (cameOrWent(change)) comingsAndGoings.push(change);
      else collector.add(change);
    }
    for (const { declaration, removed, reason } of doubts) {
      unjudged.push({ file: trees[removed ? 'before' : 'after'].archivePath(declaration.file), reason });
    }
  });
  for (const change of withSuccessors(comingsAndGoings, sdks, trees.changed)) collector.add(change);

  const entries = [...narrowedIndexes(sdks, trees.changed), ...unjudged, ...unreadable];
  const oneForEachFile = new Map(entries.map((entry) => [entry.file, entry]));
  return { findings: collector.findings(), unanalysed: [...oneForEachFile.values()] };
}
