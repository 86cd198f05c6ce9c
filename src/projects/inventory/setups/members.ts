import { posix } from 'node:path';
import ignore from 'ignore';

/** Whether a workspace's patterns, such as `infra/*`, `./{a,b}/**` and `!infra/old`, take in a folder below its root. */
export function isMember(folder: string, patterns: readonly string[]): boolean {
  const excluded = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  return matchesAny(folder, patterns) && !matchesAny(folder, excluded);
}

/** A rule of git's also matches all that is below a folder, so both sides end in a file's name. */
function matchesAny(folder: string, patterns: readonly string[]): boolean {
  const rules = patterns.flatMap(alternativesOf).map((pattern) => posix.join('/', pattern, 'manifest'));
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(rules).ignores(`${folder}/manifest`);
}

/** `{a,b}/*` stands for `a/*` and `b/*`. Only the first pair of braces is expanded. */
function alternativesOf(pattern: string): string[] {
  const [braces, list] = /\{([^{}]*)\}/.exec(pattern) ?? [];
  return braces && list ? list.split(',').map((choice) => pattern.replace(braces, choice)) : [pattern];
}
