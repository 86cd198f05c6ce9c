// Deprecations that only a doc comment states.
import type { Declaration, Member } from '../model.js';
import { deprecationStatedIn } from './statements.js';

/** What a doc comment says of its own resource or function being deprecated, if anything. */
export function deprecationInDocs({ kind, module, name, docs, offset }: Declaration): string | null {
  if ((kind !== 'resource' && kind !== 'function') || !docs.mayDeprecate()) return null;
  return deprecationStatedIn(docs.ofDeclaration(offset), { kind, module, name });
}

/** Likewise for a property. */
export function propertyDeprecationInDocs({ module, docs }: Declaration, name: string, member: Member): string | null {
  return deprecationStatedIn(docs.ofMember(member), { kind: 'property', module, name });
}

/** The advice of a formal deprecation, or else of one in the doc comment. */
export function adviceOn(declaration: Declaration): string | null {
  return declaration.deprecation || (deprecationInDocs(declaration) ?? declaration.deprecation);
}
