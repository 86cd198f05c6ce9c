import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { bytesOf, sameContent } from '../archives/content.js';
import type { Entry, EntryKind } from '../archives/entry.js';
import type { Comparison } from '../compare/compare.js';
import type { FileChange } from '../report/report.js';

const MODES: Record<EntryKind, string> = { file: '100644', executable: '100755', symlink: '120000' };
const BASE85 = Buffer.from('0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~');
const LINE_LENGTHS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const ESCAPES: Record<string, string> = { '"': '\\"', '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };

/** The whole patch, a file at a time. `git apply` takes it in the folder that the old archive was unpacked into. */
export function* patchPieces(comparison: Comparison): Generator<Buffer> {
  for (const [index, change] of comparison.report.files.entries()) {
    const { before, after } = comparison.entries(index);
    const opening = openingLines(change, before?.kind ?? 'file', after?.kind ?? 'file');
    if (change.binary && !(before && after && sameContent(before, after))) {
      yield Buffer.from(`${opening}index ${blobId(before)}..${blobId(after)}\nGIT binary patch\n`);
      yield* binaryLiteral(after);
      // The second literal lets `git apply --reverse` undo it.
      yield* binaryLiteral(before);
    } else {
      yield Buffer.concat([Buffer.from(opening + hunkLabels(change)), comparison.hunks(index)]);
    }
  }
}

/** What stands before a file's stored hunks in a patch. A report knows neither file modes nor binary content. */
export function patchHeader(change: FileChange): string {
  const [oldName, newName] = sideNames(change);
  const rest = change.binary ? `Binary files ${oldName} and ${newName} differ\n` : hunkLabels(change);
  return openingLines(change, 'file', 'file') + rest;
}

function openingLines({ oldPath, newPath }: FileChange, oldKind: EntryKind, newKind: EntryKind): string {
  const lines = [`diff --git ${quote(`a/${oldPath ?? newPath}`)} ${quote(`b/${newPath ?? oldPath}`)}`];
  if (oldPath === null) lines.push(`new file mode ${MODES[newKind]}`);
  else if (newPath === null) lines.push(`deleted file mode ${MODES[oldKind]}`);
  else {
    if (oldKind !== newKind) lines.push(`old mode ${MODES[oldKind]}`, `new mode ${MODES[newKind]}`);
    if (oldPath !== newPath) lines.push(`rename from ${quote(oldPath)}`, `rename to ${quote(newPath)}`);
  }
  return `${lines.join('\n')}\n`;
}

function hunkLabels(change: FileChange): string {
  if (change.added + change.removed === 0) return '';
  // The tab tells `patch` where a name with spaces ends.
  const [oldName, newName] = sideNames(change).map((name) => (name.includes(' ') ? `${name}\t` : name));
  return `--- ${oldName}\n+++ ${newName}\n`;
}

function sideNames({ oldPath, newPath }: FileChange): [string, string] {
  return [
    oldPath === null ? '/dev/null' : quote(`a/${oldPath}`),
    newPath === null ? '/dev/null' : quote(`b/${newPath}`),
  ];
}

/** Git's quoting: C escapes, and octal for every other byte that is not printable ASCII. */
function quote(path: string): string {
  const octal = (character: string) =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  const escaped = path.replace(/["\\]|[^ -~]/gu, (character) => ESCAPES[character] ?? octal(character));
  return escaped === path ? path : `"${escaped}"`;
}

function blobId(entry: Entry | undefined): string {
  if (!entry) return '0'.repeat(40);
  return createHash('sha1').update(`blob ${entry.content.size}\0`).update(bytesOf(entry)).digest('hex');
}

/** Deflated, then in base 85, in lines that each start with a letter for their length. */
function* binaryLiteral(entry: Entry | undefined): Generator<Buffer> {
  const bytes = entry ? bytesOf(entry) : Buffer.alloc(0);
  const deflated = deflateSync(bytes);
  const padded = Buffer.concat([deflated], Math.ceil(deflated.length / 4) * 4);
  const lineCount = Math.ceil(deflated.length / LINE_LENGTHS.length);
  const output = Buffer.alloc((padded.length / 4) * 5 + lineCount * 2 + 1, '\n');
  let at = 0;
  for (let start = 0; start < deflated.length; start += LINE_LENGTHS.length, at++) {
    const length = Math.min(LINE_LENGTHS.length, deflated.length - start);
    output[at++] = LINE_LENGTHS.charCodeAt(length - 1);
    for (let offset = start; offset < start + length; offset += 4, at += 5) {
      let word = padded.readUInt32BE(offset);
      for (let digit = 4; digit >= 0; digit--, word = Math.floor(word / 85))
        output[at + digit] = BASE85[word % 85] ?? 0;
    }
  }
  yield Buffer.from(`literal ${bytes.length}\n`);
  yield output;
}
