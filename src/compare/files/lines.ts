export const NEWLINE = 0x0a;

/** A text's lines as offsets into its bytes, so that no encoding is assumed. A line includes its newline. */
export class Lines {
  readonly count: number;
  private readonly starts: Uint32Array;

  constructor(readonly bytes: Buffer) {
    let starts = new Uint32Array(16 + (bytes.length >> 5));
    let count = 0;
    for (let offset = 0; offset < bytes.length; ) {
      offset = bytes.indexOf(NEWLINE, offset) + 1 || bytes.length;
      if (++count === starts.length) {
        const grown = new Uint32Array(count * 2);
        grown.set(starts);
        starts = grown;
      }
      starts[count] = offset;
    }
    this.count = count;
    this.starts = starts;
  }

  /** Where line `index` starts; for `count`, where the text ends. */
  start(index: number): number {
    return this.starts[index] ?? 0;
  }

  line(index: number): Buffer {
    return this.bytes.subarray(this.start(index), this.start(index + 1));
  }
}

export function countLines(bytes: Buffer): number {
  let count = 0;
  for (let offset = 0; offset < bytes.length; count++) offset = bytes.indexOf(NEWLINE, offset) + 1 || bytes.length;
  return count;
}

/** Git's test, so that a patch and `git diff` agree. */
export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).includes(0);
}
