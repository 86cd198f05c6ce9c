// The smallest pieces of a message's wording.
import type { Analysis } from '../../alerts/message.js';
import { isSuspicious } from '../../report/verdict.js';
import { formatCount } from '../../support/words.js';
import { oneLine } from '../untrusted.js';
import { isFatal, type Step, verdictPhrase } from '../verdict-phrase.js';
import { ruleName } from '../wording.js';

/** Cuts a name or a version, so that an absurd one cannot crowd out what follows it. */
export function short(text: string): string {
  return oneLine(text, 48);
}

/** `1.0.0`; `1.0.0 and 1.1.0`; `1.0.0, 1.1.0 and 7 more`. */
export function nameList(names: readonly string[], limit = 5): string {
  const named = names.slice(0, limit).map(short);
  const last = names.length > limit ? `${formatCount(names.length - limit)} more` : named.pop();
  return [named.join(', '), last].filter(Boolean).join(' and ');
}

/** `step` is left out for a run of releases, since "in a minor" is meant for one. */
export function resultPhrase(analysis: Analysis, step: Step = 'none'): string {
  if (analysis.state === 'failed') return 'could not be analysed';
  const verdict = verdictPhrase(analysis, step);
  if (!analysis.problematic || analysis.findings.some(isFatal)) return verdict;
  const reason = analysis.findings.find(isSuspicious);
  const problem = `potentially problematic${reason ? ` (${ruleName(reason.rule)})` : ''}`;
  return analysis.verdict === 'breaking' ? `${problem}, ${verdict}` : problem;
}
