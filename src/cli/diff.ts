import { basename } from 'node:path';
import { type ArchiveFile, compareArchives } from '../compare/compare.js';
import { isAtLeast, type Report, type Severity } from '../report/report.js';
import { InputError } from '../support/errors.js';
import { counted } from '../support/words.js';
import { EXIT } from './exit-codes.js';
import { FORMATS, type FormatName } from './formats.js';
import { printError, printPieces, withProgress } from './terminal.js';

export interface DiffOptions {
  config?: string;
  format: FormatName;
  failOn?: Severity;
  artifact?: 'wheel' | 'sdist';
}

export async function diff(operands: string[], options: DiffOptions): Promise<void> {
  const [from, to] = await archivesFor(operands, options);
  const comparison = await withProgress(`Comparing ${from.filename} with ${to.filename}`, () =>
    compareArchives(from, to),
  );
  // Set before printing, since a reader that closes the pipe ends the process.
  if (options.failOn) process.exitCode = gate(comparison.report, options.failOn);
  await printPieces(await FORMATS[options.format](comparison));
}

async function archivesFor(operands: string[], options: DiffOptions): Promise<[ArchiveFile, ArchiveFile]> {
  const [first, second, third, ...extra] = operands;
  if (first === undefined || second === undefined || extra.length > 0) {
    throw new InputError('diff takes PACKAGE FROM TO, or two archive files. See provider-watch diff --help.');
  }
  if (third !== undefined) return (await import('./download.js')).downloadPair(first, second, third, options);
  if (/^v?\d+(\.\d+)+$/.test(second)) {
    throw new InputError(`diff needs two versions, as in: provider-watch diff ${first} ${second} latest`);
  }
  if (options.artifact)
    throw new InputError('--artifact chooses among the files on PyPI. Leave it out when you name files.');
  return [
    { path: first, filename: basename(first) },
    { path: second, filename: basename(second) },
  ];
}

function gate({ findings, unanalysed }: Report, failOn: Severity): number {
  if (findings.some(({ severity }) => isAtLeast(severity, failOn))) return EXIT.matched;
  if (unanalysed.length === 0) return EXIT.done;
  printError(`${counted(unanalysed.length, 'changed file')} could not be analysed, so --fail-on cannot pass.`);
  return EXIT.unfinished;
}
