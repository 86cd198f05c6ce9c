import { bytesOf, sameContent } from '../../archives/content.js';
import type { FileChange } from '../../report/report.js';
import { categoryOf } from './category.js';
import { formatHunks } from './hunks.js';
import { diffLines, editsOf, type LineDiff } from './line-diff.js';
import { countLines, isBinary } from './lines.js';
import type { FilePair } from './pairing.js';

const EMPTY = Buffer.alloc(0);

export interface FileDiff {
  pair: FilePair;
  change: FileChange;
  /** Absent where there are no hunks to show. */
  lines: LineDiff | undefined;
}

export function diffFile(pair: FilePair): FileDiff {
  const { before, after } = pair;
  const change: FileChange = {
    status: statusOf(pair),
    oldPath: before?.path ?? null,
    newPath: after?.path ?? null,
    added: 0,
    removed: 0,
    binary: false,
    category: categoryOf(after?.path ?? before?.path ?? ''),
  };
  if (before && after && sameContent(before, after)) {
    change.binary = isBinary(bytesOf(after));
    return { pair, change, lines: undefined };
  }
  const [oldBytes, newBytes] = contentsOf(pair);
  change.binary = isBinary(oldBytes) || isBinary(newBytes);
  if (change.binary) return { pair, change, lines: undefined };

  const lines = before && after ? diffLines(oldBytes, newBytes) : replacement(oldBytes, newBytes);
  for (const { oldStart, oldEnd, newStart, newEnd } of lines.flatMap(({ edits }) => edits)) {
    change.removed += oldEnd - oldStart;
    change.added += newEnd - newStart;
  }
  return { pair, change, lines };
}

export function hunksOf({ pair, change, lines }: FileDiff): Buffer {
  if (!lines || change.added + change.removed === 0) return EMPTY;
  const [oldBytes, newBytes] = contentsOf(pair);
  return formatHunks(oldBytes, newBytes, editsOf(lines, oldBytes));
}

/** The old lines that are gone, run together. */
export function removedLinesOf({ pair, lines }: FileDiff): Buffer {
  if (!pair.before || !lines) return EMPTY;
  if (!pair.after) return bytesOf(pair.before);
  const bytes = bytesOf(pair.before);
  const removals = lines.flatMap(({ written }) => written.flatMap(({ replaced }) => replaced ?? []));
  return Buffer.concat(removals.map(({ start, end }) => bytes.subarray(start, end)));
}

/** The new lines that the old file lacked, run together. */
export function writtenLinesOf({ pair, lines }: FileDiff): Buffer {
  if (!pair.after || !lines) return EMPTY;
  const bytes = bytesOf(pair.after);
  return Buffer.concat(lines.flatMap(({ written }) => written.map(({ start, end }) => bytes.subarray(start, end))));
}

function statusOf({ before, after }: FilePair): FileChange['status'] {
  if (!before) return 'added';
  if (!after) return 'removed';
  return before.path === after.path ? 'changed' : 'renamed';
}

function contentsOf({ before, after }: FilePair): [Buffer, Buffer] {
  return [before ? bytesOf(before) : EMPTY, after ? bytesOf(after) : EMPTY];
}

function replacement(oldBytes: Buffer, newBytes: Buffer): LineDiff {
  const edit = { oldStart: 0, oldEnd: countLines(oldBytes), newStart: 0, newEnd: countLines(newBytes) };
  return [{ offset: 0, edits: [edit], written: [{ start: 0, end: newBytes.length }] }];
}
