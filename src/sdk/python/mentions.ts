// The nested types and enums that a text refers to, found without parsing it. The generator writes every such
// reference in single quotes; hand-written code may write one anywhere.
import { capturesOf } from '../captures.js';
import { readReference } from './annotations.js';

/** `PodSpecArgs` in `Input['_core.v1.PodSpecArgs']`. */
const QUOTED_NAME = /(?:\[|[:,>] )'(?:\w+\.)*(\w+)'/g;
const WORD = /(\w+)/g;
/** `_core.v1.PodSpecArgs`. Another module is imported under a name that starts with an underscore. */
const QUOTED_ELSEWHERE = /'(_\w+(?:\.\w+)+)'/g;
const ELSEWHERE = /\b(_\w+(?:\.\w+)+)/g;

export function namesMentioned(text: string, isGenerated: boolean): string[] {
  return capturesOf(isGenerated ? QUOTED_NAME : WORD, text);
}

export function modulesMentioned(text: string, isGenerated: boolean, ownModule: string): string[] {
  // Most files refer to no other module, and `includes` finds that out ten times faster than a pattern.
  if (isGenerated && !text.includes("'_")) return [ownModule];
  const types = capturesOf(isGenerated ? QUOTED_ELSEWHERE : ELSEWHERE, text).map((name) => readReference(name, ''));
  return [ownModule, ...types.flatMap((type) => (type.kind === 'named' ? (type.module ?? []) : []))];
}
