// Where the compiled JavaScript states a behaviour. It is parsed without most of its lines, so they are found anew.

import { lineFinder } from '../../support/text.js';
import type { Fact } from '../model.js';

/** The line that states the fact about the named class or nested type, or else the nearest that would. */
export function lineOfFact(code: string, owner: string, fact: Fact): number {
  const name = owner.replace(/\W/g, '.');
  const start = Math.max(0, code.search(new RegExp(`\\bclass ${name} |\\bfunction ${name}ProvideDefaults\\(`, 'i')));
  const rest = code.slice(start);
  const found = patternsOf(fact).map((pattern) => rest.search(pattern));
  return lineFinder(code)(start + (found.find((offset) => offset >= 0) ?? 0));
}

/** The most telling first. */
function patternsOf({ rule, side, property = '' }: Fact): RegExp[] {
  const registration = /\bsuper\(/;
  if (rule === 'token-changed') return [/\b__pulumiType = /, registration];
  if (rule === 'replace-on-changes-changed') return [/\breplaceOnChanges\b/, registration];
  if (side === 'output') return [/\badditionalSecretOutputs\b/, registration];
  const name = property.replace(/\W/g, '.');
  // A resource assigns each input twice: from the state of a lookup, and from its arguments.
  return [new RegExp(`\\["${name}"\\] = (?!\\(?state\\b)|__config\\.\\w+\\("${name}"\\)|\\b${name}: \\(?val\\b`)];
}
