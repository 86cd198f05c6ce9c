// A thread beside the analysis, which can be busy for minutes. Heap limits do not count buffers or native memory.
import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { OUT_OF_MEMORY } from './isolate.js';

const { memory, parent }: { memory: number; parent: number } = workerData;

setInterval(() => {
  const orphaned = process.ppid !== parent;
  if (!orphaned && process.memoryUsage.rss() <= memory) return;
  if (!orphaned) writeSync(2, OUT_OF_MEMORY);
  process.kill(process.pid, 'SIGKILL');
}, 25);
