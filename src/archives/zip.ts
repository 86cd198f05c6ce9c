import { constants, crc32, inflateRawSync } from 'node:zlib';
import yauzl from 'yauzl';
import { InputError, messageOf } from '../support/errors.js';
import type { Compressed } from './compressed.js';
import type { ContentStore } from './content-store.js';
import {
  type ArchiveFile,
  type Content,
  corruptArchive,
  type Entry,
  kindOfMode,
  type Packed,
  quotedName,
  refusedArchive,
} from './entry.js';
import { Limits } from './limits.js';

const STORED = 0;
const DEFLATED = 8;

/** Lists a zip, and inflates nothing. */
export async function readZip({ file, bytes }: Compressed, store: ContentStore): Promise<Entry[]> {
  const limits = new Limits(file, bytes.length);
  const entries = new Map<string, Entry>();
  try {
    // Names are left undecoded, because yauzl would reject an unsafe path in words of its own.
    const listing = await yauzl.fromBufferPromise(bytes, { decodeStrings: false });
    limits.checkEntryCount(listing.entryCount);
    for await (const listed of listing.eachEntry()) {
      const { generalPurposeBitFlag, fileNameRaw, extraFields, compressionMethod: method } = listed;
      const name = yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
      const path = limits.admit(name, listed.uncompressedSize);
      if (name.endsWith('/') || path === '') continue;
      if (listed.isEncrypted()) throw refusedArchive(file, `${quotedName(path)} is encrypted`);
      if (method !== STORED && method !== DEFLATED) {
        throw refusedArchive(
          file,
          `${quotedName(path)} uses compression method ${method}, and only deflate is supported`,
        );
      }
      const { fileDataStart: start } = await listing.readLocalFileHeaderPromise(listed, { minimal: true });
      const packed = { bytes: bytes.subarray(start, start + listed.compressedSize), method, crc: listed.crc32 };
      const content = new ZippedContent(file, path, listed.uncompressedSize, packed, store);
      // pip writes a zip's symbolic links out as regular files, so that is what they are here.
      entries.set(path, { path, kind: kindOfMode(listed.externalFileAttributes >>> 16), content });
    }
  } catch (error) {
    throw error instanceof InputError ? error : corruptArchive(file, messageOf(error));
  }
  return [...entries.values()];
}

/** Is inflated, and checked against its size and CRC, when it is read. The result is kept while the store has room. */
class ZippedContent implements Content {
  #inflated: Buffer | undefined;

  constructor(
    private readonly archive: ArchiveFile,
    private readonly path: string,
    readonly size: number,
    readonly packed: Packed,
    private readonly store: ContentStore,
  ) {}

  read(): Buffer {
    if (this.#inflated) return this.#inflated;
    try {
      const bytes = inflate(this.packed, this.size);
      if (this.store.reserve(this.size)) this.#inflated = bytes;
      return bytes;
    } catch (error) {
      throw corruptArchive(this.archive, `${quotedName(this.path)}: ${messageOf(error)}`);
    }
  }

  peek(): Buffer | undefined {
    if (this.#inflated || this.packed.method !== DEFLATED) return undefined;
    try {
      return inflateRawSync(this.packed.bytes.subarray(0, 1024), {
        finishFlush: constants.Z_SYNC_FLUSH,
        chunkSize: 4096,
      });
    } catch {
      // Reading the whole file will say what is wrong with it.
      return undefined;
    }
  }
}

/** yauzl's own stream for each file takes four times as long. */
function inflate({ bytes, method, crc }: Packed, size: number): Buffer {
  // One spare byte lets a single chunk hold it all, and shows up a file that is longer than it claims.
  const bounds = { chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK), maxOutputLength: size + 1 };
  const inflated = method === STORED ? bytes : inflateRawSync(bytes, bounds);
  if (inflated.length !== size) throw new Error('wrong size');
  if (crc32(inflated) !== crc) throw new Error('wrong CRC');
  return inflated;
}
