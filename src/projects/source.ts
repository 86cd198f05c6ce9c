// Where a project's files come from. Nothing else in `projects/` touches the disk.
import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export interface FolderEntry {
  name: string;
  isFolder: boolean;
}

/** A tree of files, such as the disk or a commit. A failure is an error with a `code`: `ENOENT` for a missing path. */
export interface ProjectSource {
  list(folder: string): FolderEntry[];
  read(file: string): Uint8Array;
  /** The folder's path without links, so that a folder which is reached in two ways is read once. */
  realPath(folder: string): string;
  /** From the top of the folder's repository down to its parent; none outside a repository. */
  foldersAbove(folder: string): string[];
  /** Says that all the files below a folder are about to be read, to a source that gets many faster than each alone. */
  preload?(folder: string): void;
}

export const DISK: ProjectSource = {
  list: (folder) => readdirSync(folder, { withFileTypes: true }).flatMap((entry) => followed(folder, entry) ?? []),
  read: (file) => readFileSync(file),
  realPath: (folder) => realpathSync(folder),
  foldersAbove(folder) {
    const folders: string[] = [];
    for (let current = resolve(folder); !existsSync(join(current, '.git')); current = dirname(current)) {
      if (current === dirname(current)) return [];
      folders.unshift(dirname(current));
    }
    return folders;
  },
};

/** What an entry is, or links to. Undefined for a pipe or a device, which could block whoever reads it. */
function followed(folder: string, entry: Dirent): FolderEntry | undefined {
  const { name } = entry;
  try {
    const target = entry.isSymbolicLink() ? statSync(join(folder, name), { throwIfNoEntry: false }) : entry;
    // A link to nothing counts as a file, so that it is reported if it is named like code.
    if (!target || target.isFile()) return { name, isFolder: false };
    return target.isDirectory() ? { name, isFolder: true } : undefined;
  } catch {
    // A link that cannot be followed may lead to a folder of code. Listing it fails too, and that is reported.
    return { name, isFolder: true };
  }
}
