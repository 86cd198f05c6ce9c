import { constants, crc32, inflateRawSync } from 'node:zlib';
import yauzl from 'yauzl';
import { InputError, messageOf } from '../support/errors.js';
import { type ArchiveFile, type Content, corrupt, type Entry, kindOfMode, quoted, refused } from './entry.js';
import { Limits } from './limits.js';
import type { Shelf } from './shelf.js';
import type { Source } from './source.js';

const STORED = 0;
const DEFLATED = 8;

/** Lists a zip. Each file is inflated, and checked against its size and CRC, only when it is read. */
export async function readZip({ file, bytes }: Source, shelf: Shelf): Promise<Entry[]> {
  const limits = new Limits(file, bytes.length);
  const entries = new Map<string, Entry>();
  try {
    // Left undecoded, because yauzl would reject an unsafe path in words of its own.
    const zip = await yauzl.fromBufferPromise(bytes, { decodeStrings: false });
    limits.checkEntryCount(zip.entryCount);
    for await (const listed of zip.eachEntry()) {
      const { generalPurposeBitFlag, fileNameRaw, extraFields, compressionMethod: method } = listed;
      const name = yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
      const path = limits.admit(name, listed.uncompressedSize);
      if (name.endsWith('/') || path === '') continue;
      if (listed.isEncrypted()) throw refused(file, `${quoted(path)} is encrypted`);
      if (method !== STORED && method !== DEFLATED) {
        throw refused(file, `${quoted(path)} uses compression method ${method}, and only deflate is supported`);
      }
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(listed, { minimal: true });
      const stored = bytes.subarray(fileDataStart, fileDataStart + listed.compressedSize);
      const packed = { bytes: stored, method, crc: listed.crc32 };
      const mode = listed.externalFileAttributes >>> 16;
      // pip writes a zip's symbolic links out as regular files, so that is what they are here.
      const content = lazyContent(file, path, listed.uncompressedSize, packed, shelf);
      entries.set(path, { path, kind: kindOfMode(mode), content });
    }
  } catch (error) {
    throw error instanceof InputError ? error : corrupt(file, messageOf(error));
  }
  return [...entries.values()];
}

type Packed = NonNullable<Content['packed']>;

function lazyContent(file: ArchiveFile, path: string, size: number, packed: Packed, shelf: Shelf): Content {
  let cached: Buffer | undefined;
  const read = () => {
    if (cached) return cached;
    try {
      const bytes = unpack(packed, size);
      if (shelf.reserve(size)) cached = bytes;
      return bytes;
    } catch (error) {
      throw corrupt(file, `${quoted(path)}: ${messageOf(error)}`);
    }
  };
  return { size, packed, read };
}

function unpack({ bytes, method, crc }: Packed, size: number): Buffer {
  // One spare byte lets a single chunk hold it all, and shows up a file that is longer than it claims.
  const bounds = { chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK), maxOutputLength: size + 1 };
  const content = method === STORED ? bytes : inflateRawSync(bytes, bounds);
  if (content.length !== size) throw new Error('wrong size');
  if (crc32(content) !== crc) throw new Error('wrong CRC');
  return content;
}
