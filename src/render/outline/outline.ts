import { largestFitting } from '../largest-fitting.js';
import type { Tone } from '../tone.js';
import { andMore } from '../wording.js';

/** The whole wording of a message. A medium only lays it out, and escapes every string in it. */
export interface Outline {
  tone: Tone;
  /** Stands alone as a phone notification or a subject. */
  headline: string;
  context: string;
  parts: Part[];
  /** What a medium with threads adds below the message. */
  further: Part[];
  pointers: Pointer[];
  footer: string[];
}

export interface Part {
  /** Our own words, never a package's. */
  heading: string | null;
  tone: Tone;
  items: Item[];
}

export interface Item {
  /** Null for a sentence; an entry of a list has a bullet in this tone. */
  bullet: Tone | null;
  /** The start of the line, which a medium may stress. */
  lead?: string;
  text: string;
  details?: string[];
  pointer?: Pointer;
}

/** Where to read more. The label is our own words. */
export type Pointer = { label: string; url: string } | { label: string; command: string };

export function sentence(text: string): Item {
  return { bullet: null, text };
}

export function lineOf({ lead, text }: Item): string {
  return lead ? `${lead} ${text}` : text;
}

const MAX_URL_LENGTH = 500;

/** Nothing for an address that is not plain http(s). Whatever could end a link early is percent-encoded. */
export function link(label: string, address: string | null): Pointer | undefined {
  if (address === null || !URL.canParse(address)) return undefined;
  const { protocol, username, password, href } = new URL(address);
  const url = href.replace(/[|<>"`\s]/g, encodeURIComponent);
  const usable = /^https?:$/.test(protocol) && !username && !password && url.length <= MAX_URL_LENGTH;
  return usable ? { label, url } : undefined;
}

export function linkOrCommand(label: string, { url, command }: { url: string | null; command: string }): Pointer {
  return link(label, url) ?? { label, command };
}

/** In a message that is too long, only this many items keep their details. */
const DETAILED_ITEMS = 8;

/**
 * Shortens `parts` until they fit: first the details of later items go, then items from the end.
 * `kept` counts what it lacks under each heading, and `rest` holds exactly that.
 */
export function fitParts(parts: Part[], fits: (parts: Part[]) => boolean): { kept: Part[]; rest: Part[] } {
  if (fits(parts)) return { kept: parts, rest: [] };
  const total = parts.reduce((sum, { items }) => sum + items.length, 0);
  const count = largestFitting(total, (tried) => fits(splitParts(parts, tried).kept));
  return splitParts(parts, count);
}

function splitParts(parts: Part[], count: number): { kept: Part[]; rest: Part[] } {
  const [kept, rest]: [Part[], Part[]] = [[], []];
  let before = 0;
  for (const part of parts) {
    const items = part.items.map((item, index) => (before + index < DETAILED_ITEMS ? item : brief(item)));
    const cut = items.splice(Math.max(0, count - before));
    if (cut.length > 0) {
      items.push(sentence(items.length > 0 ? andMore(cut.length) : `${cut.length} not shown`));
      rest.push({ ...part, items: cut });
    }
    kept.push({ ...part, items });
    before += part.items.length;
  }
  return { kept, rest };
}

function brief({ details: _, pointer, ...item }: Item): Item {
  return pointer && 'url' in pointer ? { ...item, pointer } : item;
}
