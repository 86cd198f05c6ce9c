import { hash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { InputError } from '../support/errors.js';
import { type Compressed, loadCompressed } from './compressed.js';
import { bytesOf } from './content.js';
import { ContentStore } from './content-store.js';
import { type ArchiveFile, type Content, type Entry, withoutTopFolder } from './entry.js';
import type { Keeper } from './tar.js';

export interface Archive {
  file: ArchiveFile;
  container: Opened['container'];
  /** Of a folder: the hash of its paths and contents. */
  sha256: string;
  /** In the archive's order, one for each path. */
  entries: Entry[];
}

type Opened = Compressed | { file: ArchiveFile; container: 'folder' };

/** Contents beyond this go to a temporary file, which only the largest providers need. */
const MEMORY_BUDGET = 128 * 2 ** 20;

export async function readArchive(file: ArchiveFile): Promise<Archive> {
  const source = await open(file);
  return withStore((read) => read(source));
}

/** Reads two archives, or two folders, side by side. */
export async function readArchivePair(from: ArchiveFile, to: ArchiveFile): Promise<[Archive, Archive]> {
  const sources: [Opened, Opened] = [await open(from), await open(to)];
  const [folder, ...otherFolders] = sources.filter(({ container }) => container === 'folder');
  if (folder && otherFolders.length === 0) {
    throw new InputError(
      `${folder.file.filename} is a folder, and the other is not. Give two archives or two folders.`,
    );
  }
  const [before, after] = await withStore((read) => Promise.all([read(sources[0]), read(sources[1])]));
  // Files that two zips hold alike are never inflated, so a corrupt zip would pass if compared with itself.
  if (after.container === 'zip' && before.sha256 === after.sha256) for (const entry of after.entries) bytesOf(entry);
  return [before, after];
}

async function open(file: ArchiveFile): Promise<Opened> {
  // Whatever is wrong with the path is reported by the attempt to load it.
  const isFolder = file.source !== undefined || (await stat(file.path).catch(() => undefined))?.isDirectory();
  return isFolder ? { file, container: 'folder' } : loadCompressed(file);
}

/** The archives that `work` reads share one store. If one fails, the others stop. */
async function withStore<T>(work: (read: (source: Opened) => Promise<Archive>) => Promise<T>): Promise<T> {
  const store = new ContentStore(MEMORY_BUDGET);
  const keep = deduplicatingKeeper(store);
  const stop = new AbortController();
  try {
    return await work((source) => read(source, store, keep, stop.signal));
  } catch (error) {
    stop.abort();
    throw error;
  }
}

/** A file that two tars hold alike, at the same path, is stored once. */
function deduplicatingKeeper(store: ContentStore): Keeper {
  const firstSeen = new Map<string, Content>();
  return (path, pieces, size) => {
    const key = withoutTopFolder(path);
    const samePath = firstSeen.get(key);
    if (samePath?.size === size && consistsOf(samePath.read(), pieces)) return samePath;
    const content = store.append(pieces, size);
    if (!samePath) firstSeen.set(key, content);
    return content;
  };
}

function consistsOf(whole: Buffer, pieces: readonly Buffer[]): boolean {
  let offset = 0;
  for (const piece of pieces) {
    if (whole.compare(piece, 0, piece.length, offset, offset + piece.length) !== 0) return false;
    offset += piece.length;
  }
  return true;
}

async function read(source: Opened, store: ContentStore, keep: Keeper, signal: AbortSignal): Promise<Archive> {
  if (source.container === 'folder')
    return { ...source, ...(await import('./folder.js')).readFolder(source.file, keep) };
  const entries =
    source.container === 'zip'
      ? await (await import('./zip.js')).readZip(source, store)
      : await (await import('./tar.js')).readTar(source, keep, signal);
  return { file: source.file, container: source.container, sha256: hash('sha256', source.bytes), entries };
}
