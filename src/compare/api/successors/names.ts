// The ways in which two names can be one name, respelled.
import { distance } from 'fastest-levenshtein';
import { lettersOf } from '../../../sdk/doc-comments/references.js';

/** `getIPRange2` has the words `get`, `ip`, `range` and `2`. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** The same for `policyRule`, `policyRules` and `policiesRule`. It is no word, and only for comparing. */
export function stemsOf(name: string): string {
  return wordsOf(name).map(stemOf).join('');
}

/** The same for a singular and its plural: `status(es)`, `analys(is|es)`, `polic(y|ies)`, `ind(ex|ices)`. */
function stemOf(word: string): string {
  return word
    .replace(/(?:sis|[es]{1,5}|(?<=child)ren)$/, '')
    .replace(/y$/, 'i')
    .replace(/[ei]x$/, 'ic');
}

/** `recieveTimeout` and `receiveTimeout`, or `urn` and `appUrn`; but not `ipv4Range` and `ipv6Range`. */
export function isRespelling(a: string, b: string): boolean {
  if (a.replace(/\D/g, '') !== b.replace(/\D/g, '')) return false;
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const longWords = new Set(wordsOf(long).map(stemOf));
  if (wordsOf(short).every((word) => longWords.has(stemOf(word)))) return true;
  return distance(lettersOf(short), lettersOf(long)) <= long.length / 3;
}
