// What is true of one site of a finding. Its rule and severity are always the finding's; its change may be its own.
import type { Finding, Site } from './report.js';

export type BeforeAfter = Pick<Finding, 'before' | 'after'>;

export function changeAt(site: Site, finding: BeforeAfter): BeforeAfter {
  return { before: site.before ?? finding.before, after: site.after ?? finding.after };
}

/** Null unless all the sites changed alike. */
export function sharedChange(sites: Site[], finding: BeforeAfter): BeforeAfter | null {
  const [first, ...others] = sites.map((site) => changeAt(site, finding));
  return first && others.every(({ before, after }) => before === first.before && after === first.after) ? first : null;
}
