// Runs a comparison in a process of its own, so that no archive can block, exhaust or crash the service.
import { fork } from 'node:child_process';
import type { ArchiveFile } from '../../compare/compare.js';
import type { Config } from '../../config/schema.js';
import type { PackedResult } from '../../store/results.js';
import { PRODUCT_ROOT } from '../../support/product.js';
import { formatDuration, MEBIBYTE } from '../../support/units.js';

export interface Task {
  /** Null for a first release, which is only identified. */
  from: ArchiveFile | null;
  to: ArchiveFile;
}

export type AnalysisOutcome =
  | { state: 'done'; result: PackedResult }
  /** `refused`: the archive is at fault. `outage`: the registry or the disk is. `crashed`: nobody can tell. */
  | { state: 'refused' | 'outage' | 'crashed'; cause: unknown }
  | { state: 'stopped' };

/** What the watchdog writes before it ends the process. V8 uses the same words when its heap is full. */
export const OUT_OF_MEMORY = 'out of memory';

const ENTRY = new URL('dist/pipeline/compare/child.js', PRODUCT_ROOT);

export function runIsolated(
  task: Task,
  { memory, time }: Config['limits'],
  stopping: AbortSignal,
): Promise<AnalysisOutcome> {
  const mebibytes = Math.ceil(memory / MEBIBYTE);
  const child = fork(ENTRY, [JSON.stringify(task), String(memory), String(process.pid)], {
    execArgv: [`--max-old-space-size=${mebibytes}`],
    // The service's environment holds its secrets, and this process reads strangers' files.
    env: { TMPDIR: process.env.TMPDIR, TEMP: process.env.TEMP },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });

  return new Promise((resolve) => {
    const finish = (outcome: AnalysisOutcome) => {
      clearTimeout(timer);
      stopping.removeEventListener('abort', stop);
      child.kill('SIGKILL');
      resolve(outcome);
    };
    const stop = () => finish({ state: 'stopped' });
    const crash = (cause: string) => finish({ state: 'crashed', cause });
    const timer = setTimeout(crash, time, `The analysis took longer than limits.time (${formatDuration(time)}).`);
    stopping.addEventListener('abort', stop);
    if (stopping.aborted) stop();

    let complaints = '';
    child.stderr?.on('data', (chunk) => {
      complaints = `${complaints}${chunk}`.slice(0, 10_000);
    });
    child.on('message', (outcome: AnalysisOutcome) => finish(outcome));
    child.on('error', (cause) => finish({ state: 'outage', cause }));
    child.on('close', (code, signal) =>
      crash(
        complaints.includes(OUT_OF_MEMORY)
          ? `The analysis needed more than limits.memory (${mebibytes} MiB).`
          : `The analysis crashed (${signal ?? `exit code ${code}`}).`,
      ),
    );
  });
}
