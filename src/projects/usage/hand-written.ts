// The lines that a finding concerns through the SDK's hand-written declarations.
import type { Finding, Site } from '../../report/report.js';
import { hasEffect, namesAllSites } from '../../report/rules.js';
import { groupBy, remember } from '../../support/collections.js';
import type { Program } from '../program/program.js';
import type { Hit, UnanalysedUse } from './hit.js';
import { nameOfSite } from './unanalysed.js';

export function handWrittenSites({ rule, severity, sites }: Finding): Site[] {
  return severity !== 'info' && namesAllSites(rule) ? sites.filter(({ ownerKind }) => ownerKind === null) : [];
}

/** Whether a word is written in the file, or in one that it can exchange values with. */
export type WordFinder = (word: string, file: string) => boolean;

export function wordFinder({ texts }: Program, linkedTo: (file: string) => ReadonlySet<string>): WordFinder {
  const answers = new Map<ReadonlySet<string>, Map<string, boolean>>();
  return (word, file) => {
    const linked = linkedTo(file);
    const search = () => [...linked].some((other) => texts.get(other)?.includes(word));
    return remember(
      remember(answers, linked, () => new Map<string, boolean>()),
      word,
      search,
    );
  };
}

/** Only a line that names what was removed is certain, since the arguments of hand-written calls are not checked. */
export function handWrittenHits(
  finding: Finding,
  usesOf: (site: Site) => UnanalysedUse[],
  isWritten: WordFinder,
): Hit[] {
  // Code that never spells a removed member's name neither sets nor reads it. Python spells names in its own way.
  const mayUse = ({ property, file: declaredIn }: Site, { file }: UnanalysedUse) =>
    !hasEffect(finding.rule, 'removes') ||
    !property ||
    !/^\w+$/.test(property) ||
    declaredIn.endsWith('.py') ||
    isWritten(property, file);
  const uses = handWrittenSites(finding).flatMap((site) =>
    usesOf(site)
      .filter((use) => mayUse(site, use))
      .map((use) => ({ ...use, site })),
  );
  return [...groupBy(uses, ({ file, line }) => `${line} ${file}`).values()].map((onLine) => {
    const [{ file, line }] = onLine;
    const named = onLine.filter(({ names, site }) => names.includes(nameOfSite(site)));
    const isCertain = named.length > 0 && hasEffect(finding.rule, 'removes');
    const sites = (isCertain ? named : onLine).map(({ site }) => site);
    return { file, line, certainty: isCertain ? 'certain' : 'possible', sites };
  });
}
