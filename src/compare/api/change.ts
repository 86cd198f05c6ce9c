import type { Site } from '../../report/report.js';
import type { Rule } from '../../report/rules.js';
import type { Severity, Side } from '../../report/severity.js';
import type { Declaration } from '../../sdk/model.js';

/** One judged difference at one place. Those with one cause become one finding. */
export interface Change {
  rule: Rule;
  /** Only for a case that is milder than its rule's row says. */
  severity?: Severity | undefined;
  before?: string;
  after?: string;
  /** `before` and `after` without what is particular to this place. Many changes with one pattern have one cause. */
  pattern?: Pattern | undefined;
  /** The severity depends on a type that is declared elsewhere, so this is no finding but a gap in the analysis. */
  undecided?: boolean;
  /** From the old release where the change is a removal, otherwise from the new. */
  declaration: Declaration;
  removed?: boolean;
  side?: Side;
  property?: string;
  /** Where the member is in the declaration's file. By default, where the declaration is. */
  offset?: number;
  /** In place of the declaration's file and the offset. */
  place?: { file: string; line: number } | null;
  paths?: Site['paths'];
  holders?: Site['holders'];
  note?: string | null;
  placeholder?: boolean;
  successor?: Site['successor'];
  successorNote?: Site['successorNote'];
}

/** A change apart from its place. */
export type Judgement = Pick<
  Change,
  'rule' | 'severity' | 'before' | 'after' | 'pattern' | 'undecided' | 'note' | 'offset'
>;

export interface Pattern {
  before: string;
  after: string;
  /** How many different changes with the pattern are still told one by one. */
  tolerated: number;
}
