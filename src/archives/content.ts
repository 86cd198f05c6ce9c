// An entry's bytes, from wherever they lie.
import { constants, crc32, inflateRawSync } from 'node:zlib';
import { messageOf } from '../support/errors.js';
import { corrupt, type Entry, type Packed, quoted } from './entry.js';
import { hold, take } from './shelf.js';

export const ZIP_METHODS = { stored: 0, deflated: 8 };

/** A zip's file is inflated, and checked against its size and CRC, when it is first read. */
export function bytesOf({ path, content }: Entry): Buffer {
  if (!('zip' in content)) return take(content);
  const { zip, index, size } = content;
  const position = Atomics.load(zip.inflatedAt, index);
  if (position >= 0) return take({ shelf: zip.shelf, position, size });
  try {
    const bytes = unpack(content);
    Atomics.store(zip.inflatedAt, index, hold(zip.shelf, [bytes], size) ?? -1);
    return bytes;
  } catch (error) {
    throw corrupt(zip.file, `${quoted(path)}: ${messageOf(error)}`);
  }
}

/** An equal size or checksum proves nothing, as either can be forged. Equal compressed bytes do. */
export function sameContent(a: Entry, b: Entry): boolean {
  const [left, right] = [a.content, b.content];
  if (left === right) return true;
  if (left.size !== right.size) return false;
  if ('zip' in left && 'zip' in right) {
    // A CRC that lies is caught when the file is read for its diff.
    if (left.crc !== right.crc) return false;
    if (left.method === right.method && storedBytes(left).equals(storedBytes(right))) return true;
  }
  return bytesOf(a).equals(bytesOf(b));
}

function storedBytes({ zip, start, end }: Packed): Buffer {
  return Buffer.from(zip.bytes).subarray(start, end);
}

function unpack(packed: Packed): Buffer {
  const { method, crc, size } = packed;
  // One spare byte lets a single chunk hold it all, and shows up a file that is longer than it claims.
  const bounds = { chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK), maxOutputLength: size + 1 };
  const bytes = method === ZIP_METHODS.stored ? storedBytes(packed) : inflateRawSync(storedBytes(packed), bounds);
  if (bytes.length !== size) throw new Error('wrong size');
  if (crc32(bytes) !== crc) throw new Error('wrong CRC');
  return bytes;
}
