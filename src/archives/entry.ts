import { InputError } from '../support/errors.js';

/** An archive, or a folder that is read like one. */
export interface ArchiveFile {
  /** Where it is on disk. A cache file's name says nothing about its content. */
  path: string;
  /** The name to report. */
  filename: string;
  /** Set for a folder that is in something other than the disk, such as a commit. `path` is then its place there. */
  source?: FolderSource;
}

/** A failure is an error with a `code`, such as `ENOENT`. */
export interface FolderSource {
  list(folder: string): { name: string; isFolder: boolean }[];
  read(file: string): Uint8Array;
  /** The path without links. */
  realPath(path: string): string;
  /** Lets a file that is too large be refused unread. */
  sizeOf?(file: string): number;
}

export type EntryKind = 'file' | 'executable' | 'symlink';

/** A file in an archive. As in git, a symbolic link's content is its target, which is never followed. */
export interface Entry {
  path: string;
  kind: EntryKind;
  content: Content;
}

/** A file's bytes, whether they lie in memory, on disk or in a zip. */
export interface Content {
  size: number;
  read(): Buffer;
  /** See `PackageTree.peek`. */
  peek?(): Buffer | undefined;
  packed?: Packed;
}

/** A zip's file as stored, by which two files can be found equal without inflating either. */
export interface Packed {
  bytes: Buffer;
  method: number;
  crc: number;
}

export function kindOfMode(mode: number): EntryKind {
  return mode & 0o100 ? 'executable' : 'file';
}

export function withoutTopFolder(path: string): string {
  return path.slice(path.indexOf('/') + 1);
}

/** Text from an archive, made fit for an error message: short, quoted, and without control characters. */
export function quotedName(text: string): string {
  return `"${text.slice(0, 120).replace(/\p{C}/gu, '?')}${text.length > 120 ? '…' : ''}"`;
}

export function corruptArchive({ filename }: ArchiveFile, cause: string): InputError {
  const detail = cause.slice(0, 300).replace(/\p{C}/gu, '?');
  return new InputError(`${filename} is truncated or corrupt (${detail}). Download it again.`);
}

export function refusedArchive({ filename }: ArchiveFile, reason: string): InputError {
  return new InputError(`${filename} is refused: ${reason}.`);
}
