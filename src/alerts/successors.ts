import type { Finding, Site } from '../report/report.js';
import { symbolOf } from '../report/summary.js';
import { isAddition } from '../report/verdict.js';
import { keepSites } from './filters.js';

/** Leaves out the additions that a removal names as its successor, so that a rename is not also counted as new. */
export function withoutSuccessors<F extends Finding>(findings: readonly F[]): F[] {
  const successors = new Set(findings.flatMap(({ sites }) => sites.flatMap(successorSymbolOf)));
  return findings.flatMap((finding) =>
    isAddition(finding) ? (keepSites(finding, (site) => !successors.has(symbolOf(site))) ?? []) : finding,
  );
}

/** A property's successor is named within its owner, and a resource's or function's in full. */
function successorSymbolOf(site: Site): string[] {
  if (!site.successor) return [];
  return [site.property === null ? site.successor : symbolOf({ ...site, property: site.successor })];
}
