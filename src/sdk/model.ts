// What a Pulumi SDK offers, in Pulumi's own names. Both languages are read into this, and only this is judged.
import type { OwnerKind, Side } from '../report/report.js';
import type { Rule } from '../report/rules.js';
import type { LineFinder } from '../support/text.js';
import type { Type } from './types.js';

export const SIDES: readonly Side[] = ['input', 'output'];

/** The module, and the owner, of a provider's stack settings. */
export const CONFIG = 'config';

/** A property's declared type. */
export interface Annotation {
  type: Type;
  /**
   * What the language wraps around the type, outermost first: `Input<T | undefined>`, `InputType[X]`.
   * A generator can change this while the schema stays still.
   */
  spelling: readonly string[];
}

export interface Member extends Annotation {
  /** Null where the language does not show it. */
  optional: boolean | null;
  /** The advice, which may be empty; null when not deprecated. */
  deprecation: string | null;
  offset: number;
  /** What programs call it, where the language does not use Pulumi's name. */
  identifier?: string;
  /** Where all but the outermost level of `spelling` is written, if not at `offset`. */
  innerOffset?: number;
}

export type Members = Map<string, Member>;

export interface EnumConstant {
  value: string | number | boolean;
  offset: number;
}

/** Facts that only the code shows, not the signatures. */
export interface Behaviour {
  token: string | null;
  /** Former tokens. */
  aliases: string[];
  /** By input, as `formatDefault` writes them. */
  defaults: Map<string, string>;
  secrets: Record<Side, Set<string>>;
  /** Property paths, such as `triggers[*]`. */
  replaceOnChanges: string[];
}

/** One part of a behaviour, named by the rule that watches it. */
export interface Fact {
  rule: Rule;
  side?: Side;
  property?: string;
}

export interface Declaration {
  /** `other` is a hand-written export that is no part of Pulumi's model. */
  kind: OwnerKind | 'other';
  module: string;
  name: string;
  /** A path of the package tree. */
  file: string;
  /** Like those of its members, a position in the text that it was parsed from. */
  offset: number;
  lineAt: LineFinder;
  deprecation: string | null;
  /** Null where a side is absent or could not be read. A nested type is declared once for each side. */
  input: Members | null;
  output: Members | null;
  /** Whether a resource's `get` takes a state, which repeats its outputs as input types. */
  hasState: boolean;
  /** A resource's methods, named `Provider.terraformConfig`. */
  methods: Declaration[];
  /** What programs call a Python function. */
  identifier: string | null;
  /** The class that holds a Python resource's inputs. */
  argsClass: { name: string; offset: number } | null;
  /** The form that the generator offers beside it: a resource's `Bucket.get`, or a function's `getBucketOutput`. */
  companion: string | null;
  /** A Python function's inputs, in the order that positional calls rely on. */
  positional: string[];
  /** An enum's constants, under the language's names for them. */
  constants: ReadonlyMap<string, EnumConstant>;
  /** Declarations that the model has no place for. Where one changes or goes, the effect is unknown. */
  unread: string[];
  /** Null where there is no code to read it from. */
  behaviour(): Behaviour | null;
  /** Where this is equal in two releases, no behaviour changed, and it need not be read. Null proves nothing. */
  code(): string | null;
  /** Null where the behaviour is stated in the file of the declaration. */
  placeOf(fact: Fact): { file: string; line: number } | null;
}

// Shared, as a major release makes tens of thousands of owners.
const NO_CONSTANTS: Declaration['constants'] = new Map();
const unknown = () => null;

export function createDeclaration(
  facts: Pick<Declaration, 'kind' | 'module' | 'name' | 'file' | 'offset' | 'lineAt'> & Partial<Declaration>,
): Declaration {
  return {
    deprecation: null,
    input: null,
    output: null,
    hasState: false,
    methods: [],
    identifier: null,
    argsClass: null,
    companion: null,
    positional: [],
    constants: NO_CONSTANTS,
    unread: [],
    behaviour: unknown,
    code: unknown,
    placeOf: unknown,
    ...facts,
  };
}

/** What makes two releases' owners the same one. Hand-written files may repeat a name within a module. */
export function declarationKey({ kind, module, name, file }: Declaration): string {
  return `${kind} ${kind === 'other' ? file : module} ${name}`;
}

export function emptyBehaviour(): Behaviour {
  const secrets = { input: new Set<string>(), output: new Set<string>() };
  return { token: null, aliases: [], defaults: new Map(), secrets, replaceOnChanges: [] };
}

/** Where a default comes from: an environment variable, a literal, or code that neither describes. */
export type DefaultSource = { variable: string } | { value: unknown } | { code: string };

/** `$PGPORT or 5432`, the same in both languages. */
export function formatDefault(sources: DefaultSource[]): string {
  const format = (source: DefaultSource) => {
    if ('variable' in source) return `$${source.variable}`;
    return 'value' in source ? JSON.stringify(source.value) : source.code;
  };
  return sources.map(format).join(' or ');
}
