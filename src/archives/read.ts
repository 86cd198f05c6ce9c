import { hash } from 'node:crypto';
import { type ArchiveFile, type Entry, withoutTopFolder } from './entry.js';
import { MEMORY_BUDGETS, Shelf, type Shelved } from './shelf.js';
import { loadSource, type Source } from './source.js';
import type { Keeper } from './tar.js';

export interface Archive {
  file: ArchiveFile;
  format: Source['format'];
  sha256: string;
  /** In the archive's order, one for each path. */
  entries: Entry[];
}

/** Whether a file's content is needed even if it did not change. */
type Wanted = (path: string) => boolean;

/** Reads one archive, keeping the content of the wanted files. */
export async function readArchive(file: ArchiveFile, wanted: Wanted): Promise<Archive> {
  const source = await loadSource(file);
  const shelf = new Shelf(MEMORY_BUDGETS[source.format]);
  const keep: Keeper = (path, pieces, size) =>
    wanted(path) ? shelf.put(pieces, size) : { size, read: () => undefined };
  return read(source, shelf, keep);
}

/**
 * Reads two archives side by side. A file that both hold alike is kept once if it is wanted, and otherwise dropped as
 * soon as its twin arrives, so memory follows the size of the change rather than that of the package.
 */
export async function readArchivePair(from: ArchiveFile, to: ArchiveFile, wanted: Wanted): Promise<[Archive, Archive]> {
  const sources: [Source, Source] = [await loadSource(from), await loadSource(to)];
  const { archives, sound } = await join(sources, wanted);
  // What two zips hold alike is never inflated. Against itself, a corrupt one would pass unread.
  const [before, after] = archives;
  if (after.format === 'zip' && before.sha256 === after.sha256) for (const { content } of after.entries) content.read();
  return sound ? archives : (await join(sources, () => true)).archives;
}

async function join(sources: [Source, Source], wanted: Wanted) {
  const shelf = new Shelf(MEMORY_BUDGETS[sources[1].format]);
  const firstSeen = new Map<string, { side: number; path: string; content: Shelved; met: boolean }>();
  let repeats = false;

  const keeper =
    (side: number): Keeper =>
    (path, pieces, size) => {
      const key = withoutTopFolder(path);
      const twin = firstSeen.get(key);
      if (!twin) {
        const content = shelf.put(pieces, size);
        firstSeen.set(key, { side, path, content, met: false });
        return content;
      }
      repeats ||= twin.met || twin.side === side;
      twin.met = true;
      if (twin.content.size !== size || !holds(twin.content.read(), pieces)) return shelf.put(pieces, size);
      if (twin.path === path && !wanted(path)) twin.content.drop();
      return twin.content;
    };

  const stop = new AbortController();
  try {
    const archives = await Promise.all([
      read(sources[0], shelf, keeper(0), stop.signal),
      read(sources[1], shelf, keeper(1), stop.signal),
    ]);
    // A later entry at the same path, or a hard link, can turn a file that was dropped into one that changed.
    return { archives, sound: !repeats && !archives.some(sharesContent) };
  } catch (error) {
    stop.abort();
    throw error;
  }
}

function sharesContent({ entries }: Archive): boolean {
  return new Set(entries.map(({ content }) => content)).size < entries.length;
}

function holds(whole: Buffer | undefined, pieces: readonly Buffer[]): boolean {
  let offset = 0;
  for (const piece of pieces) {
    if (whole?.compare(piece, 0, piece.length, offset, offset + piece.length) !== 0) return false;
    offset += piece.length;
  }
  return whole !== undefined;
}

async function read(source: Source, shelf: Shelf, keep: Keeper, signal?: AbortSignal): Promise<Archive> {
  const entries =
    source.format === 'zip'
      ? await (await import('./zip.js')).readZip(source, shelf)
      : await (await import('./tar.js')).readTar(source, keep, signal);
  return { file: source.file, format: source.format, sha256: hash('sha256', source.bytes), entries };
}
