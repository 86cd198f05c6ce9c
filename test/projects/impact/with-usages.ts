import { impactOn } from '../../../src/projects/impact.js';
import { openRepositoryCode } from '../../../src/projects/program/repository-code.js';

/** The report that `diff --project` gives for a listed folder, with nothing waived. */
export const withUsages = (comparison, files) => withUsagesIn(comparison, openRepositoryCode(files));

export async function withUsagesIn(comparison, code) {
  return (await impactOn(comparison, code, { ignored: [], core: null })).report;
}
