// The process that `isolate.ts` starts for one comparison. Its parent ends it.
import { Worker } from 'node:worker_threads';
import { perform } from './perform.js';

const [task = '', memory, parent] = process.argv.slice(2);

// Signals are ignored: Ctrl-C reaches the whole process group, and must not look like a crash.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
new Worker(new URL('watchdog.js', import.meta.url), { workerData: { memory: Number(memory), parent: Number(parent) } });

process.send?.(await perform(JSON.parse(task)));
