// The files that are a project's own: neither installed nor ignored.
import { join, relative, sep } from 'node:path';
import ignore from 'ignore';
import type { Unanalysed } from '../../report/report.js';
import { codeOf, InputError } from '../../support/errors.js';
import { decodeText } from '../../support/text-file.js';
import { DISK, type FolderEntry, type ProjectSource } from '../source.js';

export interface ProjectFiles {
  readonly source: ProjectSource;
  /** The project's place in the source. All other paths are relative to it, with forward slashes. */
  readonly folder: string;
  readonly paths: readonly string[];
  /** The files of each folder above the project in its repository, where shared configuration may be. */
  readonly pathsAbove: readonly string[];
  /** Folders that could not be listed. */
  readonly unread: readonly Unanalysed[];
}

type IgnoreTest = (path: string, isFolder: boolean) => { ignored: boolean; unignored: boolean };

// node_modules, .venv, .pnp.cjs
const INSTALLED = /^(?:node_modules|site-packages|__pycache__|\.?venv|\.git|\.yarn|\.pnp\..*)$/;
/** A Python environment can have any name, and is known by holding one of these. */
const ENVIRONMENT_MARKS = ['pyvenv.cfg', 'conda-meta'];

export function listProject(folder: string, source: ProjectSource = DISK): ProjectFiles {
  requireFolder(folder, source);
  const paths: string[] = [];
  const unread: Unanalysed[] = [];
  const visited = new Set<string>();

  function visit(directory: string, inherited: IgnoreTest[]): void {
    const real = source.realPath(directory);
    if (visited.has(real)) return;
    visited.add(real);
    const entries = source.list(directory);
    if (directory !== folder && entries.some(({ name }) => ENVIRONMENT_MARKS.includes(name))) return;
    const tests = [...inherited, ...ignoreTestIn(directory, entries, source)];
    for (const { name, isFolder } of entries) {
      const path = join(directory, name);
      if (INSTALLED.test(name) || isIgnored(tests, path, isFolder)) continue;
      try {
        if (isFolder) visit(path, tests);
        else paths.push(relativePath(folder, path));
      } catch (error) {
        unread.push({ file: relativePath(folder, path), reason: whyUnreadable(error) });
      }
    }
  }

  const above = source.foldersAbove(folder).map((parent) => ({ parent, entries: source.list(parent) }));
  const outerTests = above.flatMap(({ parent, entries }) => ignoreTestIn(parent, entries, source));
  // A folder that the user names is read even if its repository ignores it.
  visit(folder, isIgnored(outerTests, folder, true) ? [] : outerTests);

  const pathsAbove = above.flatMap(({ parent, entries }) =>
    entries.map(({ name }) => relativePath(folder, join(parent, name))),
  );
  return { source, folder, paths: paths.sort(), pathsAbove, unread };
}

/**
 * The whole clone that a folder is in, since its projects may import code from anywhere there, and the folder's path in
 * that listing. A folder that the clone's listing would not hold in full, such as an ignored one, is listed alone.
 */
export function listWithClone(folder: string): { files: ProjectFiles; within: string } {
  const own = listProject(folder);
  const alone = { files: own, within: '.' };
  const [top] = DISK.foldersAbove(folder);
  if (top === undefined) return alone;
  const [files, within] = [listProject(top), relativePath(top, folder)];
  const listed = new Set(files.paths);
  return own.paths.every((path) => listed.has(`${within}/${path}`)) ? { files, within } : alone;
}

/** A file's text, with `\n` for every kind of line ending. */
export function readProjectText({ source, folder }: ProjectFiles, file: string): string {
  return decodeText(source.read(join(folder, file))).replace(/\r\n?/g, '\n');
}

/** For a first look at a file. One that cannot be read is reported when its program is read. */
export function textOrNothing(project: ProjectFiles, file: string): string {
  try {
    return readProjectText(project, file);
  } catch {
    return '';
  }
}

/** The reason for a gap, from a source's error. Any other error is thrown again. */
export function whyUnreadable(error: unknown): string {
  const code = codeOf(error);
  if (!code) throw error;
  return `Could not be read (${code})`;
}

export function isMissing(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
}

export function relativePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

function requireFolder(folder: string, source: ProjectSource): void {
  try {
    source.list(folder);
  } catch (error) {
    const cause = isMissing(error) ? `${folder} is not a folder` : `${folder}: ${whyUnreadable(error)}`;
    throw new InputError(`${cause}. Name the folder that holds your Pulumi program.`);
  }
}

function ignoreTestIn(folder: string, entries: FolderEntry[], source: ProjectSource): IgnoreTest[] {
  let text = '';
  try {
    if (entries.some(({ name }) => name === '.gitignore')) text = decodeText(source.read(join(folder, '.gitignore')));
  } catch (error) {
    // As in git, rules that cannot be read ignore nothing. More files are read, so nothing is hidden.
    if (!codeOf(error)) throw error;
  }
  if (!text) return [];
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
  return [(path, isFolder) => rules.test(relativePath(folder, path) + (isFolder ? '/' : ''))];
}

/** The nearest `.gitignore` that has a rule for the path decides. */
function isIgnored(tests: IgnoreTest[], path: string, isFolder: boolean): boolean {
  const answers = tests.map((test) => test(path, isFolder));
  return answers.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}
