// Phrases that reports and messages share. They may quote a package, so each medium still has to escape them.
import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import type { Transition } from '../ecosystems/transition.js';
import { parseVersion } from '../ecosystems/version.js';
import type { FileCategory, Finding, Report, Site, Verdict } from '../report/report.js';
import { apiRow, dependsOnSide, isSampled, RULE_NAMES, RULES, type Rule } from '../report/rules.js';
import { listed, symbolOf } from '../report/summary.js';
import { isAddition, isTypeChange } from '../report/verdict.js';
import { otherHoldersOf } from '../report/ways.js';
import { counted, formatCount } from '../support/words.js';

export const CAVEAT = 'SDK comparison only; run pulumi preview for replacements.';
export const PROBLEMATIC = 'Potentially problematic release';

type FileCounts = Partial<Record<FileCategory, number>>;

/** A rule's title inside a sentence; `SDK` and `RECORD` keep their capitals. */
export function ruleName(rule: Rule): string {
  return RULES[rule].title.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

const IN_BUMP = { major: ' in a new major', minor: ' in a minor', patch: ' in a patch', none: '' };

/** The result of a comparison in a few words, such as "breaking type changes in a minor". */
export function verdictPhrase(verdict: Verdict, findings: readonly Finding[], bump: Transition['bump']): string {
  const typeChanges = findings.filter(isTypeChange);
  const retyped = typeChanges.every(({ rule }) => isSampled(rule)) ? 'SDK-wide type change' : 'type changes';
  switch (verdict) {
    case 'breaking': {
      const breaks = findings.filter(({ severity }) => severity === 'breaking');
      return `breaking ${breaks.length > 0 && breaks.every(isTypeChange) ? 'type ' : ''}changes${IN_BUMP[bump]}`;
    }
    case 'unknown':
      return 'some changes could not be analysed';
    case 'warning': {
      const warnings = findings.filter(({ severity }) => severity === 'warning');
      const [worst] = warnings;
      if (!worst) return 'warnings';
      if (warnings.every(isTypeChange)) return `${retyped} to check`;
      const others = warnings.some(({ rule }) => rule !== worst.rule) ? ', …' : '';
      return `${counted(warnings.length, 'warning')} (${ruleName(worst.rule)}${others})`;
    }
    case 'no-breaks-found':
      return `${typeChanges.length > 0 ? `${retyped}, ` : ''}no SDK breaks found`;
  }
}

export function promotionLabel(stage: string): string {
  return `${stage} → stable`;
}

/** What a report is about: `npm`, the artifacts where there is a choice, and "alpha → stable" if it applies. */
export function reportFacts({ package: { registry }, from, to, transition }: Report): string[] {
  const artifacts = from.artifact === to.artifact ? to.artifact : `${from.artifact} → ${to.artifact}`;
  const { label, artifacts: choices } = ECOSYSTEMS[registry];
  const source = choices.length > 1 ? `${label} ${artifacts}` : label;
  if (transition.kind !== 'prerelease-to-stable') return [source];
  return [source, promotionLabel(parseVersion(registry, from.version)?.stage ?? 'prerelease')];
}

export function locationOf({ file, line }: Site): string {
  return line > 0 ? `${file}:${line}` : file;
}

/** How a program reaches a site, with its side where the finding has both. Empty in a packaging finding. */
export function pathOf(site: Site, { sites }: Finding): string {
  const [path] = site.paths;
  const symbol =
    path === undefined ? symbolOf(site) : symbolOf({ ...site, owner: path, ownerKind: null, property: null });
  return site.side && sites.some(({ side }) => side !== site.side) ? `${symbol} (${site.side})` : symbol;
}

/** "also in Crate, Drum and 3 more", for a site in a nested type that several resources or functions share. */
export function alsoIn(site: Site): string | null {
  const others = otherHoldersOf(site);
  return others.length > 0 ? `also in ${listed(others)}` : null;
}

/** A site's advice, unless the finding's summary already gives all of it. */
export function adviceOf({ note }: Site, { summary }: Finding): string | null {
  return note && !summary.includes(note) ? note : null;
}

/** Each rule that adds has its noun, and one that can add on either side has theirs too. */
const ADDITION_ORDER = RULE_NAMES.flatMap((rule) => {
  const noun = apiRow(rule)?.noun;
  return noun ? [...(dependsOnSide(rule) ? ['input', 'output'] : []), noun] : [];
});
const ADDITIONS_NAMED = 2;

function addedNoun({ rule, sites }: Finding): string | undefined {
  const side = sites[0]?.side;
  return dependsOnSide(rule) && side && sites.every((site) => site.side === side) ? side : apiRow(rule)?.noun;
}

/** "5 resources, 1 function (getJwks), 12 inputs", or nothing. */
export function additionsPhrase(findings: readonly Finding[]): string {
  return ADDITION_ORDER.flatMap((noun) => {
    const added = findings.filter((finding) => isAddition(finding) && addedNoun(finding) === noun);
    const count = added.reduce((sum, finding) => sum + finding.count, 0);
    const names =
      count > ADDITIONS_NAMED ? [] : added.flatMap((finding) => finding.sites.map((site) => pathOf(site, finding)));
    return count > 0 ? [`${counted(count, noun)}${names.length === count ? ` (${names.join(', ')})` : ''}`] : [];
  }).join(', ');
}

const CATEGORY_NAMES: [FileCategory, singular: string, plural?: string][] = [
  ['api', 'API'],
  ['code', 'code'],
  ['docs', 'docs'],
  ['generated', 'generated'],
  ['metadata', 'metadata'],
  ['sourcemap', 'source map', 'source maps'],
];

/** "33 files changed: 20 API, 12 docs, 1 metadata". */
export function filesPhrase(counts: FileCounts): string {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const categories = CATEGORY_NAMES.flatMap(([category, singular, plural = singular]) =>
    counts[category] ? [counted(counts[category], singular, plural)] : [],
  );
  return total > 0 ? `${counted(total, 'file')} changed: ${categories.join(', ')}` : 'No file contents changed';
}

/** The same for a report, whose files include those that only moved with a versioned folder. */
export function reportFilesPhrase({ files }: Report): string {
  const counts: FileCounts = {};
  let moved = 0;
  for (const { status, added, removed, binary, category } of files) {
    if (status === 'renamed' && added + removed === 0 && !binary) moved++;
    else counts[category] = (counts[category] ?? 0) + 1;
  }
  return `${filesPhrase(counts)}${moved > 0 ? `; ${formatCount(moved)} only renamed` : ''}`;
}

export function andMore(count: number, noun?: string): string {
  return `… and ${noun ? counted(count, `more ${noun}`) : `${formatCount(count)} more`}`;
}
