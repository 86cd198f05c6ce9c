import type { Finding, Site } from '../report/report.js';
import { groupBy } from '../support/collections.js';
import { pathOf } from './wording.js';

export interface ListedSite {
  site: Site;
  /** How a program reaches it, with its side where the finding has both and this line only one. */
  label: string;
}

/** The first lines of a finding's sites, and how many sites they leave out. An input and its output share a line. */
export function listedSites({ sites, count }: Finding, limit: number): { shown: ListedSite[]; hidden: number } {
  const lines = [...groupBy(sites, lineKeyOf).values()].slice(0, limit);
  const shown = lines.map((alike) => {
    const [site] = alike;
    const side = site.side && hasBothSides(sites) && !hasBothSides(alike) ? ` (${site.side})` : '';
    return { site, label: pathOf(site) + side };
  });
  return { shown, hidden: count - lines.flat().length };
}

function hasBothSides(sites: Site[]): boolean {
  return sites.some(({ side }) => side !== sites[0]?.side);
}

/** Equal for the sites that share a line. */
export function lineKeyOf(site: Site): string | Site {
  if (!site.side) return site;
  return JSON.stringify([pathOf(site), site.successor, site.successorNote, site.note, site.before, site.after]);
}
