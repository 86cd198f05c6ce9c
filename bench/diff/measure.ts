import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../../test/support/releases.js';
import type { Script } from './tools.js';

/** In seconds, and MiB for the largest process. */
export interface Measurement {
  wall: number;
  cpu: number;
  memory: number;
}

/** A string says why there is no measurement. */
export type Outcome = Measurement | string;

const TIMED_OUT = 124;

export function measure({ prepare, run }: Script, archives: [string, string], timeout: number): Outcome {
  const scratch = mkdtempSync(join(tmpdir(), 'provider-watch-bench-'));
  const [cwd, times] = [join(scratch, 'work'), join(scratch, 'times')];
  const options = { cwd, env: { ...process.env, TMPDIR: scratch }, stdio: 'ignore' } as const;
  const shell = (script: string) => ['-c', script, 'sh', ...archives, PROJECT_ROOT];
  try {
    mkdirSync(cwd);
    if (prepare && spawnSync('sh', shell(prepare), options).status !== 0) return 'not available';
    const timed = ['-f', '%e %U %S %M', '-o', times, 'timeout', String(timeout), 'sh', ...shell(run)];
    const { status, error } = spawnSync('time', timed, options);
    if (error) throw new Error('The benchmark needs GNU time', { cause: error });
    if (status !== 0) return status === TIMED_OUT ? `over ${timeout} s` : `failed (exit ${status})`;
    const [wall, user, system, kibibytes] = readFileSync(times, 'utf8').split(' ').map(Number);
    return { wall, cpu: user + system, memory: kibibytes / 1024 };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function medianOf(samples: Measurement[]): Measurement {
  const median = (key: keyof Measurement) => {
    const sorted = samples.map((sample) => sample[key]).sort((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  };
  return { wall: median('wall'), cpu: median('cpu'), memory: median('memory') };
}
