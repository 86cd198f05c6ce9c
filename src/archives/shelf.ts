import { randomUUID } from 'node:crypto';
import { close, openSync, readSync, unlinkSync, writevSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, OutageError } from '../support/errors.js';
import type { Content } from './entry.js';

/**
 * Only the largest providers go past these.
 * A zip gets more, since to inflate a file again costs more than to read it back.
 */
export const MEMORY_BUDGETS = { tar: 64 * 2 ** 20, zip: 160 * 2 ** 20 };

/** Small files go to disk together. */
const WRITE_SIZE = 256 * 1024;

export interface Shelved extends Content {
  drop(): void;
}

const spillFiles = new FinalizationRegistry<number>((descriptor) => close(descriptor, () => {}));

/** Where one comparison keeps file contents: in memory up to a budget, then in a nameless temporary file. */
export class Shelf {
  private descriptor: number | undefined;
  private spilled = 0;
  private written = 0;
  private readonly unwritten: Buffer[] = [];

  constructor(private room: number) {}

  /** Claims memory for `size` bytes, if there is any left. */
  reserve(size: number): boolean {
    if (size > this.room) return false;
    this.room -= size;
    return true;
  }

  /** Copies `pieces`, which are views that would each keep a whole chunk of the inflated stream alive. */
  put(pieces: readonly Buffer[], size: number): Shelved {
    return this.reserve(size) ? this.hold(Buffer.concat(pieces, size)) : this.spill(pieces, size);
  }

  private hold(bytes: Buffer | undefined): Shelved {
    return {
      size: bytes?.length ?? 0,
      read: () => bytes,
      drop: () => {
        this.room += bytes?.length ?? 0;
        bytes = undefined;
      },
    };
  }

  private spill(pieces: readonly Buffer[], size: number): Shelved {
    const position = this.spilled;
    this.unwritten.push(...pieces);
    this.spilled += size;
    if (this.descriptor === undefined || this.spilled - this.written >= WRITE_SIZE) this.flush();
    return this.spilledAt(position, size);
  }

  private flush(): void {
    const pieces = this.unwritten.splice(0);
    this.onDisk((descriptor) => {
      if (writevSync(descriptor, pieces) !== this.spilled - this.written) throw new Error('it is full');
    });
    this.written = this.spilled;
  }

  private spilledAt(position: number, size: number): Shelved {
    const read = () => {
      if (position + size > this.written) this.flush();
      const bytes = Buffer.allocUnsafe(size);
      this.onDisk((descriptor) => {
        if (readSync(descriptor, bytes, 0, size, position) !== size) throw new Error('it ended early');
      });
      return bytes;
    };
    return { size, read, drop() {} };
  }

  private onDisk(action: (descriptor: number) => void): void {
    try {
      if (this.descriptor === undefined) {
        const path = join(tmpdir(), `provider-watch-${randomUUID()}`);
        this.descriptor = openSync(path, 'wx+', 0o600);
        spillFiles.register(this, this.descriptor);
        // Without a name, it goes when the process does, however that ends.
        unlinkSync(path);
      }
      action(this.descriptor);
    } catch (cause) {
      const remedy = 'Free some space there, or set TMPDIR to another folder.';
      throw new OutageError(`Could not use a temporary file in ${tmpdir()}: ${messageOf(cause)}. ${remedy}`, { cause });
    }
  }
}
