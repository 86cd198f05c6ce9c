// Declarations are read from their own files, but programs reach them through an index.
import type { Unanalysed } from '../../report/report.js';
import { folderOf, foldersOf } from '../../sdk/layout.js';
import type { SdkPair } from '../../sdk/sdk.js';

/** The changed indexes that stopped naming a module which the package still holds. */
export function narrowedIndexes({ before, after }: SdkPair, changed: ReadonlySet<string>): Unanalysed[] {
  const folders = foldersOf(after.reader.files.map(({ path }) => path));
  return [...changed].flatMap((path) => {
    if (!folders.has(folderOf(path))) return [];
    const remaining = before.reader.indexedBy(path).filter((module) => before.file(module) && after.file(module));
    if (remaining.length === 0) return [];
    const named = new Set(after.reader.indexedBy(path));
    const dropped = remaining.find((module) => !named.has(module));
    if (dropped === undefined) return [];
    const { tree } = after.tree.read(path) ? after : before;
    return [{ file: tree.archivePath(path), reason: `No longer exports ${dropped}, which is still in the package` }];
  });
}
