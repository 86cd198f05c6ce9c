// How a report reads when it is about one project, in any medium.
import { type Impact, impactOf, isFile, isUnrelated, mayBeUsed } from '../report/impact.js';
import type { Certainty, Finding, ProjectScan, Report, Unanalysed, Usage } from '../report/report.js';
import { SEVERITIES } from '../report/severity.js';
import { symbolOf } from '../report/summary.js';
import { isAddition, isSuspicious } from '../report/verdict.js';
import { counted } from '../support/words.js';
import type { FindingGroup } from './report-groups.js';
import { joinSides } from './sides.js';
import { SEVERITY_TONES, type Tone } from './tone.js';
import { adviceOf, andMore, PROBLEMATIC, successorOf } from './wording.js';

export const PROJECT_GAPS = 'Project files that could not be fully analysed';

const ITEMS_PER_LABEL = 4;
const ADVICE_PER_FINDING = 5;

function headingsFor(project: ProjectScan | undefined): [Impact, string][] {
  const unused = project?.unanalysed.length ? 'No use found in the files that could be read' : 'No use found';
  return [
    ['certain', 'You use this'],
    ['possible', 'You may use this'],
    ['any-use', 'May affect any use'],
    ['install', 'Concerns anyone who installs it'],
    ['waived', 'Waived'],
    ['none', project && isUnrelated(project) ? 'Use unknown' : unused],
  ];
}

/** By what each finding means for the project, then by severity. */
export function impactGroups({ findings, project }: Report): FindingGroup[] {
  const rest = findings.filter((finding) => !isSuspicious(finding) && !isAddition(finding));
  const groups: FindingGroup[] = [
    { heading: PROBLEMATIC, tone: 'alarm', findings: findings.filter(isSuspicious) },
    ...headingsFor(project).flatMap(([impact, heading]) =>
      SEVERITIES.toReversed().map((severity) => ({
        heading: `${heading} (${severity})`,
        tone: impact === 'none' || impact === 'waived' ? 'neutral' : SEVERITY_TONES[severity],
        findings: joinSides(rest.filter((finding) => impactOf(finding) === impact)).filter(
          (line) => line.severity === severity,
        ),
      })),
    ),
    { heading: 'New', tone: 'calm', findings: findings.filter(isAddition) },
  ];
  return groups.filter((group) => group.findings.length > 0);
}

/** The result for the project in one sentence; null without a project. */
export function impactLine({ findings, project, unanalysed }: Report): { text: string; tone: Tone } | null {
  if (!project) return null;
  const whole = project.unanalysed.find((entry) => !isFile(entry));
  if (whole) return { text: `${whole.reason}, so its use could not be checked`, tone: 'unsure' };

  const serious = findings.filter(({ severity, stillPresent }) => severity !== 'info' && !stillPresent);
  const waived = serious.filter((finding) => impactOf(finding) === 'waived');
  const relevant = serious.filter((finding) => impactOf(finding) !== 'none' && !waived.includes(finding));
  const tally = (verb: string, applies: (finding: Finding) => boolean) => {
    const amounts = (['breaking', 'warning'] as const).flatMap((severity) => {
      const { length } = relevant.filter((finding) => finding.severity === severity && applies(finding));
      return length > 0 ? counted(length, severity === 'breaking' ? 'breaking change' : 'warning') : [];
    });
    return amounts.length > 0 ? [`${verb} ${amounts.join(' and ')}`] : [];
  };
  const isCertain = (finding: Finding) => impactOf(finding) === 'certain';
  const effects = [...tally('is affected by', isCertain), ...tally('may be affected by', (f) => !isCertain(f))];
  const result =
    effects.length > 0
      ? `Your project ${effects.join(', and ')}`
      : `No ${waived.length > 0 ? 'other ' : ''}use of a breaking change or warning found in ${counted(project.files, 'project file')}`;
  const [unread, unknown] = [project.unanalysed.length, unanalysed.filter(mayBeUsed).length];
  const gaps = [
    ...(unread > 0 ? [`${counted(unread, 'file')} could not be fully analysed`] : []),
    ...(unknown > 0 ? [`it may use ${counted(unknown, 'changed file')} that could not be analysed`] : []),
  ];
  const text = [result, ...(waived.length > 0 ? [`${counted(waived.length, 'change')} waived`] : []), ...gaps].join(
    '; ',
  );
  if (relevant.some(({ severity }) => severity === 'breaking')) return { text, tone: 'danger' };
  return { text, tone: gaps.length > 0 ? 'unsure' : relevant.length > 0 ? 'caution' : 'calm' };
}

