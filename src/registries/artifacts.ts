import { InputError } from '../support/errors.js';
import type { ReleaseFile } from './registry.js';

/** The files to compare: wheels when both releases have one, else sdists, else one of each. */
export function chooseFiles(
  from: ReleaseFile[],
  to: ReleaseFile[],
  wanted?: 'wheel' | 'sdist',
): [ReleaseFile, ReleaseFile] {
  for (const kind of wanted ? [wanted] : ['wheel', 'sdist']) {
    const [older, newer] = [from, to].map((files) => files.find(({ artifact }) => artifact === kind));
    if (older && newer) return [older, newer];
  }
  const [[older], [newer]] = [from, to];
  if (!older || !newer) throw new InputError(`The ${older ? 'new' : 'old'} release has no file to compare.`);
  if (!wanted) return [older, newer];
  const { filename } = from.some(({ artifact }) => artifact === wanted) ? newer : older;
  throw new InputError(`There is no ${wanted} beside ${filename}. Leave out --artifact to compare what there is.`);
}
