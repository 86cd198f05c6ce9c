import { join } from 'node:path';
import type { PackageRef } from '../ecosystems/package.js';
import { InputError } from '../support/errors.js';
import { readTextFile } from '../support/text-file.js';
import type { ProjectFiles } from './program/files.js';

/** Of a provider's npm and PyPI packages, the one that the project is written against. */
export function packageUsedBy(
  { folder, sources, nodeConfigs }: ProjectFiles,
  [npm, pypi]: [PackageRef, ...PackageRef[]],
): PackageRef {
  if (!pypi || sources.pypi.length === 0) return npm;
  if (sources.npm.length === 0) return pypi;
  // Projects keep the code of their applications too, in any language.
  const mentions = (files: string[], name: string) => {
    const pattern = new RegExp(`${name}(?![\\w-])`);
    return files.some((file) => pattern.test(textOrNothing(join(folder, file))));
  };
  if (!mentions(sources.pypi, pypi.name.replaceAll('-', '_'))) return npm;
  if (!mentions(sources.npm, npm.name) && !mentions(nodeConfigs, `npm:${npm.name}`)) return pypi;
  throw new InputError(`${folder} uses both ${npm.name} and ${pypi.name}. Run diff once for each, by that name.`);
}

/** A file that cannot be read is reported by the search for usages. */
function textOrNothing(path: string): string {
  try {
    return readTextFile(path);
  } catch {
    return '';
  }
}
