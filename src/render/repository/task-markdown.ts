import { code, prose } from '../markdown.js';
import { andMore } from '../wording.js';
import { placesPhrase, type Task } from './tasks.js';

const ALL = Number.POSITIVE_INFINITY;

export function taskListMarkdown(tasks: Task[], limit = ALL, placesPerTask = ALL): string {
  const entries = tasks.slice(0, limit).map((task) => {
    const places = placesPhrase(task, placesPerTask, code);
    const entry = places ? `${places}: ${prose(task.summary)}` : prose(task.summary);
    return task.advice ? `${entry}\n  - ${prose(task.advice)}` : entry;
  });
  const rest = tasks.length > limit ? [andMore(tasks.length - limit)] : [];
  return [...entries, ...rest].map((entry) => `- ${entry}`).join('\n');
}
