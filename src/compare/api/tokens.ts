// Why a resource's type token changed, so that the tokens which changed for one reason are one finding.
import type { Pattern } from './change.js';

/** `acme:s3/bucket:Bucket`, which splits into its names and the marks between them. */
const MARK = /([:/])/;

/**
 * The two tokens with `*` for the resource's name and for each part of the module that they share:
 * `acme:index:Box` → `acme:storage:Box` gives `acme:index:*` → `acme:storage:*`.
 */
export function tokenPattern(before: string, after: string): Pattern {
  return { before: patternOf(before, after), after: patternOf(after, before), tolerated: 1 };
}

function patternOf(token: string, other: string): string {
  const [provider = '', ...parts] = token.split(MARK);
  const otherParts = other.split(MARK).slice(1);
  // The last part of a module is often the resource's name again, with a small first letter.
  const keptName = parts.at(-1) === otherParts.at(-1) ? parts.at(-1)?.toLowerCase() : undefined;
  const isIncidental = (part: string) => otherParts.includes(part) || part.toLowerCase() === keptName;
  return provider + parts.map((part) => (MARK.test(part) || !isIncidental(part) ? part : '*')).join('');
}
