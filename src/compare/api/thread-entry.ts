// The thread that `thread.ts` starts.
import { parentPort, workerData } from 'node:worker_threads';
import { treeOf } from '../../archives/tree.js';
import { InputError, OutageError } from '../../support/errors.js';
import { analyseApi } from './analyse.js';
import type { Answer, Task } from './thread.js';

parentPort?.postMessage(await answer(workerData));

async function answer({ registry, before, after, changed }: Task): Promise<Answer> {
  try {
    return { analysis: await analyseApi(registry, { before: treeOf(before), after: treeOf(after), changed }) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    if (error instanceof OutageError) return { outage: error.message };
    throw error;
  }
}
