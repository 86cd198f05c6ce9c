export type LineFinder = (offset: number) => number;

/** Lines count from 1. Few files ever need a line, so the text is not searched until one does. */
export function lineFinder(text: string): LineFinder {
  let breaks: number[] | undefined;
  return (offset) => {
    breaks ??= breaksIn(text);
    let [low, high] = [0, breaks.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((breaks[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

function breaksIn(text: string): number[] {
  const breaks: number[] = [];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) breaks.push(at);
  return breaks;
}

/**
 * A large file of which little will be parsed. `raw` has one character for each byte, which is enough to find and
 * compare declarations, costs a tenth of decoding them, and takes half the memory.
 */
export function undecoded(bytes: Buffer = Buffer.alloc(0)) {
  const raw = bytes.toString('latin1');
  const lineInFile = lineFinder(raw);
  const excerpt = (start: number, end: number): { text: string; lineAt: LineFinder } => {
    const text = bytes.toString('utf8', start, end);
    const lineInText = lineFinder(text);
    return { text, lineAt: (offset) => lineInFile(start) + lineInText(offset) - 1 };
  };
  return { raw, excerpt };
}
