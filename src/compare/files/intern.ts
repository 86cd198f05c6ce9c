import { Lines } from './lines.js';

/** Random, so that no file can be built to collide. The ids do not depend on it. */
const SEED = (Math.random() * 2 ** 32) | 0;

/**
 * Numbers the lines of two texts, all below `idLimit`, so that a line of one has the id of a line of the other only if
 * the two are equal. With a Map of strings, diffing the files of a major release takes 25% to 70% longer and up to
 * 190 MiB more. V8 also hashes a very long string by its length alone, so lines of one length would all collide.
 */
export function internLines(oldBytes: Buffer, newBytes: Buffer) {
  const [before, after] = [new Lines(oldBytes), new Lines(newBytes)];
  // Only the shorter text goes into the table, which then has a better chance to stay in the processor's cache.
  const known = before.count <= after.count ? before : after;
  const knownView = viewOf(known.bytes);
  const mask = 2 ** Math.ceil(Math.log2(known.count * 2 + 1)) - 1;
  /** Holds the id of a line plus one. A line's id is the place of its first occurrence. */
  const slots = new Int32Array(mask + 1);

  function matches(id: number, view: DataView, start: number, length: number): boolean {
    const from = known.start(id);
    return known.start(id + 1) - from === length && equal(knownView, from, view, start, length);
  }

  function idsOf(lines: Lines): Int32Array {
    const view = viewOf(lines.bytes);
    const ids = new Int32Array(lines.count);
    for (let index = 0; index < lines.count; index++) {
      const start = lines.start(index);
      const length = lines.start(index + 1) - start;
      let slot = hashOf(view, start, length) & mask;
      while (slots[slot] && !matches((slots[slot] ?? 0) - 1, view, start, length)) slot = (slot + 1) & mask;
      if (lines === known) slots[slot] ||= index + 1;
      ids[index] = (slots[slot] || known.count + 1) - 1;
    }
    return ids;
  }

  const knownIds = idsOf(known);
  const [oldIds, newIds] = known === before ? [knownIds, idsOf(after)] : [idsOf(before), knownIds];
  return { oldIds, newIds, idLimit: known.count + 1, oldLines: before, newLines: after };
}

function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function hashOf(view: DataView, start: number, length: number): number {
  const end = start + length;
  let hash = SEED;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    hash = Math.imul(hash ^ view.getInt32(at, true), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  for (; at < end; at++) hash = Math.imul(hash ^ view.getUint8(at), 0x85ebca6b);
  return hash ^ (hash >>> 16);
}

function equal(a: DataView, aStart: number, b: DataView, bStart: number, length: number): boolean {
  let at = 0;
  for (; at + 4 <= length; at += 4) if (a.getInt32(aStart + at, true) !== b.getInt32(bStart + at, true)) return false;
  for (; at < length; at++) if (a.getUint8(aStart + at) !== b.getUint8(bStart + at)) return false;
  return true;
}
