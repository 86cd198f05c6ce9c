// What `pr` has to say, before it is put in a medium: the result, what to do, and then every update.
import { ANY_BREAK, countedUses } from '../../report/assessment.js';
import { type ProjectUpgrade, type RepositoryReport, upgradesIn } from '../../report/repository.js';
import { counted } from '../../support/words.js';
import type { Tone } from '../tone.js';
import { countLines, guessNote, OUTCOME_TONES, packageName, projectName, resultPhrase, spanOf } from './phrases.js';
import { TASK_LISTS, type Task } from './tasks.js';

export interface Review {
  headline: { text: string; tone: Tone };
  sections: Section[];
  updates: { project: string; name: string; span: string; result: string; tone: Tone }[];
  notes: string[];
}

export interface Section {
  heading: string;
  tone: Tone;
  /** `update` is `aws 6.83.4 → 7.48.0`. */
  parts: { project: string; update: string; tasks: Task[] }[];
}

export const NO_UPDATES = 'No provider version changes';

const WORST_FIRST = Object.keys(OUTCOME_TONES);

export function reviewOf(report: RepositoryReport): Review {
  const rank = ({ upgrade }: ProjectUpgrade) => WORST_FIRST.indexOf(upgrade.outcome);
  const upgrades = upgradesIn(report).sort((a, b) => rank(a) - rank(b));
  const sections = TASK_LISTS.map(({ heading, tone, tasksOf }) => {
    const parts = upgrades.map(({ project, upgrade }) => ({
      project: projectName(project),
      update: `${packageName(upgrade.package)} ${spanOf(upgrade)}`,
      tasks: tasksOf(upgrade),
    }));
    return { heading, tone, parts: parts.filter(({ tasks }) => tasks.length > 0) };
  });
  return {
    headline: headlineOf(upgrades),
    sections: sections.filter(({ parts }) => parts.length > 0),
    updates: upgrades.map(({ project, upgrade }) => ({
      project: projectName(project),
      name: packageName(upgrade.package),
      span: spanOf(upgrade),
      result: resultPhrase(upgrade),
      tone: OUTCOME_TONES[upgrade.outcome],
    })),
    notes: [...new Set(upgrades.flatMap(({ upgrade }) => guessNote(upgrade) ?? []))],
  };
}

/** `upgrades` are worst first. */
function headlineOf(upgrades: ProjectUpgrade[]): Review['headline'] {
  const outcome = upgrades[0]?.upgrade.outcome;
  if (!outcome) return { text: NO_UPDATES, tone: 'calm' };
  const worst = upgrades.filter(({ upgrade }) => upgrade.outcome === outcome);
  const [affected, all] = [countProjects(worst), countProjects(upgrades)];
  const where = affected < all ? `${affected} of ${counted(all, 'project')}` : counted(all, 'project');
  const uses = worst.flatMap(({ upgrade }) =>
    countedUses(upgrade, { ...ANY_BREAK, certainOnly: outcome === 'breaks' }),
  );
  const lines = counted(countLines(uses), 'line');
  const tone = OUTCOME_TONES[outcome];
  switch (outcome) {
    case 'breaks':
      return { text: `${lines} must change, in ${where}`, tone };
    case 'may-break':
      return { text: `${lines} may have to change, in ${where}`, tone };
    case 'unchecked':
      return { text: `${where} could not be fully checked`, tone };
    case 'clear':
      return clearHeadline(upgrades, where);
  }
}

function clearHeadline(upgrades: ProjectUpgrade[], where: string): Review['headline'] {
  const uses = upgrades.flatMap(({ upgrade }) => upgrade.usages);
  const waived = uses.filter((use) => use.waived);
  const warnings = new Set(uses.filter((use) => !use.waived).map(({ summary }) => summary)).size;
  const result =
    waived.length > 0
      ? `${counted(countLines(waived), 'line')} waived, and no other use of a break found in ${where}`
      : `No use of a break found in ${where}`;
  return warnings > 0
    ? { text: `${result}; ${counted(warnings, 'warning')}`, tone: 'caution' }
    : { text: result, tone: 'calm' };
}

function countProjects(upgrades: ProjectUpgrade[]): number {
  return new Set(upgrades.map(({ project }) => project)).size;
}
