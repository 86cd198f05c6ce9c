import { InputError } from '../support/errors.js';

export interface ArchiveFile {
  /** Where it is on disk. A cache file's name says nothing about its content. */
  path: string;
  /** The name to report. */
  filename: string;
}

export type EntryKind = 'file' | 'executable' | 'symlink';

/** A file in an archive. As in git, a symbolic link's content is its target, which is never followed. */
export interface Entry {
  path: string;
  kind: EntryKind;
  content: Content;
}

export interface Content {
  size: number;
  /** Undefined once dropped, which happens only to a file that both archives hold alike. */
  read(): Buffer | undefined;
  /** A zip entry as stored, with all that decides what it inflates to. */
  packed?: { bytes: Buffer; method: number; crc: number };
}

/** The bytes of an entry that differs between the two archives. */
export function bytesOf({ path, content }: Entry): Buffer {
  const bytes = content.read();
  if (!bytes) throw new Error(`The content of ${path} was not kept`);
  return bytes;
}

/** An equal size or checksum proves nothing, as either can be forged. Equal compressed bytes do. */
export function sameContent(a: Entry, b: Entry): boolean {
  if (a.content === b.content) return true;
  if (a.content.size !== b.content.size) return false;
  const [left, right] = [a.content.packed, b.content.packed];
  if (left && right) {
    // A CRC that lies is caught when the file is read for its diff.
    if (left.crc !== right.crc) return false;
    if (left.method === right.method && left.bytes.equals(right.bytes)) return true;
  }
  return bytesOf(a).equals(bytesOf(b));
}

export function kindOfMode(mode: number): EntryKind {
  return mode & 0o100 ? 'executable' : 'file';
}

export function withoutTopFolder(path: string): string {
  return path.slice(path.indexOf('/') + 1);
}

/** Text from an archive, made fit for an error message: short, quoted, and without control characters. */
export function quoted(text: string): string {
  return `"${text.slice(0, 120).replace(/\p{C}/gu, '?')}${text.length > 120 ? '…' : ''}"`;
}

export function corrupt({ filename }: ArchiveFile, cause: string): InputError {
  const detail = cause.slice(0, 300).replace(/\p{C}/gu, '?');
  return new InputError(`${filename} is truncated or corrupt (${detail}). Download it again.`);
}

export function refused({ filename }: ArchiveFile, reason: string): InputError {
  return new InputError(`${filename} is refused: ${reason}.`);
}
