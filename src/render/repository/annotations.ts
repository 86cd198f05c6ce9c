// Workflow commands, which GitHub Actions shows beside the lines of a pull request.
import type { RepositoryReport } from '../../report/repository.js';
import { oneLine } from '../untrusted.js';
import { type Remark, remarksOn } from './remarks.js';
import { reviewOf } from './review.js';

const COMMANDS: Record<Remark['level'], string> = { error: 'error', warning: 'warning', note: 'notice' };

export function annotations(report: RepositoryReport, prefix: string): string {
  const commands = remarksOn(report, prefix).map(({ level, file, line, update, message }) => {
    const properties = `file=${property(file)},line=${line},title=${property(oneLine(update))}`;
    return `::${COMMANDS[level]} ${properties}::${data(oneLine(message, 1000))}`;
  });
  return [...commands, reviewOf(report).headline.text].join('\n');
}

/** The runner decodes these. A line break would start a command of the text's own choosing. */
function data(text: string): string {
  return text.replaceAll('%', '%25').replaceAll('\r', '%0D').replaceAll('\n', '%0A');
}

function property(text: string): string {
  return data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
}
