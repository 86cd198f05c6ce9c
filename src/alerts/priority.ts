import { isTypeChange } from '../report/verdict.js';
import type { Alert, Analysis } from './message.js';

/** How a comparison turned out, worst first. */
export const OUTCOMES = ['problematic', 'breaking', 'unknown', 'warning', 'no-breaks-found'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export function outcomeOf(analysis: Analysis): Outcome {
  if (analysis.state === 'failed') return 'unknown';
  return analysis.problematic ? 'problematic' : analysis.verdict;
}

/** The sections of a digest, in order. An alert belongs to the first that fits it. */
export const SECTIONS = [
  'problematic',
  'breaking',
  'alpha-to-stable',
  'type-changes',
  'withdrawn',
  'not-analysed',
  'warnings',
  'new',
  'routine',
] as const;
export type Section = (typeof SECTIONS)[number];

export function sectionOf(alert: Alert): Section {
  if (alert.kind === 'withdrawal') return 'withdrawn';
  const { analysis, promotion, sincePins } = alert;
  const changes = analysis?.state === 'compared' ? analysis : null;
  if (changes?.problematic) return 'problematic';
  if (changes?.verdict === 'breaking') return 'breaking';
  if (promotion?.notable) return 'alpha-to-stable';
  if (changes?.findings.some(isTypeChange)) return 'type-changes';
  if (analysis?.state === 'failed' || changes?.verdict === 'unknown') return 'not-analysed';
  // A quiet release is not routine for someone whom it breaks from their pin.
  const breaksPin = sincePins.map(outcomeOf).some((outcome) => outcome === 'problematic' || outcome === 'breaking');
  if (changes?.verdict === 'warning' || breaksPin) return 'warnings';
  return analysis ? 'routine' : 'new';
}

/** Sorts by section, then by name; alerts of one provider keep their order. */
export function byPriority(a: Alert, b: Alert): number {
  return SECTIONS.indexOf(sectionOf(a)) - SECTIONS.indexOf(sectionOf(b)) || a.name.localeCompare(b.name);
}
