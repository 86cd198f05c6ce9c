import { randomUUID } from 'node:crypto';
import { close, openSync, readSync, unlinkSync, writevSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, OutageError } from '../support/errors.js';
import type { Content } from './entry.js';

/** A comparison has no end that could close the file, since its hunks are built on demand. */
const spillFiles = new FinalizationRegistry<number>((descriptor) => close(descriptor, () => {}));

/** Where one comparison keeps file contents: in memory up to a budget of bytes, then in a nameless temporary file. */
export class ContentStore {
  #room: number;
  #descriptor: number | undefined;
  #spilled = 0;

  constructor(budget: number) {
    this.#room = budget;
  }

  /** Takes `size` bytes from the budget, if that many are left. */
  reserve(size: number): boolean {
    if (size > this.#room) return false;
    this.#room -= size;
    return true;
  }

  /** Keeps a copy of the pieces, which are `size` bytes in all. */
  append(pieces: readonly Buffer[], size: number): Content {
    return this.reserve(size) ? inMemory(Buffer.concat(pieces, size)) : this.#spill(pieces, size);
  }

  #spill(pieces: readonly Buffer[], size: number): Content {
    const position = this.#spilled;
    this.#onDisk((descriptor) => {
      if (writevSync(descriptor, pieces) !== size) throw new Error('it is full');
    });
    this.#spilled += size;
    return { size, read: this.#read.bind(this, position, size) };
  }

  #read(position: number, size: number): Buffer {
    const bytes = Buffer.allocUnsafe(size);
    this.#onDisk((descriptor) => {
      if (readSync(descriptor, bytes, 0, size, position) !== size) throw new Error('it ended early');
    });
    return bytes;
  }

  #onDisk(action: (descriptor: number) => void): void {
    try {
      if (this.#descriptor === undefined) {
        const path = join(tmpdir(), `provider-watch-${randomUUID()}`);
        this.#descriptor = openSync(path, 'wx+', 0o600);
        spillFiles.register(this, this.#descriptor);
        // Without a name, the file goes when the process does, however that ends.
        unlinkSync(path);
      }
      action(this.#descriptor);
    } catch (cause) {
      const remedy = 'Free some space there, or set TMPDIR to another folder.';
      throw new OutageError(`Could not use a temporary file in ${tmpdir()}: ${messageOf(cause)}. ${remedy}`, { cause });
    }
  }
}

function inMemory(bytes: Buffer): Content {
  return { size: bytes.length, read: () => bytes };
}
