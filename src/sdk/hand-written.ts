// What an SDK's maintainers declare by hand beside Pulumi's model: helpers, their types, and additions to resources.
import { foreignType, type Member } from './types.js';

/** The facts of a declaration of kind `other`. */
export interface HandWritten {
  /** A `type` exists only for the compiler. */
  form: 'function' | 'class' | 'constant' | 'type';
  /** Whether a program can import it from its file. */
  isExported: boolean;
  /** The class that a `declare module` block adds these parts to. Another package's has no module. */
  mixinOf: { module: string | null; name: string } | null;
}

/** One signature or member. Its type is that of its value, or of what it returns. */
export interface Part extends Member {
  /** A `meaning` is what an alias stands for, or a constant's type. A `base` is what is extended. */
  kind: 'call' | 'property' | 'meaning' | 'base' | 'opaque';
  /** Empty unless it is a named member. Overloads share a name. */
  name: string;
  /** What else a program relies on, such as `static` or the type parameters. */
  modifiers: string;
  parameters: Parameter[];
}

export interface Parameter extends Member {
  name: string;
  isPositional: boolean;
  /** The source of its default, where the signature shows one. */
  fallback: string | null;
}

/** The name of the part that creates an instance, in either language. */
export const CONSTRUCTOR = 'constructor';

export function createPart(kind: Part['kind'], member: Member, facts: Partial<Part> = {}): Part {
  return { ...member, kind, name: '', modifiers: '', parameters: [], ...facts };
}

/** A part that is known only by its text. */
export function textPart(kind: 'base' | 'opaque', text: string, offset: number): Part {
  return createPart(kind, { type: foreignType(text), spelling: [], optional: false, deprecation: null, offset });
}