export function usedFirst(entries: Unanalysed[]): Unanalysed[] {
  return entries.toSorted((a, b) => Number(mayBeUsed(b)) - Number(mayBeUsed(a)));
}

/** What the project has to do with an unanalysed file of the package, to follow the reason. */
export function unanalysedUse({ usages }: Unanalysed): string {
  if (!usages) return '';
  const places = usages.flatMap(({ file, line, symbols }) => (symbols.length > 0 ? `${file}:${line}` : []));
  if (places.length > 0) return `. You may use it at ${firstFew(places)}`;
  return usages.length > 0 ? '. May affect any use' : '. No use found';
}

export interface ListedUsage extends Usage {
  /** Other lines of the file that possibly concern the same symbols: the rest of a value, or where it goes. */
  related: number[];
}

/** Certain ones first. Where any use may be affected, a list of imports would add nothing. */
export function listedUsages(finding: Finding): ListedUsage[] {
  const usages = impactOf(finding) === 'any-use' ? [] : (finding.usages ?? []);
  const listed = (certainty: Certainty) =>
    usages.filter((usage) => usage.certainty === certainty).map((usage): ListedUsage => ({ ...usage, related: [] }));
  const certain = listed('certain');
  const byFile = new Map<string, ListedUsage[]>();
  for (const usage of certain) byFile.set(usage.file, [...(byFile.get(usage.file) ?? []), usage]);
  const apart = listed('possible').filter(({ file, line, symbols, waived }) => {
    const alike =
      byFile.get(file)?.filter((usage) => usage.waived === waived && usage.symbols.join() === symbols.join()) ?? [];
    const lead = alike.findLast((usage) => usage.line < line) ?? alike[0];
    lead?.related.push(line);
    return !lead;
  });
  return [...certain, ...apart];
}

/** `Container.links; see also line 9`, or `possibly Container.links, Container.logOpts`. */
export function usageLabel({ certainty, symbols, waiver, related = [] }: Usage & Partial<ListedUsage>): string {
  const names = `${certainty === 'possible' ? 'possibly ' : ''}${firstFew(symbols) || 'any use'}`;
  const seeAlso = related.length > 0 ? `; see also line${related.length > 1 ? 's' : ''} ${firstFew(related)}` : '';
  return `${names}${seeAlso}${waiver ? `; waived: ${waiver}` : ''}`;
}

function firstFew(items: (string | number)[]): string {
  return [...items.slice(0, ITEMS_PER_LABEL), ...(items.length > ITEMS_PER_LABEL ? ['…'] : [])].join(', ');
}

/** What to do about the sites that the project uses. */
export function adviceForUsed(finding: Finding): string[] {
  const used = new Set(finding.usages?.flatMap(({ symbols }) => symbols));
  const advice = new Set(
    finding.sites.flatMap((site) => {
      if (!used.has(symbolOf(site))) return [];
      const successor = successorOf(site);
      const isNews = successor && !finding.summary.includes(successor);
      const words = [isNews && `use ${successor}`, adviceOf(site, finding)].filter(Boolean).join('. ');
      return words ? `${symbolOf(site)}: ${words}` : [];
    }),
  );
  const hidden = advice.size - ADVICE_PER_FINDING;
  return [...[...advice].slice(0, ADVICE_PER_FINDING), ...(hidden > 0 ? [andMore(hidden)] : [])];
}
