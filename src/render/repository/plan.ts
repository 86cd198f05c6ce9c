// `outdated --format markdown`: for each project, how far each provider can go, and what to change to go further.
import type { ProjectReport, RepositoryReport, UpgradeReport } from '../../report/repository.js';
import { capitalised } from '../../support/words.js';
import { code, prose } from '../markdown.js';
import { TONE_EMOJI } from '../tone.js';
import { CAVEAT } from '../wording.js';
import {
  doubtPhrase,
  gapsWithoutPackage,
  holdersPhrase,
  OUTCOME_TONES,
  packageName,
  projectName,
  resultPhrase,
  spanOf,
  versionLabel,
} from './phrases.js';
import { taskListMarkdown } from './task-markdown.js';
import { TASK_LISTS } from './tasks.js';

export function upgradePlan({ projects }: RepositoryReport): string {
  return ['# Upgrade plan', ...projects.flatMap(projectParagraphs), `<sub>${CAVEAT}</sub>`].join('\n\n');
}

function projectParagraphs(project: ProjectReport): string[] {
  const { packages } = project;
  const heading = `## ${code(projectName(project))}`;
  const gaps = gapsWithoutPackage(project).map((gap) => `Not checked: ${prose(doubtPhrase(gap))}`);
  if (packages.length === 0) return [heading, 'No provider found.', ...gaps];
  const isSettled = ({ folder, current, target }: UpgradeReport) =>
    folder !== undefined || (current !== null && current === target);
  return [
    heading,
    ...gaps,
    ...packages.filter(isSettled).map(settledParagraph),
    ...packages.filter((upgrade) => !isSettled(upgrade)).flatMap(upgradeParagraphs),
  ];
}

function settledParagraph({ package: id, current, exact, folder }: UpgradeReport): string {
  const name = code(`${packageName(id)} ${versionLabel(current, exact)}`);
  return folder === undefined ? `${name} is the latest.` : `${name} is local: it is generated into ${code(folder)}.`;
}

function upgradeParagraphs(upgrade: UpgradeReport): string[] {
  const { outcome, current, target, newestClear } = upgrade;
  const title = code(`${packageName(upgrade.package)} ${spanOf(upgrade)}`);
  const holders = holdersPhrase(upgrade);
  const tone = holders && outcome === 'clear' ? 'caution' : OUTCOME_TONES[outcome];
  const canGoPartWay = newestClear && newestClear !== current && newestClear !== target;
  const facts = [
    `${capitalised(resultPhrase(upgrade))}.`,
    ...(holders ? [`Upgrade what holds it back first: ${prose(holders)}.`] : []),
    ...(canGoPartWay ? [`Up to ${code(newestClear)}, no use of a break was found.`] : []),
    ...(upgrade.note ? [prose(upgrade.note)] : []),
  ];
  const lists = TASK_LISTS.flatMap(({ heading, tasksOf }) => {
    const tasks = tasksOf(upgrade);
    return tasks.length > 0 ? [`**${heading}**`, taskListMarkdown(tasks)] : [];
  });
  return [`### ${TONE_EMOJI[tone]} ${title}`, facts.join(' '), ...lists];
}
