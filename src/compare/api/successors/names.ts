// The ways in which two names can be one name, respelled.
import { distance } from 'fastest-levenshtein';
import { lettersOf } from '../../../sdk/doc-comments/references.js';

/** `getIPRange2` has the words `get`, `ip`, `range` and `2`. */
function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** What a word's singular and plural end in, where they differ: `polic(y|ies)`, `ind(ex|ices)`, `status(es)`. */
const ENDING = /(?:ices|ex|ix|ies|y|ves|fe?|(?:e?s)+|is|e|(?<=child)ren)$/;

/** The same for `policyRule`, `policyRules` and `policiesRule`. It is no word, and only for comparing. */
export function stemsOf(name: string): string {
  return wordsOf(name)
    .map((word) => word.replace(ENDING, ''))
    .join('');
}

/** `recieveTimeout` and `receiveTimeout`, or `enabled` and `isEnabled`; but not `ipv4Range` and `ipv6Range`. */
export function isRespelling(a: string, b: string): boolean {
  if (a.replace(/\D/g, '') !== b.replace(/\D/g, '')) return false;
  const [short = '', long = ''] = [lettersOf(a), lettersOf(b)].sort((x, y) => x.length - y.length);
  return distance(short, long) <= long.length / 3;
}
