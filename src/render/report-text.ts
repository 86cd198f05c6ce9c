import type { Finding, Report } from '../report/report.js';
import { type Paint, painter } from './paint.js';
import { type FindingGroup, findingGroups } from './report-groups.js';
import { toneOf } from './tone.js';
import { oneLine } from './untrusted.js';
import {
  adviceOf,
  andMore,
  CAVEAT,
  capitalised,
  locationOf,
  pathOf,
  reportFacts,
  reportFilesPhrase,
  verdictPhrase,
} from './wording.js';

const FINDINGS_PER_GROUP = 100;
/** Further findings of a group get their summary alone, which already names a few sites. */
const FINDINGS_WITH_SITES = 15;
const SITES_PER_FINDING = 5;
const UNANALYSED_FILES = 20;
/** One very long path must not push every location of its finding off the screen. */
const PATH_COLUMN = 60;
const SEE_JSON = '--format json lists them all';

/** The report for a terminal: the default output of `diff`. */
export function reportText(report: Report, { colour }: { colour: boolean }): string {
  const paint = painter(colour);
  const title = oneLine(`${report.package.name} ${report.from.version} → ${report.to.version}`);
  const verdict = capitalised(verdictPhrase(report.verdict, report.findings, report.transition.bump));
  const paragraphs = [
    [
      [paint('bold', title), ...reportFacts(report).map((fact) => oneLine(fact))].join(' · '),
      paint(toneOf({ verdict: report.verdict, problematic: false }), verdict),
    ],
    ...findingGroups(report).map((group) => groupLines(group, paint)),
    ...(report.unanalysed.length > 0 ? [unanalysedLines(report, paint)] : []),
    [paint('dim', `${reportFilesPhrase(report)}.`), paint('dim', CAVEAT)],
  ];
  return `${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function groupLines({ heading, tone, findings }: FindingGroup, paint: Paint): string[] {
  const hidden = findings.length - FINDINGS_PER_GROUP;
  return [
    paint(tone, heading),
    ...findings
      .slice(0, FINDINGS_PER_GROUP)
      .flatMap((finding, index) => [
        `  • ${oneLine(finding.summary, 600)}`,
        ...(index < FINDINGS_WITH_SITES ? siteLines(finding, paint) : []).map((line) => `      ${line}`),
      ]),
    ...(hidden > 0 ? [`  ${andMore(hidden)}; ${SEE_JSON}`] : []),
  ];
}

function siteLines(finding: Finding, paint: Paint): string[] {
  const { sites, count } = finding;
  const shown = sites
    .slice(0, SITES_PER_FINDING)
    .map((site) => ({ site, path: oneLine(pathOf(site, finding)), advice: adviceOf(site, finding) }));
  const column = Math.max(0, ...shown.map(({ path }) => path.length).filter((length) => length <= PATH_COLUMN));
  const lines = shown.flatMap(({ site, path, advice }, index) => [
    `${path && `${path.padEnd(column)}  `}${paint('dim', oneLine(locationOf(site)))}`,
    ...(advice && advice !== shown[index + 1]?.advice ? [`  ↳ ${oneLine(advice)}`] : []),
  ]);
  return shown.length > 0 && count > shown.length
    ? [...lines, paint('dim', andMore(count - shown.length, 'place'))]
    : lines;
}

function unanalysedLines({ unanalysed }: Report, paint: Paint): string[] {
  const hidden = unanalysed.length - UNANALYSED_FILES;
  return [
    `${paint('unsure', 'Could not be analysed')} (these files may hide breaking changes)`,
    ...unanalysed.slice(0, UNANALYSED_FILES).map(({ file, reason }) => `  • ${oneLine(file)}: ${oneLine(reason)}`),
    ...(hidden > 0 ? [`  ${andMore(hidden)}; ${SEE_JSON}`] : []),
  ];
}
