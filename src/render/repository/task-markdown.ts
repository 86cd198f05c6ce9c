import { code, prose } from '../markdown.js';
import { andMore } from '../wording.js';
import { placesPhrase, type Task } from './tasks.js';

/** At most `limit` tasks, each with at most as many lines. */
export function taskListMarkdown(tasks: Task[], limit = Number.POSITIVE_INFINITY): string {
  const entries = tasks.slice(0, limit).map((task) => {
    const places = placesPhrase(task, limit, code);
    const entry = places ? `${places}: ${prose(task.summary)}` : prose(task.summary);
    return task.advice ? `${entry}\n  - ${prose(task.advice)}` : entry;
  });
  const rest = tasks.length > limit ? [andMore(tasks.length - limit)] : [];
  return [...entries, ...rest].map((entry) => `- ${entry}`).join('\n');
}
