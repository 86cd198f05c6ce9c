import type { Edit } from './align.js';
import { Lines, NEWLINE } from './lines.js';

const CONTEXT = 3;
const NO_NEWLINE = Buffer.from('\n\\ No newline at end of file\n');
const MAX_HEADING = 80;

/** As in git, a line that starts with a name. Also an indented `export interface Rule {` or `class Rule(TypedDict):`. */
const HEADING = /^(?:[A-Za-z_$]|\s+(?:export )?(?:interface|class|namespace) [\w$]+.*\{\s*$| {4}class \w+.*:\s*$)/;

/** Unified hunks, byte for byte, from the first `@@` line on. */
export function formatHunks(oldBytes: Buffer, newBytes: Buffer, edits: readonly Edit[]): Buffer {
  const [before, after] = [new Lines(oldBytes), new Lines(newBytes)];
  const headingAt = headingFinder(before);
  const output: Buffer[] = [];
  for (const hunk of groupNearby(slideToBoundaries(edits, before, after))) {
    const [first, last] = [hunk[0], hunk.at(-1) ?? hunk[0]];
    const leading = Math.min(CONTEXT, first.oldStart);
    const trailing = Math.min(CONTEXT, before.count - last.oldEnd);
    const oldRange = range(first.oldStart - leading, last.oldEnd + trailing);
    const newRange = range(first.newStart - leading, last.newEnd + trailing);
    const heading = first.oldStart > CONTEXT ? headingAt(first.oldStart) : '';
    output.push(Buffer.from(`@@ -${oldRange} +${newRange} @@${heading && ` ${heading}`}\n`));
    let done = first.oldStart - leading;
    for (const { oldStart, oldEnd, newStart, newEnd } of hunk) {
      output.push(marked(' ', before, done, oldStart), marked('-', before, oldStart, oldEnd));
      output.push(marked('+', after, newStart, newEnd));
      done = oldEnd;
    }
    output.push(marked(' ', before, done, done + trailing));
  }
  return Buffer.concat(output);
}

function range(start: number, end: number): string {
  if (end - start === 1) return String(end);
  return end === start ? `${start},0` : `${start + 1},${end - start}`;
}

function marked(mark: string, lines: Lines, from: number, to: number): Buffer {
  const [start, end] = [lines.start(from), lines.start(to)];
  // The text goes in at the far end, and each line then moves left to stand behind its mark.
  const output = Buffer.allocUnsafe(end - start + to - from);
  const shift = to - from - start;
  lines.bytes.copy(output, to - from, start, end);
  for (let index = from, at = 0; index < to; index++) {
    output[at++] = mark.charCodeAt(0);
    output.copyWithin(at, lines.start(index) + shift, lines.start(index + 1) + shift);
    at += lines.start(index + 1) - lines.start(index);
  }
  return from === to || output.at(-1) === NEWLINE ? output : Buffer.concat([output, NO_NEWLINE]);
}

function groupNearby(edits: readonly Edit[]): [Edit, ...Edit[]][] {
  const groups: [Edit, ...Edit[]][] = [];
  for (const edit of edits) {
    const group = groups.at(-1);
    if (group && edit.oldStart - (group.at(-1)?.oldEnd ?? 0) <= 2 * CONTEXT) group.push(edit);
    else groups.push([edit]);
  }
  return groups;
}

/** Finds the declaration that encloses a line. Asked in rising order, it reads each line at most once. */
function headingFinder(lines: Lines): (line: number) => string {
  let searched = 0;
  let heading = '';
  return (line) => {
    for (let index = line - 1; index >= searched; index--) {
      const start = lines.start(index);
      const text = lines.bytes.toString('utf8', start, Math.min(lines.start(index + 1), start + 400));
      if (!HEADING.test(text)) continue;
      heading = text.trim().slice(0, MAX_HEADING).trimEnd();
      break;
    }
    searched = line;
    return heading;
  };
}

/**
 * An added or removed block that repeats its neighbour's first or last lines fits in several places. It reads best
 * where it starts least indented: at the opening of a comment, not inside it.
 */
function slideToBoundaries(edits: readonly Edit[], before: Lines, after: Lines): Edit[] {
  const slid: Edit[] = [];
  edits.forEach((edit, index) => {
    const { oldStart, oldEnd, newStart, newEnd } = edit;
    const roomAbove = oldStart - (slid.at(-1)?.oldEnd ?? 0);
    const roomBelow = (edits[index + 1]?.oldStart ?? before.count) - oldEnd;
    let by = 0;
    if (oldStart === oldEnd) by = bestSlide(after, newStart, newEnd, roomAbove, roomBelow);
    else if (newStart === newEnd) by = bestSlide(before, oldStart, oldEnd, roomAbove, roomBelow);
    slid.push({ oldStart: oldStart + by, oldEnd: oldEnd + by, newStart: newStart + by, newEnd: newEnd + by });
  });
  return slid;
}

function bestSlide(lines: Lines, start: number, end: number, roomAbove: number, roomBelow: number): number {
  const fitsBothEnds = (by: number) => lines.line(start + by).equals(lines.line(end + by));
  let [highest, lowest] = [0, 0];
  while (-highest < roomAbove && fitsBothEnds(highest - 1)) highest--;
  while (lowest < roomBelow && fitsBothEnds(lowest)) lowest++;
  let best = lowest;
  for (let by = lowest - 1; by >= highest; by--) {
    if (awkwardness(lines, start + by) < awkwardness(lines, start + best)) best = by;
  }
  return best;
}

/** A line's indentation; but a blank line or a closing bracket is the worst way to start. */
function awkwardness(lines: Lines, index: number): number {
  const text = lines.line(index).toString('latin1', 0, MAX_HEADING);
  return /^\s*(?:$|[)\]}])/.test(text) ? Number.POSITIVE_INFINITY : text.search(/\S/);
}
