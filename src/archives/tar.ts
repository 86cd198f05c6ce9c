import { createGunzip } from 'node:zlib';
import { extract, type Header } from 'tar-stream';
import { messageOf } from '../support/errors.js';
import type { Compressed } from './compressed.js';
import { type Content, corruptArchive, type Entry, kindOfMode, quotedName, refusedArchive } from './entry.js';
import { Limits, normalizePath } from './limits.js';

/** Stores a file. `pieces` are views of the inflated stream. */
export type Keeper = (path: string, pieces: Buffer[], size: number) => Content;

/** Reading takes about 8% longer with chunks of 512 KiB. Each step up costs memory. */
const CHUNK_SIZE = 2 * 2 ** 20;

const CONTENTLESS = new Set<string>(['directory', 'block-device', 'character-device', 'fifo']);

/** Streams a gzipped tar through `keep`. Of two files at one path the later counts, as it does when unpacked. */
export function readTar({ file, bytes }: Compressed, keep: Keeper, signal: AbortSignal): Promise<Entry[]> {
  const limits = new Limits(file, bytes.length);
  const entries = new Map<string, Entry>();
  /** How a path was entered, where that was not as a plain file. */
  const oddForms = new Map<string, string>();

  function add(path: string, header: Header, pieces: Buffer[]): void {
    const { name, type, mode, size } = header;
    if (CONTENTLESS.has(type) || path === '') return;
    // Unlike tar, npm skips links and takes `./` for the top folder. Either could hide the file that gets installed.
    const form = type === 'link' || type === 'symlink' ? 'link' : name.startsWith('./') ? 'dotted' : 'plain';
    if (entries.delete(path) && (oddForms.get(path) ?? 'plain') !== form) {
      throw refusedArchive(file, `${quotedName(path)} is in it twice, and tools disagree on which one counts`);
    }
    if (form !== 'plain') oddForms.set(path, form);
    if (type === 'symlink') {
      const target = Buffer.from(header.linkname ?? '');
      entries.set(path, { path, kind: 'symlink', content: keep(path, [target], target.length) });
    } else if (type === 'link') {
      const target = entries.get(normalizePath(header.linkname ?? ''));
      if (!target) throw refusedArchive(file, `${quotedName(path)} is a hard link to a file outside it`);
      // A hard link counts towards the limits like a copy, since it is compared like one.
      limits.addUnpacked(target.content.size);
      entries.set(path, { ...target, path });
    } else {
      entries.set(path, { path, kind: kindOfMode(mode), content: keep(path, pieces, size) });
    }
  }

  return new Promise((resolve, reject) => {
    const gunzip = createGunzip({ chunkSize: CHUNK_SIZE });
    const tar = extract();
    const fail = (error: unknown) => {
      reject(error);
      gunzip.destroy();
      tar.destroy();
    };
    const guarded = (step: () => void) => {
      try {
        step();
      } catch (error) {
        fail(error);
      }
    };
    const failAsCorrupt = (error: unknown) => fail(corruptArchive(file, messageOf(error)));

    tar.on('entry', (header, stream, next) =>
      guarded(() => {
        const path = limits.admit(header.name, header.size);
        const pieces: Buffer[] = [];
        stream.on('data', (piece) => pieces.push(piece as Buffer));
        stream.on('end', () =>
          guarded(() => {
            add(path, header, pieces);
            next();
          }),
        );
      }),
    );
    tar.on('error', failAsCorrupt);
    tar.on('finish', () => resolve([...entries.values()]));
    tar.on('drain', () => gunzip.resume());

    // Headers and padding belong to no file, so the stream is measured too.
    let inflated = 0;
    gunzip.on('data', (chunk: Buffer) =>
      guarded(() => {
        inflated += chunk.length;
        limits.checkUnpacked(inflated);
        if (!tar.write(chunk)) gunzip.pause();
      }),
    );
    gunzip.on('error', failAsCorrupt);
    gunzip.on('end', () => tar.end(undefined));
    signal.addEventListener('abort', () => fail(signal.reason));
    gunzip.end(bytes);
  });
}
