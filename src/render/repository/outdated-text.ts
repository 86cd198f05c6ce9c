import { posix } from 'node:path';
import { ANY_BREAK, countedDoubts, countedUses } from '../../report/assessment.js';
import type { ProjectReport, RepositoryReport, UpgradeReport } from '../../report/repository.js';
import { painter } from '../paint.js';
import { alignColumns } from '../table.js';
import { oneLine } from '../untrusted.js';
import { CAVEAT } from '../wording.js';
import {
  asides,
  doubtPhrase,
  gapsWithoutPackage,
  guessNote,
  holdersPhrase,
  packageName,
  projectName,
  versionLabel,
} from './phrases.js';

const HEADER = ['PROJECT', 'PACKAGE', 'NOW', 'LATEST', 'NO BREAK UP TO', 'WHY NOT THE LATEST'];
const NOT_CHECKED = 'not checked';

/** One row for each project and provider. */
export function outdatedText(report: RepositoryReport, { colour }: { colour: boolean }): string {
  const paint = painter(colour);
  const rows = report.projects.flatMap(rowsOf).map((row) => row.map((cell) => oneLine(cell, 200)));
  const [header = '', ...lines] = alignColumns([HEADER, ...rows]);
  const upgrades = report.projects.flatMap(({ packages }) => packages);
  const hasMore = upgrades.some(({ usages, findings = [] }) => usages.length + findings.length > 0);
  const notes = [
    ...new Set(upgrades.flatMap((upgrade) => guessNote(upgrade) ?? [])),
    ...(hasMore ? ['--format markdown lists every line to change, with advice.'] : []),
    CAVEAT,
  ];
  return [paint('bold', header), ...lines, '', ...notes.map((note) => paint('dim', oneLine(note)))].join('\n');
}

function rowsOf(project: ProjectReport): string[][] {
  const name = projectName(project);
  const unknown = gapsWithoutPackage(project).map((gap) => [name, '', '', '', NOT_CHECKED, doubtPhrase(gap)]);
  const rows = project.packages.map((upgrade) => {
    const { current, exact, target, newestClear, folder } = upgrade;
    const start = [name, packageName(upgrade.package), versionLabel(current, exact)];
    if (folder !== undefined) return [...start, 'local', '', `generated into ${folder}`];
    const reasons = [holdersPhrase(upgrade), obstacleIn(project, upgrade)].filter(Boolean).join('; ');
    const aside = asides(upgrade).join(', ');
    const reach = newestClear ? versionLabel(newestClear, exact || newestClear !== current) : NOT_CHECKED;
    return [...start, versionLabel(target), reach, `${reasons}${aside && ` (${aside})`}`];
  });
  return rows.length + unknown.length > 0 ? [...rows, ...unknown] : [[name, 'none found']];
}

/** `index.ts:120 Deployment.stageName removed, and 2 more` */
function obstacleIn(project: ProjectReport, upgrade: UpgradeReport): string {
  const andMore = (count: number) => (count > 0 ? `, and ${count} more` : '');
  const uses = countedUses(upgrade, ANY_BREAK);
  const [use] = uses;
  if (use) {
    const place = `${posix.relative(project.path, use.file)}:${use.line}`;
    const others = new Set(uses.map(({ summary }) => summary)).size - 1;
    return `${place} ${use.certainty === 'possible' ? 'possibly ' : ''}${use.summary}${andMore(others)}`;
  }
  if (upgrade.outcome !== 'unchecked') return '';
  const doubts = countedDoubts(upgrade, ANY_BREAK);
  const [doubt] = [...doubts, ...upgrade.unchecked];
  return doubt ? doubtPhrase(doubt) + andMore(doubts.length - 1) : '';
}
