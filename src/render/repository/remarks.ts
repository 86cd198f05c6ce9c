// A pull request's review as remarks on files, for GitHub's annotations and for SARIF.
import { posix } from 'node:path';
import type { Use } from '../../report/assessment.js';
import { WHOLE_PROJECT } from '../../report/impact.js';
import type { RepositoryReport } from '../../report/repository.js';
import { groupBy } from '../../support/collections.js';
import { type Entry, entriesOf } from './entries.js';
import { doubtPhrase, remedyFor } from './phrases.js';
import { doubtsToShow } from './tasks.js';

export interface Remark {
  level: 'error' | 'warning' | 'note';
  /** From the top of the repository. */
  file: string;
  line: number;
  /** `aws 6.83.4 → 7.48.0` */
  update: string;
  message: string;
  /** Absent from a remark that something was not checked. */
  use?: Use;
}

const LEVELS: Remark['level'][] = ['error', 'warning', 'note'];

/** Worst first, since GitHub shows only the first few. `prefix` is the checked folder's place in the repository. */
export function remarksOn(report: RepositoryReport, prefix: string): Remark[] {
  const remarks = entriesOf(report)
    .flatMap(remarksFor)
    .map((remark) => ({ ...remark, file: posix.join(prefix, remark.file) }));
  // Projects that share a file would each remark on the same line.
  const alike = groupBy(remarks, ({ file, line, update, message }) => JSON.stringify([file, line, update, message]));
  return [...alike.values()].map(([first]) => first).sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

function remarksFor(entry: Entry): Remark[] {
  const update = `${entry.name} ${entry.span}`;
  const uses = entry.usages.map(
    (use): Remark => ({ level: levelOf(use), file: use.file, line: use.line, update, message: messageFor(use), use }),
  );
  const doubts = doubtsToShow(entry).map(
    (doubt): Remark => ({
      level: doubt.waiver ? 'note' : 'warning',
      file: doubt.file === WHOLE_PROJECT ? entry.source : doubt.file,
      line: doubt.line ?? 1,
      update,
      message: `Not checked: ${doubtPhrase({ ...doubt, file: WHOLE_PROJECT })}`,
    }),
  );
  return [...uses, ...doubts];
}

function levelOf({ waived, severity, certainty }: Use): Remark['level'] {
  if (waived) return 'note';
  return severity === 'breaking' && certainty === 'certain' ? 'error' : 'warning';
}

function messageFor(use: Use): string {
  const change = use.certainty === 'possible' ? `This line may be affected: ${use.summary}` : use.summary;
  return `${change}. ${use.waived ? `Waived: ${use.waiver}` : remedyFor(use)}`;
}
