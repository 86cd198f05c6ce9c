import { InputError } from '../../support/errors.js';
import { askGit, gitLine } from './git.js';

const FULL_HISTORY = 'In actions/checkout, set "fetch-depth: 0"; in GitLab CI, "GIT_DEPTH: 0".';

/** The commit at which the checked-out branch left `base`, or last merged it. */
export function mergeBase(folder: string, base: string): string {
  const shallowness = askGit(folder, ['rev-parse', '--is-shallow-repository']);
  if (!shallowness.ok) {
    throw new InputError(`pr needs a git clone, and git cannot read one at ${folder} (${shallowness.complaint}).`);
  }
  const isShallow = shallowness.output.toString().trim() === 'true';
  const commit = commitNamed(folder, base);
  if (!commit) throw new InputError(whyUnknown(folder, base, isShallow));

  const common = gitLine(folder, 'merge-base', commit, 'HEAD');
  if (common) return common;
  throw new InputError(
    isShallow
      ? `This clone is shallow, and lacks the commit where the branch left ${base}. Run "git fetch --unshallow". ${FULL_HISTORY}`
      : `The checked-out branch has no commit in common with ${base}. Give --base the branch that it will be merged into.`,
  );
}

/** Where a folder lies in its clone: `infra/`, or nothing at the top. */
export function prefixInClone(folder: string): string {
  return gitLine(folder, 'rev-parse', '--show-prefix') ?? '';
}

function commitNamed(folder: string, ref: string): string | null {
  return gitLine(folder, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);
}

function whyUnknown(folder: string, base: string, isShallow: boolean): string {
  if (commitNamed(folder, `origin/${base}`)) return `This clone has no local ${base}. Give --base origin/${base}.`;
  const branch = base.replace(/^origin\//, '');
  const isCommit = /^[\da-f]{40,}$/.test(base);
  const wanted = isCommit ? base : `${branch}:refs/remotes/origin/${branch}`;
  const then = isCommit || branch !== base ? '' : ` and give --base origin/${branch}`;
  return isShallow
    ? `This clone is shallow, and lacks ${base}. Run "git fetch --unshallow origin ${wanted}"${then}. ${FULL_HISTORY}`
    : `This clone has no branch, tag or commit ${base}. Check the name, or run "git fetch origin ${wanted}"${then}.`;
}
