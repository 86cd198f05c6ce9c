// Analyses the API on a thread of its own, while the caller diffs the files.
import { availableParallelism } from 'node:os';
import { type ResourceLimits, Worker } from 'node:worker_threads';
import type { Entry } from '../../archives/entry.js';
import type { RegistryName } from '../../ecosystems/ecosystems.js';
import { InputError, OutageError } from '../../support/errors.js';
import { PRODUCT_ROOT } from '../../support/product.js';
import type { ApiAnalysis } from './analyse.js';

export interface Task {
  registry: RegistryName;
  before: ReadonlyMap<string, Entry>;
  after: ReadonlyMap<string, Entry>;
  changed: ReadonlySet<string>;
}

/** An error loses its class on the way between threads. */
export type Answer = { analysis: ApiAnalysis } | { refusal: string } | { outage: string };

/** With fewer changed files, starting the thread takes as long as the work that it would overlap. */
const WORTHWHILE = 500;
const RESOURCES: ResourceLimits = {
  // The main thread's native stack, against which the parser's limit on nesting was set.
  stackSizeMb: 8,
  // Newer Nodes would take more, and be no faster.
  maxYoungGenerationSizeMb: 48,
};
const ENTRY = new URL('dist/compare/api/thread-entry.js', PRODUCT_ROOT);

export function isWorthAThread({ changed }: Task): boolean {
  return changed.size >= WORTHWHILE && availableParallelism() > 1;
}

/** Where both fail, the error is that of `meanwhile`, as it would be without the thread. */
export async function analyseApiBeside<T>(task: Task, meanwhile: () => Promise<T>): Promise<[T, ApiAnalysis]> {
  const thread = new Worker(ENTRY, { workerData: task, resourceLimits: RESOURCES });
  const outcome = new Promise<Answer | { crash: unknown }>((resolve) => {
    thread.on('message', resolve);
    thread.on('error', (crash) => resolve({ crash }));
    thread.on('exit', () => resolve({ crash: new Error('The analysis of the API ended without an answer') }));
  });
  try {
    const [result, answer] = [await meanwhile(), await outcome];
    if ('analysis' in answer) return [result, answer.analysis];
    if ('crash' in answer) throw answer.crash;
    throw 'refusal' in answer ? new InputError(answer.refusal) : new OutageError(answer.outage);
  } finally {
    await thread.terminate();
  }
}
