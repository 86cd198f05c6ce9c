export type LineFinder = (offset: number) => number;

/** Lines count from 1. Few files ever need a line, so the text is searched no further than it must be. */
export function lineFinder(text: string): LineFinder {
  const starts = [0];
  let searched = 0;
  return (offset) => {
    while (searched <= offset) {
      searched = text.indexOf('\n', searched) + 1 || Number.POSITIVE_INFINITY;
      starts.push(searched);
    }
    let [low, high] = [0, starts.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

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

/** A piece of undecoded text, as the characters that it stands for. Like `detached`, it gives a copy. */
export function decoded(raw: string): string {
  return Buffer.from(raw, 'latin1').toString();
}

/** A copy to keep for long: V8 holds a whole file in memory for as long as any slice of it lives. */
export function detached(slice: string): string {
  return Buffer.from(slice).toString();
}
