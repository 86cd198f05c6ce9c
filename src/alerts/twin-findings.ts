// One release's findings on two registries: what they share, and what only one of them shows.
import type { Finding, Report, Site } from '../report/report.js';
import { namesAllSites } from '../report/rules.js';
import { worstFirst } from '../report/verdict.js';
import { keepSites } from './filters.js';
import type { AlertFinding } from './message.js';

/** The part of `findings` that `others` does not say. */
export function notAmong<F extends Finding>(findings: readonly F[], others: readonly Finding[]): F[] {
  const known = new Set(others.flatMap(factsOf));
  return findings.flatMap((finding) => {
    if (!namesAllSites(finding.rule)) return factsOf(finding).every((fact) => known.has(fact)) ? [] : [finding];
    return keepSites(finding, (site) => !known.has(siteFact(finding, site))) ?? [];
  });
}

/** Everything that either twin shows, once. */
export function mergeFindings(first: Report, twins: readonly Report[]): AlertFinding[] {
  if (twins.length === 0) return first.findings;
  const shared = new Set(twins.flatMap(({ findings }) => findings.flatMap(factsOf)));
  const fromFirst = first.findings.map((finding) =>
    factsOf(finding).some((fact) => shared.has(fact)) ? finding : { ...finding, onlyIn: first.package.registry },
  );
  const fromTwins = twins.flatMap((twin) =>
    notAmong(twin.findings, first.findings).map((finding) => ({ ...finding, onlyIn: twin.package.registry })),
  );
  return [...fromFirst, ...fromTwins].sort(worstFirst);
}

function factsOf(finding: Finding): string[] {
  if (namesAllSites(finding.rule)) return finding.sites.map((site) => siteFact(finding, site));
  const { rule, severity, before, after, summary } = finding;
  return [JSON.stringify([rule, severity, before, after ?? summary])];
}

/** Types are left out: TypeScript's `number` is Python's `integer`. */
function siteFact({ rule, severity }: Finding, { module, owner, side, property }: Site): string {
  return [rule, severity, module, owner, side, property].join(' ').toLowerCase().replaceAll('_', '');
}
