// The process that `isolate.ts` starts for one comparison. Its parent ends it.
import { Worker } from 'node:worker_threads';
import { compareArchives, identifyArchive } from '../../compare/compare.js';
import { packComparison } from '../../store/results.js';
import { InputError, messageOf, OutageError } from '../../support/errors.js';
import type { Outcome, Task } from './isolate.js';

const [task = '', memory, parent] = process.argv.slice(2);

// Ctrl-C reaches the whole process group, and must not look like a crash.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
new Worker(new URL('watchdog.js', import.meta.url), { workerData: { memory: Number(memory), parent: Number(parent) } });

process.send?.(await analyse(JSON.parse(task)));

async function analyse({ from, to }: Task): Promise<Outcome> {
  try {
    if (from) return { state: 'done', result: packComparison(await compareArchives(from, to)) };
    return { state: 'done', result: { provider: (await identifyArchive(to)).provider } };
  } catch (error) {
    if (error instanceof InputError) return { state: 'refused', cause: error.message };
    if (error instanceof OutageError) return { state: 'outage', cause: error.message };
    return { state: 'crashed', cause: `The analysis crashed: ${messageOf(error)}` };
  }
}
