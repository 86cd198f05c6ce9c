import type { Finding } from '../../report/report.js';
import type { Located } from '../manifests/manifest.js';
import type { ScannedRelease } from './code/scanner.js';
import type { Context } from './context.js';
import { excerpt, finding, goodNews, maskVersions, missingFrom } from './finding.js';
import { codeLines, gist } from './install-scripts.js';

const RULE = 'install-script-changed';

/** pip runs an sdist's setup.py. Most of that file is metadata, so only the lines that act are compared. */
export function* buildScriptFindings({ from, to }: Context): Generator<Finding> {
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

const isImport = ({ value }: Located) => /^\s*(?:import|from)\s/.test(value);

/** `cmdclass={…}`, `check_call(…)`, `requests.get`. */
const ACTING_LINE =
  /\bcmdclass\b|\b(?:check_call|check_output|Popen|urlopen)\s*\(|\b(?:subprocess|requests|socket)\.\w/;

function buildSteps(release: ScannedRelease): (Located & { effect: string })[] {
  const { buildScript } = release;
  if (!buildScript) return [];
  const linesWithUses = new Set(release.factsOf(buildScript).uses.map(({ line }) => line));
  const setup = codeLines(release, buildScript);
  const versions = versionConstants(setup);
  const words = new Set(setup.flatMap(({ value }) => (WHOLE_IMPORT.test(value) ? [] : (value.match(/\w+/g) ?? []))));
  // A constant that holds the version means the same as the version written out.
  const spellAlike = (token: string) => (versions.has(token) || token === '"<version>"' ? "'<version>'" : token);
  return [
    ...setup
      .filter(({ value, line }) => linesWithUses.has(line) || ACTING_LINE.test(value))
      .filter(({ value }) => !isUnusedImport(value, words)),
    // This makes pip build with code from the sdist itself.
    ...codeLines(release, 'pyproject.toml').filter(({ value }) => /^\s*backend-path\b/.test(value)),
  ].map((step) => ({ ...step, effect: gist(step).replace(STRING_OR_NAME, spellAlike) }));
}

/** A line that is one import and nothing else: `from subprocess import call, check_call as run`. */
const WHOLE_IMPORT = /^\s*(?:from [\w.]+ )?import ([\w., ]+)\r?$/;
/** The ways to reach a name without spelling it. */
const REFLECTION = ['globals', 'locals', 'vars', 'modules', '__dict__', '__globals__', 'f_globals', 'eval', 'exec'];

/** `words` are those of the rest of the file. */
function isUnusedImport(line: string, words: ReadonlySet<string>): boolean {
  const names = WHOLE_IMPORT.exec(line)?.[1]?.match(/\w+/g);
  return !!names && ![...names, ...REFLECTION].some((name) => name !== 'as' && words.has(name));
}

const STRING_OR_NAME = /"[^"]*"|'[^']*'|[\w.]+/g;

/** The names that are given a version number at the top level, and never anything else. */
function versionConstants(lines: Located[]): Set<string> {
  const [versions, others] = [new Set<string>(), new Set<string>()];
  for (const { value } of lines) {
    const constant = /^(\w+) *= *(["'])<version>\2\s*$/.exec(maskVersions(value))?.[1];
    if (constant) versions.add(constant);
    else for (const [, name = ''] of value.matchAll(/\b(\w+) *[+:]?=(?!=)/g)) others.add(name);
  }
  return new Set([...versions].filter((name) => !others.has(name)));
}
