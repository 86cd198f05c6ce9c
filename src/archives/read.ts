import { hash } from 'node:crypto';
import { bytesOf } from './content.js';
import { type ArchiveFile, type Entry, withoutTopFolder } from './entry.js';
import { createShelf, type Shelf, type Shelved, Shelver, take } from './shelf.js';
import { loadSource, type Source } from './source.js';
import type { Keeper } from './tar.js';

export interface Archive {
  file: ArchiveFile;
  format: Source['format'];
  sha256: string;
  /** In the archive's order, one for each path. */
  entries: Entry[];
}

/** Only the largest providers go past it. */
const MEMORY_BUDGET = 128 * 2 ** 20;
/** No archive unpacks to more times its size. */
const BEST_DEFLATE_RATIO = 1032;

export async function readArchive(file: ArchiveFile): Promise<Archive> {
  const source = await loadSource(file);
  return withShelf([source], (read) => read(source));
}

/** Reads two archives side by side. */
export async function readArchivePair(from: ArchiveFile, to: ArchiveFile): Promise<[Archive, Archive]> {
  const sources: [Source, Source] = [await loadSource(from), await loadSource(to)];
  const [before, after] = await withShelf(sources, (read) => Promise.all([read(sources[0]), read(sources[1])]));
  // What two zips hold alike is never inflated. Against itself, a corrupt one would pass unread.
  if (after.format === 'zip' && before.sha256 === after.sha256) for (const entry of after.entries) bytesOf(entry);
  return [before, after];
}

/** Whatever `work` reads shares one shelf, on which a file that two tars hold alike lies once. */
async function withShelf<T>(sources: Source[], work: (read: (source: Source) => Promise<Archive>) => Promise<T>) {
  const compressed = sources.reduce((sum, { bytes }) => sum + bytes.length, 0);
  const shelf = createShelf(Math.min(MEMORY_BUDGET, compressed * BEST_DEFLATE_RATIO));
  const shelver = new Shelver(shelf);
  const firstSeen = new Map<string, Shelved>();

  const keep: Keeper = (path, pieces, size) => {
    const key = withoutTopFolder(path);
    const twin = firstSeen.get(key);
    if (twin?.size === size) {
      shelver.flush();
      if (holds(take(twin), pieces)) return twin;
    }
    const content = shelver.put(pieces, size);
    if (!twin) firstSeen.set(key, content);
    return content;
  };

  const stop = new AbortController();
  try {
    const result = await work((source) => read(source, shelf, keep, stop.signal));
    shelver.flush();
    return result;
  } catch (error) {
    stop.abort();
    throw error;
  }
}

function holds(whole: Buffer, pieces: readonly Buffer[]): boolean {
  let offset = 0;
  for (const piece of pieces) {
    if (whole.compare(piece, 0, piece.length, offset, offset + piece.length) !== 0) return false;
    offset += piece.length;
  }
  return true;
}

async function read(source: Source, shelf: Shelf, keep: Keeper, signal: AbortSignal): Promise<Archive> {
  const entries =
    source.format === 'zip'
      ? await (await import('./zip.js')).readZip(source, shelf)
      : await (await import('./tar.js')).readTar(source, keep, signal);
  return { file: source.file, format: source.format, sha256: hash('sha256', source.bytes), entries };
}
