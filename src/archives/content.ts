import type { Entry } from './entry.js';

export function bytesOf({ content }: Entry): Buffer {
  return content.read();
}

/** An equal size or checksum proves nothing, as either can be forged. Equal compressed bytes do. */
export function sameContent({ content: one }: Entry, { content: other }: Entry): boolean {
  if (one === other) return true;
  if (one.size !== other.size) return false;
  if (one.packed && other.packed) {
    // If one of the checksums is false, that is caught when the file is read for its diff.
    if (one.packed.crc !== other.packed.crc) return false;
    if (one.packed.method === other.packed.method && one.packed.bytes.equals(other.packed.bytes)) return true;
  }
  return one.read().equals(other.read());
}
