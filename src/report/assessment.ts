// What one comparison means for one project.
import type { Certainty } from './report.js';
import type { Rule } from './rules.js';
import { isAtLeast, type Severity } from './severity.js';

export interface Assessment {
  /** Of breaking changes and warnings. Worst first, then by file and line. */
  usages: Use[];
  /** Why the list of usages may be incomplete. */
  unchecked: Doubt[];
}

/** One line's use of one changed symbol. */
export interface Use {
  rule: Rule;
  severity: Severity;
  /** The package's name, where the finding concerns any use of it. */
  symbol: string;
  file: string;
  line: number;
  certainty: Certainty;
  advice: string | null;
  waived: boolean;
  /** The change in a few words: `Deployment.stageName removed`. */
  summary: string;
  /** Only on a removal that has one. */
  successor?: string;
  /** Only where it is waived: the comment's reason, or the flag. */
  waiver?: string;
}

export interface Doubt {
  /** Of the project, or `.` where no one file is at fault. */
  file: string;
  /** Only where it is about one line. */
  line?: number;
  reason: string;
  /** The worst that it could hide. */
  hides: Severity;
  /** Only where a flag waives it. It then no longer fails a gate, and the outcome stays what it is. */
  waiver?: string;
}

/** Stands for a doubt wherever a rule's name is expected. */
export const NOT_CHECKED = 'not-checked';

export type Outcome = 'breaks' | 'may-break' | 'unchecked' | 'clear';

/** What a team counts as a failure. */
export interface Threshold {
  severity: Severity;
  certainOnly: boolean;
}

export const ANY_BREAK: Threshold = { severity: 'breaking', certainOnly: false };

export function countedUses({ usages }: Assessment, { severity, certainOnly }: Threshold): Use[] {
  return usages.filter(
    (use) => !use.waived && isAtLeast(use.severity, severity) && (use.certainty === 'certain' || !certainOnly),
  );
}

export function countedDoubts({ unchecked }: Assessment, { severity }: Threshold): Doubt[] {
  return unchecked.filter(({ hides }) => isAtLeast(hides, severity));
}

export function outcomeOf(assessment: Assessment, threshold = ANY_BREAK): Outcome {
  const uses = countedUses(assessment, threshold);
  if (uses.length > 0) return uses.some(({ certainty }) => certainty === 'certain') ? 'breaks' : 'may-break';
  return countedDoubts(assessment, threshold).length > 0 ? 'unchecked' : 'clear';
}

export function blockingDoubts(assessment: Assessment, threshold: Threshold): Doubt[] {
  return countedDoubts(assessment, threshold).filter(({ waiver }) => waiver === undefined);
}

export function passes(assessment: Assessment, threshold: Threshold): boolean {
  return countedUses(assessment, threshold).length === 0 && blockingDoubts(assessment, threshold).length === 0;
}
