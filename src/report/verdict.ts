import type { Finding, Verdict } from './report.js';
import { hasEffect, isSuspiciousRule, RULE_NAMES } from './rules.js';
import { SEVERITIES } from './severity.js';

/** "Could not tell" outranks a warning, so that it never reads as a mild result. */
export function verdictOf(findings: readonly Finding[], complete: boolean): Verdict {
  if (findings.some(({ severity }) => severity === 'breaking')) return 'breaking';
  if (!complete) return 'unknown';
  return findings.some(({ severity }) => severity === 'warning') ? 'warning' : 'no-breaks-found';
}

export function isSuspicious({ rule, severity }: Finding): boolean {
  return isSuspiciousRule(rule) && severity !== 'info';
}

/** A new required input is no mere addition: it breaks callers. */
export function isAddition({ rule, severity }: Finding): boolean {
  return severity === 'info' && hasEffect(rule, 'adds');
}

export function isTypeChange({ rule }: Finding): boolean {
  return hasEffect(rule, 'retypes');
}

/** Such a break has many sites, but few programs read a value that meant nothing. */
export function isLostPlaceholder({ sites }: Pick<Finding, 'sites'>): boolean {
  return sites.length > 0 && sites.every(({ placeholder }) => placeholder);
}

/** What asks most of a reader comes first. */
export function worstFirst(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) ||
    Number(isLostPlaceholder(a)) - Number(isLostPlaceholder(b)) ||
    RULE_NAMES.indexOf(a.rule) - RULE_NAMES.indexOf(b.rule) ||
    Number(breaksInput(b)) - Number(breaksInput(a)) ||
    b.count - a.count
  );
}

/** Programs write most of the inputs that they need, and read few of the outputs. */
function breaksInput({ severity, sites }: Finding): boolean {
  return severity === 'breaking' && sites.some(({ side }) => side === 'input');
}
