import { align, type Edit } from './align.js';
import { internLines } from './intern.js';
import { countLines, NEWLINE } from './lines.js';

/** Edits whose line numbers start at `offset`, the length in bytes of the lines that open both texts alike. */
export interface LineDiff {
  offset: number;
  edits: Edit[];
}

/** Trims the common ends as bytes, so that one change in a huge file costs two memory comparisons. */
export function diffLines(before: Buffer, after: Buffer): LineDiff {
  const shorter = Math.min(before.length, after.length);
  const head = longestRun(shorter, (from, to) => before.compare(after, from, to, from, to) === 0);
  const offset = head === 0 ? 0 : before.lastIndexOf(NEWLINE, head - 1) + 1;
  const tail = longestRun(
    shorter - offset,
    (from, to) =>
      before.compare(after, after.length - to, after.length - from, before.length - to, before.length - from) === 0,
  );
  const wholeLines = before.length - (before.indexOf(NEWLINE, before.length - tail) + 1 || before.length);
  const oldPart = before.subarray(offset, before.length - wholeLines);
  const newPart = after.subarray(offset, after.length - wholeLines);
  const { oldIds, newIds, idLimit } = internLines(oldPart, newPart);
  return { offset, edits: align(oldIds, newIds, idLimit) };
}

/** The edits, with line numbers that start at the top of the texts. */
export function editsOf({ offset, edits }: LineDiff, before: Buffer): Edit[] {
  const skipped = countLines(before.subarray(0, offset));
  return edits.map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    oldStart: oldStart + skipped,
    oldEnd: oldEnd + skipped,
    newStart: newStart + skipped,
    newEnd: newEnd + skipped,
  }));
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
