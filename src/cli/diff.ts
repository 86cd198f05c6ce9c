import { basename, join } from 'node:path';
import { type ArchiveFile, type Comparison, compareArchives } from '../compare/compare.js';
import type { ProjectFiles } from '../projects/program/files.js';
import { impactOf, isUnrelated, mayBeUsed } from '../report/impact.js';
import type { Finding, Report } from '../report/report.js';
import { isAtLeast, type Severity } from '../report/severity.js';
import { InputError } from '../support/errors.js';
import { counted } from '../support/words.js';
import type { DownloadOptions } from './download.js';
import { EXIT } from './exit-codes.js';
import { FORMATS, type FormatName } from './formats.js';
import { printError, printPieces, withProgress } from './terminal.js';

export interface DiffOptions extends DownloadOptions {
  format: FormatName;
  failOn?: Severity;
  project?: string;
}

/** The formats that list the project's unread files themselves. */
const SHOW_PROJECT: FormatName[] = ['text', 'json', 'markdown'];

export async function diff(operands: string[], options: DiffOptions): Promise<void> {
  const project = await projectIn(options.project);
  const [from, to] = await archivesFor(operands, options, project);
  const comparison = await withProgress(`Comparing ${from.filename} with ${to.filename}`, () =>
    compareArchives(from, to),
  );
  if (project) comparison.report = await traced(comparison, project, options);
  if (options.failOn) process.exitCode = gate(comparison.report, options.failOn);
  await printPieces(await FORMATS[options.format](comparison));
}

async function projectIn(folder: string | undefined): Promise<ProjectFiles | undefined> {
  return folder === undefined ? undefined : (await import('../projects/program/files.js')).listProject(folder);
}

async function traced(comparison: Comparison, project: ProjectFiles, { format }: DiffOptions): Promise<Report> {
  const { withUsages } = await import('../projects/impact.js');
  const report = await withProgress(`Reading ${project.folder}`, () => withUsages(comparison, project));
  if (!SHOW_PROJECT.includes(format)) {
    for (const { file, reason } of report.project?.unanalysed ?? [])
      printError(`${join(project.folder, file)}: ${reason}.`);
  }
  return report;
}

async function archivesFor(
  operands: string[],
  options: DiffOptions,
  project?: ProjectFiles,
): Promise<[ArchiveFile, ArchiveFile]> {
  const [first, second, third, ...extra] = operands;
  if (first === undefined || second === undefined || extra.length > 0) {
    throw new InputError('diff takes PACKAGE FROM TO, or two archive files. See provider-watch diff --help.');
  }
  if (third !== undefined) return (await import('./download.js')).downloadPair(first, second, third, options, project);
  if (/^(v?\d+(\.\d+)+|current)$/.test(second)) {
    throw new InputError(`diff needs two versions, as in: provider-watch diff ${first} ${second} latest`);
  }
  if (options.artifact)
    throw new InputError('--artifact chooses among the files on PyPI. Leave it out when you name files.');
  return [
    { path: first, filename: basename(first) },
    { path: second, filename: basename(second) },
  ];
}

function gate(report: Report, failOn: Severity): number {
  const { findings, project } = report;
  const unanalysed = report.unanalysed.filter(mayBeUsed);
  const counts = (finding: Finding) =>
    isAtLeast(finding.severity, failOn) && (!project || impactOf(finding) !== 'none');
  if (findings.some(counts)) return EXIT.matched;
  const gaps = [
    ...(unanalysed.length > 0 ? [counted(unanalysed.length, 'changed file')] : []),
    ...(project?.unanalysed.length
      ? [isUnrelated(project) ? 'the project' : counted(project.unanalysed.length, 'project file')]
      : []),
  ];
  if (gaps.length === 0) return EXIT.done;
  printError(`${gaps.join(' and ')} could not be analysed, so --fail-on cannot pass.`);
  return EXIT.unfinished;
}
