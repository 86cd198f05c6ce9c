import type { Finding, Site } from './report.js';
import { sharedChange } from './sites.js';
import { summarize } from './summary.js';

/** An API finding as it would be if only these of its sites had changed. */
export function withSites<F extends Finding>(finding: F, sites: Site[]): F {
  const narrowed = { ...finding, ...sharedChange(sites, finding), sites, count: sites.length };
  return { ...narrowed, summary: summarize(narrowed) };
}
