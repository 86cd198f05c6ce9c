import yauzl from 'yauzl';
import { InputError, messageOf } from '../support/errors.js';
import { ZIP_METHODS } from './content.js';
import { corrupt, type Entry, kindOfMode, quoted, refused, type Zip } from './entry.js';
import { Limits } from './limits.js';
import type { Shelf } from './shelf.js';
import type { Source } from './source.js';

/** Lists a zip, and inflates nothing. */
export async function readZip({ file, bytes }: Source, shelf: Shelf): Promise<Entry[]> {
  const limits = new Limits(file, bytes.length);
  const entries = new Map<string, Entry>();
  try {
    // Left undecoded, because yauzl would reject an unsafe path in words of its own.
    const listing = await yauzl.fromBufferPromise(bytes, { decodeStrings: false });
    limits.checkEntryCount(listing.entryCount);
    const inflatedAt = new Int32Array(new SharedArrayBuffer(4 * listing.entryCount)).fill(-1);
    const zip: Zip = { file, bytes: bytes.buffer, shelf, inflatedAt };
    let count = 0;
    for await (const listed of listing.eachEntry()) {
      const { generalPurposeBitFlag, fileNameRaw, extraFields, compressionMethod: method } = listed;
      const name = yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
      const path = limits.admit(name, listed.uncompressedSize);
      if (name.endsWith('/') || path === '') continue;
      if (listed.isEncrypted()) throw refused(file, `${quoted(path)} is encrypted`);
      if (method !== ZIP_METHODS.stored && method !== ZIP_METHODS.deflated) {
        throw refused(file, `${quoted(path)} uses compression method ${method}, and only deflate is supported`);
      }
      const { fileDataStart: start } = await listing.readLocalFileHeaderPromise(listed, { minimal: true });
      const { compressedSize, uncompressedSize: size, crc32: crc } = listed;
      const content = { zip, index: count++, start, end: start + compressedSize, method, crc, size };
      // pip writes a zip's symbolic links out as regular files, so that is what they are here.
      entries.set(path, { path, kind: kindOfMode(listed.externalFileAttributes >>> 16), content });
    }
  } catch (error) {
    throw error instanceof InputError ? error : corrupt(file, messageOf(error));
  }
  return [...entries.values()];
}
