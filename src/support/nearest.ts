import { distance } from 'fastest-levenshtein';

/** The candidates that `typed` could be a misspelling of, closest first. */
export function nearest(typed: string, candidates: Iterable<string>, limit = 3): string[] {
  const tolerance = Math.min(3, Math.max(2, Math.floor(typed.length / 3)));
  return [...candidates]
    .map((candidate) => ({ candidate, edits: distance(typed.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ edits }) => edits <= tolerance)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, limit)
    .map(({ candidate }) => candidate);
}
