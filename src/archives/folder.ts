// A folder, read as if it were an archive.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { codeOf, InputError } from '../support/errors.js';
import { type ArchiveFile, type Entry, type EntryKind, type FolderSource, quotedName } from './entry.js';
import { Limits } from './limits.js';
import type { Keeper } from './tar.js';

const DISK: FolderSource = {
  // A pipe or a device could block whoever reads it.
  list: (folder) =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() || entry.isDirectory() || entry.isSymbolicLink())
      .map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() })),
  read: (file) => readFileSync(file),
  realPath: (path) => realpathSync.native(path),
  sizeOf: (file) => statSync(file).size,
};

/** What installing or running leaves behind: `node_modules`, `pulumi_a.egg-info`, `a.pyc`. */
const LEFTOVERS = /^(?:node_modules|\.git|\.?venv|__pycache__|\.mypy_cache|\.DS_Store)$|\.(?:egg-info|pyc)$/;

/** Where an SDK is built to, by a file beside it. A build may be stale, or be on one side only, so the sources count. */
const BUILT: Record<string, string[]> = {
  'utilities.ts': ['bin'],
  'setup.py': ['build', 'dist'],
  'pyproject.toml': ['build', 'dist'],
};

/** Holds the folder to an archive's limits. As in an archive, a link is kept as its target and never followed. */
export function readFolder(file: ArchiveFile, keep: Keeper): { entries: Entry[]; sha256: string } {
  const source = file.source ?? DISK;
  const limits = new Limits(file, Number.POSITIVE_INFINITY);
  const entries: Entry[] = [];
  const digest = createHash('sha256');

  function add(path: string, kind: EntryKind, bytes: Uint8Array): void {
    digest.update(`${path}\0${kind}\0${bytes.length}\0`).update(bytes);
    entries.push({ path, kind, content: keep(path, [Buffer.from(bytes)], bytes.length) });
  }

  function visit(folder: string, prefix: string): void {
    const listed = source.list(folder).sort((a, b) => (a.name < b.name ? -1 : 1));
    const built = prefix
      ? []
      : Object.keys(BUILT).flatMap((mark) => (listed.some(({ name }) => name === mark) && BUILT[mark]) || []);
    for (const { name, isFolder } of listed) {
      if (LEFTOVERS.test(name) || built.includes(name)) continue;
      const [place, path] = [join(folder, name), prefix + name];
      const target = linkTarget(source, folder, place);
      if (target === undefined && !isFolder) {
        // A source that cannot tell a size has the file in memory already, or bounds it by itself.
        const bytes = source.sizeOf ? undefined : source.read(place);
        limits.admit(path, bytes?.length ?? source.sizeOf?.(place) ?? 0);
        add(path, 'file', bytes ?? source.read(place));
        continue;
      }
      limits.admit(path, 0);
      if (target === undefined) visit(place, `${path}/`);
      else add(path, 'symlink', Buffer.from(target));
    }
  }

  try {
    visit(source.realPath(file.path), '');
  } catch (cause) {
    const code = codeOf(cause);
    if (!code) throw cause;
    const path = cause instanceof Error && 'path' in cause ? String(cause.path) : file.path;
    throw new InputError(`Cannot read ${quotedName(path)} (${code}). Check the path and its permissions.`, { cause });
  }
  return { entries, sha256: digest.digest('hex') };
}

/** Undefined for what is no link, and empty for a link to nothing. `folder` has no link in its own path. */
function linkTarget(source: FolderSource, folder: string, path: string): string | undefined {
  try {
    const real = source.realPath(path);
    return real === path ? undefined : relative(folder, real);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ELOOP') return '';
    throw error;
  }
}
