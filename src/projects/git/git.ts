// Asks the `git` program about a clone. Only commands that read objects and refs are used: none runs a hook or a filter.
import { spawnSync } from 'node:child_process';
import { codeOf, InputError } from '../../support/errors.js';
import { MEBIBYTE } from '../../support/units.js';

const MAX_OUTPUT = 1024 * MEBIBYTE;

export interface GitAnswer {
  ok: boolean;
  output: Buffer;
  /** The first line of what git said on failing. */
  complaint: string;
}

export function askGit(folder: string, args: string[], input = ''): GitAnswer {
  const { error, status, stdout, stderr } = spawnSync('git', ['-C', folder, ...args], { input, maxBuffer: MAX_OUTPUT });
  if (codeOf(error) === 'ENOENT') throw new InputError('git is not installed, or not on the PATH. Install it.');
  // A git that fails at once does not read its input, and says why itself.
  if (error && codeOf(error) !== 'EPIPE') throw error;
  return { ok: status === 0, output: stdout, complaint: stderr.toString().split('\n', 1).join() };
}

/** The one line that a command prints, or null if it fails. */
export function gitLine(folder: string, ...args: string[]): string | null {
  const { ok, output } = askGit(folder, args);
  return ok ? output.toString().replace(/\n$/, '') : null;
}
