import { InputError } from '../support/errors.js';
import type { Shelf, Shelved } from './shelf.js';

export interface ArchiveFile {
  /** Where it is on disk. A cache file's name says nothing about its content. */
  path: string;
  /** The name to report. */
  filename: string;
}

export type EntryKind = 'file' | 'executable' | 'symlink';

/**
 * A file in an archive, as plain data that can go to another thread. As in git, a symbolic link's content is its
 * target, which is never followed.
 */
export interface Entry {
  path: string;
  kind: EntryKind;
  content: Shelved | Packed;
}

/** A zip's file as stored, with all that decides what it inflates to. */
export interface Packed {
  zip: Zip;
  index: number;
  start: number;
  end: number;
  method: number;
  crc: number;
  size: number;
}

export interface Zip {
  file: ArchiveFile;
  bytes: SharedArrayBuffer;
  shelf: Shelf;
  /** Where on the shelf each file is, by its index; -1 until it is inflated, and if there was no room. */
  inflatedAt: Int32Array;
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
