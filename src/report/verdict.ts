import { type Finding, SEVERITIES, type Verdict } from './report.js';
import { RULE_NAMES, RULES } from './rules.js';

/** "Could not tell" outranks a warning, so that it never reads as a mild result. */
export function verdictOf(findings: readonly Finding[], complete: boolean): Verdict {
  if (findings.some(({ severity }) => severity === 'breaking')) return 'breaking';
  if (!complete) return 'unknown';
  return findings.some(({ severity }) => severity === 'warning') ? 'warning' : 'no-breaks-found';
}

export function isSuspicious({ rule, severity }: Finding): boolean {
  return RULES[rule].suspicious === true && severity !== 'info';
}

export function worstFirst(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) ||
    RULE_NAMES.indexOf(a.rule) - RULE_NAMES.indexOf(b.rule) ||
    b.count - a.count
  );
}
