// An upgrade's usages and doubts, sorted into the lists that a person works through.
import type { Doubt, Use } from '../../report/assessment.js';
import { isAtLeast } from '../../report/severity.js';
import { groupBy } from '../../support/collections.js';
import type { Tone } from '../tone.js';
import { doubtPhrase, placeOf, type Result, remedyFor } from './phrases.js';

/** One change, and the lines that it concerns. */
export interface Task {
  summary: string;
  places: string[];
  /** Lines that may concern the same change. */
  possiblePlaces: string[];
  advice: string | null;
}

interface TaskList {
  heading: string;
  tone: Tone;
  tasksOf(upgrade: Result): Task[];
}

const isCertain = ({ certainty }: Use) => certainty === 'certain';
const isBreak = ({ severity }: Use) => severity === 'breaking';

/** Most urgent first. */
export const TASK_LISTS: TaskList[] = [
  {
    heading: 'Must change',
    tone: 'danger',
    tasksOf: ({ usages }) => tasksFor(usages.filter(isOpenBreak)).filter(({ places }) => places.length > 0),
  },
  {
    heading: 'May have to change',
    tone: 'caution',
    tasksOf: ({ usages }) => tasksFor(usages.filter(isOpenBreak)).filter(({ places }) => places.length === 0),
  },
  { heading: 'Not checked', tone: 'unsure', tasksOf: doubtTasks },
  {
    heading: 'Warnings',
    tone: 'caution',
    tasksOf: ({ usages }) => tasksFor(usages.filter((use) => !use.waived && !isBreak(use))),
  },
  { heading: 'Waived', tone: 'neutral', tasksOf: ({ usages }) => tasksFor(usages.filter(({ waived }) => waived)) },
];

function isOpenBreak(use: Use): boolean {
  return isBreak(use) && !use.waived;
}

function tasksFor(uses: Use[]): Task[] {
  const adviceOf = (use: Use) => (use.waived ? `Waived: ${use.waiver}` : remedyFor(use));
  const groups = groupBy(uses, (use) => `${use.summary}\n${adviceOf(use)}`);
  return [...groups.values()].map((group) => ({
    summary: group[0].summary,
    places: group.filter(isCertain).map(placeOf),
    possiblePlaces: group.filter((use) => !isCertain(use)).map(placeOf),
    advice: adviceOf(group[0]),
  }));
}

/** A gap that can hide nothing is left out, unless it is the reason for the outcome. */
export function doubtsToShow({ outcome, unchecked }: Result): Doubt[] {
  const serious = unchecked.filter(({ hides }) => isAtLeast(hides, 'warning'));
  return serious.length === 0 && outcome === 'unchecked' ? unchecked : serious;
}

function doubtTasks(result: Result): Task[] {
  const { findings = [] } = result;
  const summaries = [
    ...doubtsToShow(result).map(doubtPhrase),
    ...findings.map(({ severity, summary }) => `In the npm SDK (${severity}): ${summary}`),
  ];
  return summaries.map((summary) => ({ summary, places: [], possiblePlaces: [], advice: null }));
}

/** The first few, and how many are left: `a.ts:1, a.ts:7 and 12 more`. */
export function placesPhrase(task: Task, limit: number, spell: (place: string) => string): string {
  const some = (places: string[]) => {
    const hidden = places.length - limit;
    return places.slice(0, limit).map(spell).join(', ') + (hidden > 0 ? ` and ${hidden} more` : '');
  };
  const possibly = task.possiblePlaces.length > 0 ? `possibly ${some(task.possiblePlaces)}` : '';
  return [some(task.places), possibly].filter(Boolean).join('; ');
}
