// Nearly every entry of an npm tarball is a regular file under a plain header. Those are read here, several times as fast
// as through a stream for each. From the first header that is anything else, the full parser takes over.

const BLOCK = 512;
const NAME = { start: 0, end: 100 };
const MODE = { start: 100, end: 108 };
const SIZE = { start: 124, end: 136 };
const CHECKSUM = { start: 148, end: 156 };
const PREFIX = { start: 345, end: 500 };
const TYPE_AT = 156;
const MAGIC_AT = 257;
const MAGIC = Buffer.from('ustar\0');
const [SPACE, ZERO] = [0x20, 0x30];
const NOTHING: Buffer = Buffer.alloc(0);

type Field = typeof NAME;

export interface PlainHeader {
  type: 'file';
  name: string;
  mode: number;
  size: number;
}

/** Is told of a file by its header, and gives what takes its content: views of the chunks that were written. */
type Opener = (header: PlainHeader) => (pieces: Buffer[]) => void;

export class PlainFiles {
  /** Less than a block. */
  private leftOver = NOTHING;
  private file: { missing: number; pieces: Buffer[]; close: ReturnType<Opener> } | undefined;

  constructor(private readonly open: Opener) {}

  /** Whether the stream may end here. */
  get isBetweenFiles(): boolean {
    return this.file === undefined && this.leftOver.length === 0;
  }

  /** Gives back the stream from the first header that is not plain, and must then be written no more. */
  write(next: Buffer): Buffer | undefined {
    const chunk = this.leftOver.length > 0 ? Buffer.concat([this.leftOver, next]) : next;
    const end = chunk.length - (chunk.length % BLOCK);
    this.leftOver = chunk.subarray(end);
    for (let at = 0; at < end; ) {
      if (!this.file) {
        const header = plainHeaderAt(chunk, at);
        if (!header) return chunk.subarray(at);
        this.file = { missing: header.size, pieces: [], close: this.open(header) };
        at += BLOCK;
      }
      const { file } = this;
      const length = Math.min(file.missing, end - at);
      file.pieces.push(chunk.subarray(at, at + length));
      file.missing -= length;
      at += Math.ceil(length / BLOCK) * BLOCK;
      if (file.missing > 0) break;
      this.file = undefined;
      file.close(file.pieces);
    }
    return undefined;
  }
}

function plainHeaderAt(chunk: Buffer, at: number): PlainHeader | undefined {
  if (chunk[at + TYPE_AT] !== ZERO || MAGIC.some((byte, index) => byte !== chunk[at + MAGIC_AT + index])) {
    return undefined;
  }
  const [mode, size] = [octal(chunk, at, MODE), octal(chunk, at, SIZE)];
  if (mode === undefined || size === undefined || octal(chunk, at, CHECKSUM) !== checksum(chunk, at)) return undefined;
  const name = chunk[at + PREFIX.start] ? `${text(chunk, at, PREFIX)}/${text(chunk, at, NAME)}` : text(chunk, at, NAME);
  // Old tars mark a folder by this alone.
  return name.endsWith('/') ? undefined : { type: 'file', name, mode, size };
}

function text(chunk: Buffer, at: number, { start, end }: Field): string {
  let stop = at + start;
  while (stop < at + end && chunk[stop] !== 0) stop++;
  return chunk.toString('utf8', at + start, stop);
}

/** Digits, ended by a space or a zero byte. */
function octal(chunk: Buffer, at: number, { start, end }: Field): number | undefined {
  let value = 0;
  for (let index = start; index < end; index++) {
    const byte = chunk[at + index] ?? 0;
    if (byte < ZERO || byte > ZERO + 7) return index > start && (byte === SPACE || byte === 0) ? value : undefined;
    value = value * 8 + byte - ZERO;
  }
  return undefined;
}

/** The sum of a header's bytes, with spaces in place of the checksum itself. */
function checksum(chunk: Buffer, at: number): number {
  let sum = SPACE * (CHECKSUM.end - CHECKSUM.start);
  for (let index = at; index < at + CHECKSUM.start; index++) sum += chunk[index] ?? 0;
  for (let index = at + CHECKSUM.end; index < at + BLOCK; index++) sum += chunk[index] ?? 0;
  return sum;
}
