// The lines that a finding concerns through the SDK's hand-written declarations.
import type { Finding, Site } from '../../report/report.js';
import { hasEffect, namesAllSites } from '../../report/rules.js';
import { groupBy } from '../../support/collections.js';
import type { Hit, UnanalysedUse } from './hit.js';
import { nameOfSite } from './unanalysed.js';

export function handWrittenSites({ rule, severity, sites }: Finding): Site[] {
  return severity !== 'info' && namesAllSites(rule) ? sites.filter(({ ownerKind }) => ownerKind === null) : [];
}

/** Only a line that names what was removed is certain, since the arguments of hand-written calls are not checked. */
export function handWrittenHits(finding: Finding, usesOf: (site: Site) => UnanalysedUse[]): Hit[] {
  const uses = handWrittenSites(finding).flatMap((site) => usesOf(site).map((use) => ({ ...use, site })));
  return [...groupBy(uses, ({ file, line }) => `${line} ${file}`).values()].map((onLine) => {
    const [{ file, line }] = onLine;
    const named = onLine.filter(({ names, site }) => names.includes(nameOfSite(site)));
    const isCertain = named.length > 0 && hasEffect(finding.rule, 'removes');
    const sites = (isCertain ? named : onLine).map(({ site }) => site);
    return { file, line, certainty: isCertain ? 'certain' : 'possible', sites };
  });
}
