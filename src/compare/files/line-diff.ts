import { align, type Edit } from './align.js';
import { internLines } from './intern.js';
import { countLines, NEWLINE } from './lines.js';

/** The stretches in which two texts differ. Each starts `offset` bytes into the old text, and counts lines from there. */
export type LineDiff = { offset: number; edits: Edit[]; written: Written[] }[];

/** Offsets in a text's bytes. */
export interface Span {
  start: number;
  end: number;
}

/** The bytes of the new text that an edit wrote, and those of the old text that they replace. */
export interface Written extends Span {
  replaced?: Span;
}

/**
 * A stretch this long is worth cutting in two, at a block of about `BLOCK` bytes that both texts share. Without the
 * cuts, diffing the files of an aws minor release takes five times as long.
 */
const WORTH_CUTTING = 64 * 1024;
const BLOCK = 4096;
/** How far the block may have shifted beyond what the texts' sizes explain. One that is further off may have been moved. */
const DRIFT = 8192;

/** Most of a huge file is unchanged, and comparing memory is far cheaper than reading lines. So equal bytes are cut away first. */
export function diffLines(before: Buffer, after: Buffer, start = 0, newStart = 0): LineDiff {
  const { head, tail } = commonEnds(before, after);
  const [oldPart, newPart] = [before.subarray(head, before.length - tail), after.subarray(head, after.length - tail)];
  const [offset, newOffset] = [start + head, newStart + head];
  const cut = findCut(oldPart, newPart);
  if (cut) {
    return [
      ...diffLines(oldPart.subarray(0, cut.oldAt), newPart.subarray(0, cut.newAt), offset, newOffset),
      ...diffLines(oldPart.subarray(cut.oldAt), newPart.subarray(cut.newAt), offset + cut.oldAt, newOffset + cut.newAt),
    ];
  }
  const { oldIds, newIds, idLimit, oldLines, newLines } = internLines(oldPart, newPart);
  const edits = align(oldIds, newIds, idLimit);
  const written = edits.map((edit) => ({
    start: newOffset + newLines.start(edit.newStart),
    end: newOffset + newLines.start(edit.newEnd),
    replaced: { start: offset + oldLines.start(edit.oldStart), end: offset + oldLines.start(edit.oldEnd) },
  }));
  return [{ offset, edits, written }];
}

/** The edits, with line numbers that start at the top of the texts. */
export function editsOf(stretches: LineDiff, before: Buffer): Edit[] {
  const all: Edit[] = [];
  let [counted, oldLine] = [0, 0];
  for (const { offset, edits } of stretches) {
    oldLine += countLines(before.subarray(counted, offset));
    counted = offset;
    const last = all.at(-1);
    const newLine = oldLine + (last ? last.newEnd - last.oldEnd : 0);
    for (const { oldStart, oldEnd, newStart, newEnd } of edits) {
      all.push({
        oldStart: oldStart + oldLine,
        oldEnd: oldEnd + oldLine,
        newStart: newStart + newLine,
        newEnd: newEnd + newLine,
      });
    }
  }
  return all;
}

/** The length in bytes of the whole lines that open both texts, and of those that close both. */
function commonEnds(a: Buffer, b: Buffer): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  const opening = longestRun(shorter, (from, to) => a.compare(b, from, to, from, to) === 0);
  const head = opening === 0 ? 0 : a.lastIndexOf(NEWLINE, opening - 1) + 1;
  const closing = longestRun(
    shorter - head,
    (from, to) => a.compare(b, b.length - to, b.length - from, a.length - to, a.length - from) === 0,
  );
  return { head, tail: a.length - (a.indexOf(NEWLINE, a.length - closing) + 1 || a.length) };
}

/** The greatest length up to `limit` over which `same` holds, by bisection. */
function longestRun(limit: number, same: (from: number, to: number) => boolean): number {
  let [low, high] = [0, limit];
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (same(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A line start near the middle of the old text, and the only plausible place in the new where the same block starts. */
function findCut(before: Buffer, after: Buffer): { oldAt: number; newAt: number } | undefined {
  if (Math.min(before.length, after.length) < WORTH_CUTTING) return undefined;
  const growth = after.length - before.length;
  for (const fraction of [0.5, 0.4, 0.6]) {
    const newline = before.indexOf(NEWLINE, Math.floor(before.length * fraction));
    if (newline < 0 || newline > before.length * 0.75) return undefined;
    const from = Math.max(0, newline + Math.min(0, growth) - DRIFT);
    const window = after.subarray(from, newline + Math.max(0, growth) + DRIFT + BLOCK);
    const found = onlyPlaceOf(before.subarray(newline, newline + BLOCK), window);
    if (found !== undefined) return { oldAt: newline + 1, newAt: from + found + 1 };
  }
  return undefined;
}

/** Searches by the block's opening alone, since a search for all of it can be quadratic in repetitive text. */
function onlyPlaceOf(block: Buffer, text: Buffer): number | undefined {
  const opening = block.subarray(0, 200);
  const places: number[] = [];
  let tries = 0;
  for (let at = text.indexOf(opening); at >= 0; at = text.indexOf(opening, at + 1)) {
    if (++tries > 100) return undefined;
    if (text.subarray(at, at + block.length).equals(block)) places.push(at);
  }
  return places.length === 1 ? places[0] : undefined;
}
