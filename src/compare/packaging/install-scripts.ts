import { posix } from 'node:path';
import type { Finding } from '../../report/report.js';
import { collapseWhitespace } from '../../support/text.js';
import { type Located, textOf } from '../manifests/manifest.js';
import type { Release } from '../release.js';
import type { ScannedRelease } from './code/scanner.js';
import type { Context } from './context.js';
import { excerpt, finding, goodNews, maskVersions, missingFrom } from './finding.js';

const RULE = 'install-script-changed';

/** Code as it matters: without its version numbers and its spacing. */
export const gist = ({ value }: Located) => collapseWhitespace(maskVersions(value));

export function installScriptFindings(context: Context): Finding[] {
  return [...changedCommands(context), ...changedFiles(context), ...missingFiles(context)];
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
  script: Located;
  /** As the command spells it. */
  name: string;
  /** Undefined if the package lacks it. */
  path: string | undefined;
}

/** A command that runs a file: `node --no-warnings scripts/get.js`, `./get.sh`. `node -e` and `sh -c` name no file. */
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

/** A file's lines that hold more than comments. */
export function codeLines({ tree, scanner }: ScannedRelease, path: string): Located[] {
  const text = textOf(tree, path);
  const code = scanner.isSource(path) ? scanner.withoutComments(path, text) : text.replace(/^[ \t]*#(?!!).*/gm, '');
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
