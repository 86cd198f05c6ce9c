import { formatCount } from '../support/words.js';
import { type ArchiveFile, quotedName, refusedArchive } from './entry.js';

const MIB = 2 ** 20;

// The largest provider measured is a wheel of 104 MiB that unpacks to 694 MiB. The most entries seen are 59,256.
const MAX_COMPRESSED = 256 * MIB;
const MAX_UNPACKED = 2048 * MIB;
const MAX_FILE = 256 * MIB;
const MAX_EXPANSION = 100;
const MAX_ENTRIES = 250_000;
const MAX_PATH_BYTES = 1024;
/** A small, repetitive package can expand far more than a large one, and harms nobody. */
const HARMLESS_UNPACKED = 32 * MIB;

const inMib = (bytes: number) => `${formatCount(Math.ceil(bytes / MIB))} MiB`;

export function checkCompressedSize(file: ArchiveFile, size: number): void {
  if (size > MAX_COMPRESSED) {
    throw refusedArchive(file, `it is ${inMib(size)}, over the limit of ${inMib(MAX_COMPRESSED)} for an archive`);
  }
}

/** Holds one archive to the limits while it is read. Every check throws an InputError that names the limit. */
export class Limits {
  private entries = 0;
  private declaredBytes = 0;

  constructor(
    private readonly file: ArchiveFile,
    private readonly compressedBytes: number,
  ) {}

  /** Checks an entry by its header, before its content is read. Returns its path without `./` and `//`. */
  admit(name: string, size: number): string {
    this.checkEntryCount(++this.entries);
    if (Buffer.byteLength(name) > MAX_PATH_BYTES) {
      throw refusedArchive(
        this.file,
        `the path ${quotedName(name)} is over the limit of ${formatCount(MAX_PATH_BYTES)} bytes for a path`,
      );
    }
    if (size > MAX_FILE) {
      throw refusedArchive(
        this.file,
        `${quotedName(name)} is ${inMib(size)}, over the limit of ${inMib(MAX_FILE)} for one file`,
      );
    }
    this.addUnpacked(size);
    // `/etc/a`, `C:\a`, `a/../../b`
    if (/^[/\\]|^[a-z]:[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)/i.test(name)) {
      throw refusedArchive(this.file, `the path ${quotedName(name)} leads outside the package`);
    }
    return normalizePath(name);
  }

  addUnpacked(size: number): void {
    this.declaredBytes += size;
    this.checkUnpacked(this.declaredBytes);
  }

  checkEntryCount(count: number): void {
    if (count > MAX_ENTRIES)
      throw refusedArchive(this.file, `it has more than the limit of ${formatCount(MAX_ENTRIES)} entries`);
  }

  checkUnpacked(bytes: number): void {
    if (bytes > MAX_UNPACKED)
      throw refusedArchive(this.file, `it unpacks to more than the limit of ${MAX_UNPACKED / MIB / 1024} GiB`);
    if (bytes > HARMLESS_UNPACKED && bytes > this.compressedBytes * MAX_EXPANSION) {
      throw refusedArchive(this.file, `it expands to more than the limit of ${MAX_EXPANSION} times its size`);
    }
  }
}

/** `./a//b/` → `a/b`. */
export function normalizePath(name: string): string {
  if (!/(?:^|\/)\.?(?:\/|$)/.test(name)) return name;
  return name
    .split('/')
    .filter((segment) => segment !== '' && segment !== '.')
    .join('/');
}
