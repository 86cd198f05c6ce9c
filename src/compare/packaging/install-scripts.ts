import { posix } from 'node:path';
import type { Finding } from '../../report/report.js';
import { type Stated, textOf } from '../manifests/manifest.js';
import type { Release } from '../release.js';
import type { ScannedRelease } from './code/scanner.js';
import type { Context } from './context.js';
import { excerpt, finding, goodNews, maskVersions, missingFrom } from './finding.js';

const RULE = 'install-script-changed';

/** Code as it matters: without its version numbers and its spacing. */
const gist = ({ value }: Stated) => maskVersions(value).replace(/\s+/g, ' ').trim();

export function installScriptFindings(context: Context): Finding[] {
  return [...changedCommands(context), ...changedFiles(context), ...missingFiles(context), ...changedBuild(context)];
}

function* changedCommands({ from, to }: Context): Generator<Finding> {
  const [oldScripts, newScripts] = [from.manifest.installScripts, to.manifest.installScripts];
  for (const [hook, script] of newScripts) {
    const old = oldScripts.get(hook);
    if (old && gist(old) === gist(script)) continue;
    const summary = `${old ? `The ${hook} script now` : `A new ${hook} script`} runs: ${excerpt(script.value)}`;
    yield finding(RULE, summary, [script], { before: old?.value, after: script.value });
  }
  for (const [hook, old] of oldScripts) {
    if (!newScripts.has(hook)) yield goodNews(RULE, `The ${hook} script was removed`, [old], { before: old.value });
  }
}

interface ScriptFile {
  hook: string;
  script: Stated;
  /** As the command spells it. */
  name: string;
  /** Undefined if the package lacks it. */
  path: string | undefined;
}

/** A command that is an interpreter with a file, or a relative path. `node -e` and `sh -c` name no file. */
const NAMED_FILE =
  /^\s*(?:(?:node|sh|bash|python3?|ts-node|tsx)\s+(?:--(?!eval|print)[\w=-]+\s+)*|(?=\.\/))["']?([\w.@][\w./@-]*)(?=["'\s]|$)/;

/** The package's own files that its install scripts run. */
export function scriptFiles({ manifest, files }: Release): ScriptFile[] {
  return [...manifest.installScripts].flatMap(([hook, script]) =>
    script.value.split(/[;&|]+/).flatMap((command) => {
      const name = NAMED_FILE.exec(command)?.[1];
      if (name === undefined || /^(?:\.\/)?node_modules\/|^\.\.\//.test(name)) return [];
      const candidates = ['', '.js', '/index.js'].map((ending) => posix.normalize(name + ending));
      return [{ hook, script, name, path: candidates.find((candidate) => files.has(candidate)) }];
    }),
  );
}

function* changedFiles({ from, to, changed }: Context): Generator<Finding> {
  const ranBefore = new Set(scriptFiles(from).map(({ name }) => name));
  for (const { hook, name, path } of scriptFiles(to)) {
    // A file that a script names for the first time is covered by the finding about that script.
    if (path === undefined || !changed.has(path) || !ranBefore.has(name)) continue;
    const [before, after] = [codeLines(from, path), codeLines(to, path)];
    if (before.map(gist).join(' ') === after.map(gist).join(' ')) continue;
    const differing = after.find((line, index) => !before[index] || gist(before[index]) !== gist(line));
    const place = differing ?? after.at(-1) ?? { file: to.tree.archivePath(path), line: 1 };
    yield finding(RULE, `${excerpt(path)}, which the ${hook} script runs, has changed`, [place]);
  }
}

function codeLines({ tree, language }: ScannedRelease, path: string): Stated[] {
  const text = textOf(tree, path);
  const code = language.isSource(path) ? language.withoutComments(path, text) : text.replace(/^[ \t]*#(?!!).*/gm, '');
  const file = tree.archivePath(path);
  return code.split('\n').flatMap((value, index) => (value.trim() ? [{ value, file, line: index + 1 }] : []));
}

function* missingFiles({ from, to }: Context): Generator<Finding> {
  const missingIn = (release: Release) => scriptFiles(release).filter(({ path }) => path === undefined);
  const keyOf = ({ name }: ScriptFile) => maskVersions(posix.normalize(name));
  const [before, after] = [missingIn(from), missingIn(to)];
  for (const { hook, script, name } of missingFrom(before, after, keyOf)) {
    const summary = `The ${hook} script runs ${excerpt(name)}, which is not in the package`;
    yield finding('install-script-missing', summary, [script]);
  }
  for (const { hook, script, name } of missingFrom(after, before, keyOf)) {
    yield goodNews('install-script-missing', `The ${hook} script no longer lacks ${excerpt(name)}`, [script]);
  }
}

/** pip runs an sdist's setup.py. Most of that file is metadata, so only the lines that act are compared. */
function* changedBuild({ from, to }: Context): Generator<Finding> {
  const [before, after] = [buildSteps(from), buildSteps(to)];
  const introduced = missingFrom(before, after, ({ effect }) => effect);
  introduced.sort((a, b) => Number(isImport(a)) - Number(isImport(b)));
  const [step] = introduced;
  const [dropped] = before;
  if (step) {
    yield finding(RULE, `Installing from source now runs: ${excerpt(step.value)}`, introduced);
  } else if (dropped && after.length === 0) {
    yield goodNews(RULE, 'Installing no longer runs commands from setup.py', [dropped]);
  }
}

const isImport = ({ value }: Stated) => /^\s*(?:import|from)\s/.test(value);

const ACTING_LINE =
  /\bcmdclass\b|\b(?:check_call|check_output|Popen|urlopen)\s*\(|\b(?:subprocess|requests|socket)\.\w/;

function buildSteps(release: ScannedRelease): (Stated & { effect: string })[] {
  if (release.artifact !== 'sdist') return [];
  const powerful = new Set(release.factsOf('setup.py').uses.map(({ line }) => line));
  const setup = codeLines(release, 'setup.py');
  const versions = versionConstants(setup);
  const spellAlike = (token: string) => (versions.has(token) || token === '"<version>"' ? "'<version>'" : token);
  return [
    ...setup.filter(({ value, line }) => powerful.has(line) || ACTING_LINE.test(value)),
    // This makes pip build with code from the sdist itself.
    ...codeLines(release, 'pyproject.toml').filter(({ value }) => /^\s*backend-path\b/.test(value)),
  ].map((step) => ({ ...step, effect: gist(step).replace(STRING_OR_NAME, spellAlike) }));
}

const STRING_OR_NAME = /"[^"]*"|'[^']*'|[\w.]+/g;

/** The names that are given a version number at the top level, and never anything else. */
function versionConstants(lines: Stated[]): Set<string> {
  const [versions, others] = [new Set<string>(), new Set<string>()];
  for (const { value } of lines) {
    const constant = /^(\w+) *= *(["'])<version>\2\s*$/.exec(maskVersions(value))?.[1];
    if (constant) versions.add(constant);
    else for (const [, name = ''] of value.matchAll(/\b(\w+) *[+:]?=(?!=)/g)) others.add(name);
  }
  return new Set([...versions].filter((name) => !others.has(name)));
}
