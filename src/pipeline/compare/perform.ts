import { compareArchives, identifyArchive } from '../../compare/compare.js';
import { packComparison } from '../../store/results.js';
import { InputError, messageOf, OutageError } from '../../support/errors.js';
import type { AnalysisOutcome, Task } from './isolate.js';

/** The work of the child process. Never rejects. */
export async function perform({ from, to }: Task): Promise<AnalysisOutcome> {
  try {
    if (from) return { state: 'done', result: packComparison(await compareArchives(from, to)) };
    return { state: 'done', result: { provider: (await identifyArchive(to)).provider } };
  } catch (error) {
    if (error instanceof InputError) return { state: 'refused', cause: error.message };
    if (error instanceof OutageError) return { state: 'outage', cause: error.message };
    return { state: 'crashed', cause: `The analysis crashed: ${messageOf(error)}` };
  }
}
