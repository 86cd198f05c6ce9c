import { Lines } from './lines.js';

/** Random, so that no file can be built to collide. The ids do not depend on it. */
const SEED = (Math.random() * 2 ** 32) | 0;

/**
 * Numbers the lines of two texts, equal lines alike, all below `idLimit`. A Map of strings takes several times the
 * time and memory, and hashes long strings by their length alone.
 */
export function internLines(oldBytes: Buffer, newBytes: Buffer) {
  const [before, after] = [new Lines(oldBytes), new Lines(newBytes)];
  const [oldView, newView] = [viewOf(oldBytes), viewOf(newBytes)];
  const total = before.count + after.count;
  const mask = 2 ** Math.ceil(Math.log2(total * 1.5 + 1)) - 1;
  /** Holds the id of a line plus one. A line's id is the place of its first occurrence, counting old lines first. */
  const slots = new Int32Array(mask + 1);

  function matches(id: number, view: DataView, start: number, length: number): boolean {
    const isOld = id < before.count;
    const lines = isOld ? before : after;
    const index = isOld ? id : id - before.count;
    const from = lines.start(index);
    return lines.start(index + 1) - from === length && equal(isOld ? oldView : newView, from, view, start, length);
  }

  function idsOf(lines: Lines, view: DataView, firstId: number): Int32Array {
    const ids = new Int32Array(lines.count);
    for (let index = 0; index < lines.count; index++) {
      const start = lines.start(index);
      const length = lines.start(index + 1) - start;
      let slot = hashOf(view, start, length) & mask;
      while (slots[slot] && !matches((slots[slot] ?? 0) - 1, view, start, length)) slot = (slot + 1) & mask;
      slots[slot] ||= firstId + index + 1;
      ids[index] = (slots[slot] ?? 0) - 1;
    }
    return ids;
  }

  return { oldIds: idsOf(before, oldView, 0), newIds: idsOf(after, newView, before.count), idLimit: total };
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
