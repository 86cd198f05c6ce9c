import type { ArchiveFile } from '../../archives/entry.js';
import { readArchive } from '../../archives/read.js';
import { releaseOf } from '../formats.js';

/** The versions that a release accepts of each package, by normalised name. Python's may end in a marker: `>=4; os_name == "nt"`. */
export async function dependenciesOf(file: ArchiveFile): Promise<Record<string, string>> {
  const { dependencies } = releaseOf(await readArchive(file)).manifest;
  return Object.fromEntries([...dependencies].map(([name, { value }]) => [name, value]));
}
