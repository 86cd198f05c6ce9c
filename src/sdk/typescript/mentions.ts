// The nested types and enums that a text refers to, found without parsing it.

import { moduleName } from '../../syntax/typescript/syntax.js';
import { capturesOf } from '../captures.js';

/** `inputs.` or `types.enum.`. It starts at the middle of the word, which is found several times faster. */
const NAMESPACE = String.raw`(?:put|num)s?\.(?<=\b(?:input|output|enum)s?\.)`;
/** `PodSpec` in `inputs.core.v1.PodSpec`. */
const NAME = new RegExp(String.raw`${NAMESPACE}(?:\w+\.)*(\w+)`, 'g');
/** `core.v1.` in the same. */
const MODULE = new RegExp(String.raw`${NAMESPACE}((?:\w+\.)*)`, 'g');

export function namesMentioned(text: string): string[] {
  return capturesOf(NAME, text);
}

export function modulesMentioned(text: string): string[] {
  return capturesOf(MODULE, text).map((qualifier) => moduleName(qualifier.slice(0, -1).split('.')));
}
