// Cuts types/input.d.ts and types/output.d.ts into their top-level namespaces, of which a minor release changes few.
// Not locating the types of the others takes 7 to 10% off a minor release of the largest providers.
import { shortcut } from '../../shortcuts/switch.js';

export interface NamespaceSpan {
  /** Empty for what stands before the first namespace. */
  name: string;
  start: number;
  end: number;
}

/** `export declare namespace s3 {`, at the start of a line. */
const OPENING = /\nexport (?:declare )?namespace (\w+) \{/g;

/** The spans cover the whole text. No answer for a file that opens a namespace twice. */
export const namespacesByLayout = shortcut((text: string): NamespaceSpan[] | undefined => {
  // Only after a closing brace or a statement, so that a comment is never cut in two.
  const openings = [...text.matchAll(OPENING)].filter(({ index }) => /[};]\r?$/.test(text.slice(index - 2, index)));
  const starts = [{ name: '', start: 0 }, ...openings.map(({ 1: name = '', index }) => ({ name, start: index }))];
  if (new Set(starts.map(({ name }) => name.toLowerCase())).size < starts.length) return undefined;
  return starts.map(({ name, start }, position) => ({ name, start, end: starts[position + 1]?.start ?? text.length }));
});
