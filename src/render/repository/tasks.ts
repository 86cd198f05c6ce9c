// Usages and doubts, sorted into the lists that a person works through.
import type { Doubt, Use } from '../../report/assessment.js';
import { WHOLE_PROJECT } from '../../report/impact.js';
import type { Rule } from '../../report/rules.js';
import { isAtLeast } from '../../report/severity.js';
import { groupBy } from '../../support/collections.js';
import type { Tone } from '../tone.js';
import { placeOf, type Result, remedyFor } from './phrases.js';

/** One change, and the lines that it concerns. */
export interface Task {
  rule?: Rule;
  summary: string;
  places: string[];
  /** Lines that may concern the same change. */
  possiblePlaces: string[];
  advice: string | null;
}

interface TaskList {
  heading: string;
  tone: Tone;
  tasksOf(result: Result): Task[];
}

/** A value that cannot be followed may be any of an enum's removed values. Beyond this many, they share an entry. */
const MAX_GUESSES = 3;

const WAIVED = 'Waived: ';

const isBreak = ({ severity }: Use) => severity === 'breaking';
const openBreaks = ({ usages }: Result) => tasksFor(usages.filter((use) => isBreak(use) && !use.waived));

/** Most urgent first. */
export const TASK_LISTS: TaskList[] = [
  { heading: 'Must change', tone: 'danger', tasksOf: (result) => openBreaks(result).filter(isCertain) },
  {
    heading: 'May have to change',
    tone: 'caution',
    tasksOf: (result) => openBreaks(result).filter((task) => !isCertain(task)),
  },
  { heading: 'Not checked', tone: 'unsure', tasksOf: doubtTasks },
  {
    heading: 'Warnings',
    tone: 'caution',
    tasksOf: ({ usages }) => tasksFor(usages.filter((use) => !use.waived && !isBreak(use))),
  },
  { heading: 'Waived', tone: 'neutral', tasksOf: ({ usages }) => tasksFor(usages.filter(({ waived }) => waived)) },
];

function isCertain({ places }: Task): boolean {
  return places.length > 0;
}

/** Says each thing once, with all its lines. */
export function mergeTasks(tasks: Task[]): Task[] {
  return [...groupBy(tasks, ({ summary, advice }) => `${summary}\n${advice}`).values()].map((alike) => ({
    ...alike[0],
    places: [...new Set(alike.flatMap(({ places }) => places))],
    possiblePlaces: [...new Set(alike.flatMap(({ possiblePlaces }) => possiblePlaces))],
  }));
}

function tasksFor(uses: Use[]): Task[] {
  const tasks = mergeTasks(uses.map(taskFor));
  const keyOf = (task: Task) =>
    isCertain(task) || task.advice?.startsWith(WAIVED) ? task : `${task.rule} ${task.possiblePlaces}`;
  return [...groupBy(tasks, keyOf).values()].flatMap((guesses) => {
    const [first] = guesses;
    if (guesses.length <= MAX_GUESSES || !first.rule) return guesses;
    return {
      ...first,
      summary: `${first.summary}, and ${guesses.length - 1} more like it`,
      advice: remedyFor({ rule: first.rule, advice: null }),
    };
  });
}

function taskFor(use: Use): Task {
  const { rule, summary, certainty, waived, waiver } = use;
  const [places, possiblePlaces] = certainty === 'certain' ? [[placeOf(use)], []] : [[], [placeOf(use)]];
  return { rule, summary, places, possiblePlaces, advice: waived ? WAIVED + waiver : remedyFor(use) };
}

/** A gap that can hide nothing is left out, unless it is the reason for the outcome. */
export function doubtsToShow({ outcome, unchecked }: Result): Doubt[] {
  const serious = unchecked.filter(({ hides }) => isAtLeast(hides, 'warning'));
  return serious.length === 0 && outcome === 'unchecked' ? unchecked : serious;
}

function doubtTasks(result: Result): Task[] {
  const doubts = doubtsToShow(result).map((doubt) => ({
    summary: doubt.reason,
    places: doubt.file === WHOLE_PROJECT ? [] : [placeOf(doubt)],
    possiblePlaces: [],
    advice: doubt.waiver ? WAIVED + doubt.waiver : null,
  }));
  const findings = (result.findings ?? []).map(({ severity, summary }) => ({
    summary: `In the npm SDK (${severity}): ${summary}`,
    places: [],
    possiblePlaces: [],
    advice: null,
  }));
  return mergeTasks([...doubts, ...findings]);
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
