// Where one comparison keeps file contents: in memory up to a budget, then in a nameless temporary file.
import { randomUUID } from 'node:crypto';
import { close, openSync, readSync, unlinkSync, writevSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, OutageError } from '../support/errors.js';

/** Plain data, which another thread can be given without any content being copied. */
export interface Shelf {
  memory: SharedArrayBuffer;
  /** How much of `memory` is claimed. One number, since threads share only arrays. */
  used: Int32Array;
  descriptor?: number;
}

/** Positions past the end of the shelf's memory are in its file. */
export interface Shelved {
  shelf: Shelf;
  position: number;
  size: number;
}

/** Small files go to disk together. */
const WRITE_SIZE = 256 * 1024;

const SLAB_SIZE = 512 * 1024;

const spillFiles = new FinalizationRegistry<number>((descriptor) => close(descriptor, () => {}));

/** The memory costs nothing until it is written to. */
export function createShelf(budget: number): Shelf {
  return { memory: new SharedArrayBuffer(budget), used: new Int32Array(new SharedArrayBuffer(4)) };
}

/** Copies the pieces into memory and gives their position, if there is room. Any thread may. */
export function hold({ memory, used }: Shelf, pieces: readonly Buffer[], size: number): number | undefined {
  let position: number;
  do {
    position = Atomics.load(used, 0);
    if (position + size > memory.byteLength) return undefined;
  } while (Atomics.compareExchange(used, 0, position, position + size) !== position);
  let at = position;
  for (const piece of pieces) {
    // `copy` moves shared memory a byte at a time.
    if (piece.length > 0) Buffer.from(memory, at, piece.length).fill(piece);
    at += piece.length;
  }
  return position;
}

export function take({ shelf, position, size }: Shelved): Buffer {
  const inFile = position - shelf.memory.byteLength;
  if (inFile + size <= 0) return Buffer.from(shelf.memory, position, size);
  const bytes = allocate(size);
  onDisk(shelf, (descriptor) => {
    if (readSync(descriptor, bytes, 0, size, inFile) !== size) throw new Error('it ended early');
  });
  return bytes;
}

let slab = Buffer.alloc(0);

/** Small files are read into slices of one buffer, since an allocation costs more than the reading. */
function allocate(size: number): Buffer {
  if (size > slab.length) slab = Buffer.allocUnsafe(Math.max(size, SLAB_SIZE));
  const bytes = slab.subarray(0, size);
  slab = size < slab.length ? slab.subarray(size) : Buffer.alloc(0);
  return bytes;
}

/** Fills a shelf's memory and then its file. What was put can be taken after a `flush`. */
export class Shelver {
  private spilled = 0;
  private written = 0;
  private readonly unwritten: Buffer[] = [];

  constructor(private readonly shelf: Shelf) {}

  put(pieces: readonly Buffer[], size: number): Shelved {
    const { shelf } = this;
    return { shelf, position: hold(shelf, pieces, size) ?? this.spill(pieces, size), size };
  }

  flush(): void {
    if (this.written === this.spilled) return;
    const pieces = this.unwritten.splice(0);
    onDisk(this.shelf, (descriptor) => {
      if (writevSync(descriptor, pieces) !== this.spilled - this.written) throw new Error('it is full');
    });
    this.written = this.spilled;
  }

  private spill(pieces: readonly Buffer[], size: number): number {
    const position = this.shelf.memory.byteLength + this.spilled;
    this.unwritten.push(...pieces);
    this.spilled += size;
    if (this.spilled - this.written >= WRITE_SIZE) this.flush();
    return position;
  }
}

function onDisk(shelf: Shelf, action: (descriptor: number) => void): void {
  try {
    if (shelf.descriptor === undefined) {
      const path = join(tmpdir(), `provider-watch-${randomUUID()}`);
      shelf.descriptor = openSync(path, 'wx+', 0o600);
      spillFiles.register(shelf, shelf.descriptor);
      // Without a name, it goes when the process does, however that ends.
      unlinkSync(path);
    }
    action(shelf.descriptor);
  } catch (cause) {
    const remedy = 'Free some space there, or set TMPDIR to another folder.';
    throw new OutageError(`Could not use a temporary file in ${tmpdir()}: ${messageOf(cause)}. ${remedy}`, { cause });
  }
}
