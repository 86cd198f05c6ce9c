// The files that are a project's own.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ignore from 'ignore';
import type { RegistryName } from '../../ecosystems/ecosystems.js';
import type { Unanalysed } from '../../report/report.js';
import { codeOf, InputError } from '../../support/errors.js';
import { readTextFile } from '../../support/text-file.js';

export interface ProjectFiles {
  folder: string;
  /** Paths are relative to the folder, with forward slashes. */
  sources: Record<RegistryName, string[]>;
  stackFiles: string[];
  /** Each `package.json` and `tsconfig.json` that has scripts below it, with those above the folder in its repository. */
  nodeConfigs: string[];
  /** Folders that could not be listed. */
  unread: Unanalysed[];
}

type IgnoreTest = (path: string, isFolder: boolean) => { ignored: boolean; unignored: boolean };

const INSTALLED = /^(?:node_modules|site-packages|__pycache__|\.?venv|\.git|\.yarn|\.pnp\..*)$/;
const NODE_CONFIG = /(?:^|\/)(?:package|[jt]sconfig(?:\.[^/]+)?)\.json$/;
const ENVIRONMENT_MARKS = ['pyvenv.cfg', 'conda-meta'];

export function listProject(folder: string): ProjectFiles {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`${folder} is not a folder. Give --project the folder that holds your Pulumi program.`);
  }
  const root = resolve(folder);
  const paths: string[] = [];
  const unread: Unanalysed[] = [];
  const visited = new Set<string>();

  function visit(directory: string, inherited: IgnoreTest[]): void {
    const real = realpathSync(directory);
    if (visited.has(real)) return;
    visited.add(real);
    const entries = readdirSync(directory, { withFileTypes: true });
    if (directory !== root && entries.some(({ name }) => ENVIRONMENT_MARKS.includes(name))) return;
    const tests = [...inherited, ...ignoreTestIn(directory)];
    for (const entry of entries.filter(({ name }) => !INSTALLED.test(name))) {
      const path = join(directory, entry.name);
      try {
        const kind = entry.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : entry;
        if (isIgnored(tests, path, kind?.isDirectory() ?? false)) continue;
        if (kind?.isDirectory()) visit(path, tests);
        else if (!kind || kind.isFile()) paths.push(within(root, path));
      } catch (error) {
        unread.push({ file: within(root, path), reason: unreadable(error) });
      }
    }
  }

  const above = outerFolders(root);
  const outer = above.flatMap(ignoreTestIn);
  // A folder that the user names is read even if its repository ignores it.
  visit(root, isIgnored(outer, root, true) ? [] : outer);

  const all = new Set(paths.sort());
  const isCompiled = (path: string) => path !== sourceOf(path) && all.has(sourceOf(path));
  const sources = {
    npm: paths.filter((path) => /\.(?:[cm]?[jt]s|[jt]sx)$/.test(path) && !isCompiled(path)),
    pypi: paths.filter((path) => path.endsWith('.py')),
  };
  const hasScripts = (prefix: string) => sources.npm.some((path) => path.startsWith(prefix));
  return {
    folder,
    sources,
    stackFiles: paths.filter((path) => /(?:^|\/)Pulumi\.(?:[^/]+\.)?ya?ml$/.test(path)),
    nodeConfigs: [
      ...above.flatMap((parent) => readdirSync(parent).map((name) => within(root, join(parent, name)))),
      ...paths,
    ].filter((path) => NODE_CONFIG.test(path) && hasScripts(path.replace(/^(?:\.\.\/)+|[^/]*$/g, ''))),
    unread,
  };
}

export function unreadable(error: unknown): string {
  const code = codeOf(error);
  if (!code) throw error;
  return `Could not be read (${code})`;
}

function sourceOf(path: string): string {
  return path.replace(/\.([cm]?)js$|\.d\.([cm]?)ts$/, '.$1$2ts');
}

function within(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** From the top of the repository down to the folder's parent; none outside a repository. */
function outerFolders(folder: string): string[] {
  const folders: string[] = [];
  for (let current = folder; !existsSync(join(current, '.git')); current = dirname(current)) {
    if (current === dirname(current)) return [];
    folders.unshift(dirname(current));
  }
  return folders;
}

function ignoreTestIn(folder: string): IgnoreTest[] {
  const file = join(folder, '.gitignore');
  if (!existsSync(file)) return [];
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(readTextFile(file));
  return [(path, isFolder) => rules.test(within(folder, path) + (isFolder ? '/' : ''))];
}

/** The nearest file that says anything decides. */
function isIgnored(tests: IgnoreTest[], path: string, isFolder: boolean): boolean {
  const answers = tests.map((test) => test(path, isFolder));
  return answers.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}
