// From the facts about a release to the alert that subscriptions get, and whether one of them wants it at all.

import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import { shortName } from '../ecosystems/package.js';
import { releaseNotesUrl } from '../report/release-notes.js';
import type { Finding, Report } from '../report/report.js';
import { isAtLeast } from '../report/severity.js';
import { changesOf, pointersTo, type VersionPair } from './analysis.js';
import { applyFilters } from './filters.js';
import type { Analysis, PackageVersion, Promotion, ReleaseAlert } from './message.js';
import { outcomeOf } from './priority.js';
import type { Subscription } from './subscription.js';
import { mergeFindings, notAmong } from './twin-findings.js';

/** One comparison on one registry. */
export type Result = VersionPair & ({ report: Report } | { failure: string });

/** The comparisons from a pin or a prerelease, and the subscriptions whose filters apply to them. */
export interface SideResults {
  results: Result[];
  subscriptions: readonly Subscription[];
}

/** Each list of results has one entry for each twin that could make that comparison. */
export interface ReleaseFacts {
  packages: [PackageVersion, ...PackageVersion[]];
  publishedAt: number | null;
  newProvider: boolean;
  baseline: Result[];
  promotion: (Omit<Promotion, 'since'> & { since: SideResults }) | null;
  sincePins: SideResults[];
  /** For a late twin: the findings that earlier alerts were made from. */
  alreadyTold: Finding[] | null;
  notes: string[];
}

interface Audience {
  subscriptions: readonly Subscription[];
  now: number;
  publicUrl: string | undefined;
}

export function releaseAlert(facts: ReleaseFacts, audience: Audience): ReleaseAlert {
  const { packages, promotion, alreadyTold, baseline } = facts;
  const [first] = packages;
  const { analysis, leftOut } = analysisOf(baseline, audience, alreadyTold);
  const sideAnalysis = ({ results, subscriptions }: SideResults) =>
    analysisOf(results, { ...audience, subscriptions }).analysis;
  const [report] = reportsIn(baseline);
  const twinFailures = baseline.flatMap((result) =>
    report && 'failure' in result
      ? [`The ${ECOSYSTEMS[result.package.registry].label} package could not be analysed: ${result.failure}`]
      : [],
  );
  return {
    kind: alreadyTold ? 'late-twin' : 'release',
    name: shortName(first),
    version: first.version,
    packages,
    publishedAt: facts.publishedAt,
    analysis,
    newProvider: facts.newProvider,
    promotion: promotion && { ...promotion, since: sideAnalysis(promotion.since) },
    sincePins: facts.sincePins.flatMap((pin) => sideAnalysis(pin) ?? []),
    notes: [...twinFailures, ...facts.notes],
    leftOut,
    releaseNotesUrl: report ? releaseNotesUrl(report.package, report.to.version) : null,
  };
}

function reportsIn(results: readonly Result[]): Report[] {
  return results.flatMap((result) => ('report' in result ? [result.report] : []));
}

function analysisOf(
  results: readonly Result[],
  { subscriptions, now, publicUrl }: Audience,
  alreadyTold: Finding[] | null = null,
): { analysis: Analysis | null; leftOut: number } {
  const lead = results.find((result) => 'report' in result) ?? results[0];
  if (!lead) return { analysis: null, leftOut: 0 };
  const pointers = pointersTo(lead, publicUrl);
  if ('failure' in lead) return { analysis: { state: 'failed', reason: lead.failure, ...pointers }, leftOut: 0 };

  const [, ...twins] = reportsIn(results);
  const merged = mergeFindings([lead.report, ...twins]);
  const untold = alreadyTold ? notAmong(merged, alreadyTold).filter(({ severity }) => severity !== 'info') : merged;
  const { findings, leftOut } = applyFilters(untold, subscriptions, now);
  const complete = results.every((result) => 'report' in result);
  return { analysis: { ...pointers, ...changesOf([lead.report, ...twins], findings, complete) }, leftOut };
}

/**
 * A release that could not be analysed, or that looks problematic, passes any `minSeverity`. The comparison from a
 * stable pin does not count: one old break would otherwise let every later release through.
 */
export function isWanted(
  { kind, analysis, promotion, sincePins }: ReleaseAlert,
  { minSeverity }: Subscription,
): boolean {
  const matters = (candidate: Analysis | null | undefined) =>
    candidate?.state === 'compared' &&
    (candidate.problematic || candidate.findings.some(({ severity }) => isAtLeast(severity, minSeverity)));
  if (kind === 'late-twin') {
    const mayBreakPin = sincePins
      .map(outcomeOf)
      .some((outcome) => outcome !== 'warning' && outcome !== 'no-breaks-found');
    return analysis?.state === 'failed' || matters(analysis) || (minSeverity === 'info' && mayBreakPin);
  }
  if (minSeverity === 'info') return true;
  const uncertain =
    analysis?.state === 'failed' || analysis?.verdict === 'unknown' || Boolean(analysis?.unanalysedFiles);
  return uncertain || matters(analysis) || (promotion?.notable === true && matters(promotion.since));
}
