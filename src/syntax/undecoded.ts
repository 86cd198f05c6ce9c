import { type LineFinder, lineFinder } from '../support/text.js';

/**
 * A large file of which little will be parsed. `raw` has one character for each byte, which is enough to find and
 * compare declarations, costs a tenth of decoding them, and takes half the memory.
 */
export function undecoded(file: Buffer = Buffer.alloc(0)) {
  const bytes = file.subarray(file[0] === 0xef && file[1] === 0xbb && file[2] === 0xbf ? 3 : 0);
  const raw = bytes.toString('latin1');
  const lineInFile = lineFinder(raw);
  const excerpt = (start: number, end: number): { text: string; lineAt: LineFinder } => {
    const text = decoded(raw.slice(start, end));
    const lineInText = lineFinder(text);
    return { text, lineAt: (offset) => lineInFile(start) + lineInText(offset) - 1 };
  };
  return { raw, lineAt: lineInFile, excerpt };
}

/** A piece of undecoded text, as the characters that it stands for. Like `copyString`, it gives a copy. */
export function decoded(raw: string): string {
  return Buffer.from(raw, 'latin1').toString();
}
