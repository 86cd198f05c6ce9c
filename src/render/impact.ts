// How a report reads when it is about one project, in any medium.
import { type Impact, impactOf, isFile, isUnrelated } from '../report/impact.js';
import { type Finding, type ProjectScan, type Report, SEVERITIES, type Usage } from '../report/report.js';
import { symbolOf } from '../report/summary.js';
import { isSuspicious } from '../report/verdict.js';
import { counted } from '../support/words.js';
import type { FindingGroup } from './report-groups.js';
import { SEVERITY_TONES, type Tone } from './tone.js';
import { adviceOf, andMore, isAddition, PROBLEMATIC } from './wording.js';

export const PROJECT_GAPS = 'Project files that could not be read';

const SYMBOLS_PER_USAGE = 3;
const ADVICE_PER_FINDING = 5;

function headingsFor(project: ProjectScan | undefined): [Impact, string][] {
  const unused = project?.unanalysed.length ? 'No use found in the files that could be read' : 'No use found';
  return [
    ['certain', 'You use this'],
    ['possible', 'You may use this'],
    ['any-use', 'May affect any use'],
    ['install', 'Concerns anyone who installs it'],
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
        tone: impact === 'none' ? 'neutral' : SEVERITY_TONES[severity],
        findings: rest.filter((finding) => finding.severity === severity && impactOf(finding) === impact),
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

  const relevant = findings.filter((finding) => finding.severity !== 'info' && impactOf(finding) !== 'none');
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
      : `No use of a breaking change or warning found in ${counted(project.files, 'project file')}`;
  const gaps = project.unanalysed.length;
  const text = gaps > 0 ? `${result}; ${counted(gaps, 'file')} could not be read` : result;
  if (relevant.some(({ severity }) => severity === 'breaking')) return { text, tone: 'danger' };
  return { text, tone: gaps + unanalysed.length > 0 ? 'unsure' : relevant.length > 0 ? 'caution' : 'calm' };
}

/** Certain ones first. Where any use may be affected, a list of imports would add nothing. */
export function listedUsages(finding: Finding): Usage[] {
  const usages = impactOf(finding) === 'any-use' ? [] : (finding.usages ?? []);
  return usages.toSorted((a, b) => Number(a.certainty === 'possible') - Number(b.certainty === 'possible'));
}

/** `Container.links`, or `possibly Container.links, Container.logOpts`. */
export function usageLabel({ certainty, symbols }: Usage): string {
  const names = [...symbols.slice(0, SYMBOLS_PER_USAGE), ...(symbols.length > SYMBOLS_PER_USAGE ? ['…'] : [])];
  return [certainty === 'possible' && 'possibly', names.join(', ')].filter(Boolean).join(' ');
}

/** What to do about the sites that the project uses. */
export function adviceForUsed(finding: Finding): string[] {
  const used = new Set(finding.usages?.flatMap(({ symbols }) => symbols));
  const advice = new Set(
    finding.sites.flatMap((site) => {
      const note = used.has(symbolOf(site)) && adviceOf(site, finding);
      return note ? `${symbolOf(site)}: ${note}` : [];
    }),
  );
  const hidden = advice.size - ADVICE_PER_FINDING;
  return [...[...advice].slice(0, ADVICE_PER_FINDING), ...(hidden > 0 ? [andMore(hidden)] : [])];
}
