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

/** A file of the SDK's API. */
export interface SourceFile {
  path: string;
  /** Null for a file that holds the nested types of every module. */
  module: string | null;
  /** A side means that side's nested types. */
  holds: Side | 'enums' | 'owners';
}

/** A nested type that has been located but not parsed. A release can have 200,000. */
export interface NestedTypeSpan {
  file: string;
  module: string;
  name: string;
  /** A function's input may be declared twice: plain, and with `Args` appended and its properties in `Input`. */
  wrapped: boolean;
  /** Where `text` starts in the file. */
  start: number;
  text: string;
  /** What gives it its defaults, where that is not in `text`. Equal text and code mean an equal type. */
  code: string;
  read(this: NestedTypeSpan): Declaration;
}

/** One release, as one language lays it out. Whatever parses throws `UnreadableSource` when it cannot. */
export interface Reader {
  /** Whether Pulumi's generator wrote the package. */
  generated: boolean;
  /** Whether a block that a function both takes and returns requires, as an input, all that the result promises. */
  requiresComputed: boolean;
  files: SourceFile[];
  /** For code that has no place in `files`: the file that declares its API, whether or not that exists. */
  declaredIn(path: string): string | null;
  /** The paths that the modules named by an index may have. Empty for any other file. */
  indexedBy(path: string): string[];
  /** With `namesOnly`, the owners may come without their members and constants. */
  declarations(file: SourceFile, namesOnly?: boolean): Declaration[];
  nestedTypes(file: SourceFile, side: Side): NestedTypeSpan[];
  /** What a hand-written name stands for. */
  alias?(name: string): Type | undefined;
  /** Matches at least every reference to a nested type or an enum, capturing its unqualified name. */
  references: RegExp;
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
