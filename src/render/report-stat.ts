import type { FileChange, Report } from '../report/report.js';
import { counted, formatCount } from '../support/words.js';
import { painter } from './paint.js';
import { renameParts } from './renames.js';
import { printable } from './untrusted.js';

/** Every file of the report with its line counts, then the total. */
export function reportStat(report: Report, { colour }: { colour: boolean }): string {
  const paint = painter(colour);
  const counts = (added: string | number, removed: string | number) =>
    `${paint('added', `+${added}`)} ${paint('removed', `-${removed}`)}`;
  const total = (key: 'added' | 'removed') => formatCount(report.files.reduce((sum, file) => sum + file[key], 0));
  const lines = report.files.map((file) => {
    const status = file.status === 'added' || file.status === 'removed' ? paint('dim', ` (${file.status})`) : '';
    return `${printable(fileLabel(file))} ${file.binary ? 'binary' : counts(file.added, file.removed)}${status}`;
  });
  const title = printable(`${report.package.name} ${report.from.version} → ${report.to.version}`);
  const summary = `${counted(report.files.length, 'file')} changed, ${counts(total('added'), total('removed'))}`;
  return `${[paint('bold', title), lines.join('\n'), summary].filter(Boolean).join('\n\n')}\n`;
}

function fileLabel({ oldPath, newPath }: FileChange): string {
  if (oldPath === null || newPath === null || oldPath === newPath) return newPath ?? oldPath ?? '';
  return renameParts(oldPath, newPath).join('');
}
