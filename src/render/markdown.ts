// Keeps text from packages and users inert in GitHub-flavoured Markdown.
import { codeRuns, oneLine } from './untrusted.js';

/** GitHub finds mentions, references and addresses even behind backslashes and entities, but never in code. */
export function prose(text: string): string {
  return codeRuns(oneLine(text))
    .map((run) => (run.code ? code(run.text) : run.text))
    .join('');
}

/** A code span ends at a run of backticks as long as its opening one, so the fence is longer than any inside. */
export function code(text: string): string {
  const line = oneLine(text) || ' ';
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, padding] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return `${fence}${padding}${line}${padding}${fence}`;
}
