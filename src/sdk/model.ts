// What a Pulumi SDK offers, in Pulumi's own names. Both languages are read into this, and only this is judged.
import type { OwnerKind } from '../report/report.js';
import type { Side } from '../report/severity.js';
import type { LineFinder } from '../support/text.js';
import { type DocComments, NO_DOC_COMMENTS } from './doc-comments/comments.js';
import type { HandWritten, Part } from './hand-written.js';
import type { Member } from './types.js';

export type { Member };

export const SIDES: readonly Side[] = ['input', 'output'];

/** The name of the module of a provider's stack settings, and of the declaration that has them as its inputs. */
export const CONFIG = 'config';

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
  /** Null where the facts are stated in the file of the declaration. */
  lines: BehaviourLines | null;
}

/** Where a file of code states a behaviour. */
export interface BehaviourLines {
  file: string;
  /** Stands for whatever is no longer stated: where a resource registers itself, or else where its code starts. */
  fallback: number;
  token?: number;
  secretOutputs?: number;
  replaceOnChanges?: number;
  /** Where each input gets its default and becomes a secret. */
  inputs: Map<string, number>;
}

/** A resource, function, nested type or enum, or the provider's settings. A report calls it a site's `owner`. */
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
  /** Finds its doc comment, and those of its members, by their offsets. */
  docs: DocComments;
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
  /** A function's parameters, in the order that positional calls rely on. */
  positional: string[];
  /** An enum's constants, under the language's names for them. */
  constants: ReadonlyMap<string, EnumConstant>;
  /** The unqualified name of what a resource's class extends, and whether it has a constructor of its own. */
  inheritance: { base: string; hasConstructor: boolean } | null;
  /** What it declares that Pulumi's model has no place for. */
  parts: Part[];
  handWritten: HandWritten | null;
  /** Null where there is no code to read it from. */
  behaviour(): Behaviour | null;
  /** A shortcut's: where it is equal in two releases, so is the behaviour. Undefined proves nothing. */
  behaviourFingerprint(): string | undefined;
}

// Shared, as a major release makes tens of thousands of declarations.
const NO_CONSTANTS: Declaration['constants'] = new Map();
const noBehaviour = () => null;
const noFingerprint = () => undefined;

export function createDeclaration(
  facts: Pick<Declaration, 'kind' | 'module' | 'name' | 'file' | 'offset' | 'lineAt'> & Partial<Declaration>,
): Declaration {
  return {
    deprecation: null,
    docs: NO_DOC_COMMENTS,
    input: null,
    output: null,
    hasState: false,
    methods: [],
    identifier: null,
    argsClass: null,
    companion: null,
    positional: [],
    constants: NO_CONSTANTS,
    inheritance: null,
    parts: [],
    handWritten: null,
    behaviour: noBehaviour,
    behaviourFingerprint: noFingerprint,
    ...facts,
  };
}

/** `.d.ts`, `.ts` or `.py`. */
const EXTENSION = /\.[^/]*$/;

/** What makes two releases' declarations the same one. Hand-written files may repeat a name within a module. */
export function declarationKey({
  kind,
  module,
  name,
  file,
}: Pick<Declaration, 'kind' | 'module' | 'name' | 'file'>): string {
  return `${kind} ${kind === 'other' ? file.replace(EXTENSION, '') : module} ${name}`;
}

/** Who makes the resource: the provider's plugin, or code that creates other resources. Null where its base does not say. */
export function resourceKindOf({ inheritance }: Declaration): 'component' | 'custom resource' | null {
  if (inheritance?.base.endsWith('ComponentResource')) return 'component';
  return inheritance?.base.endsWith('CustomResource') ? 'custom resource' : null;
}

export function emptyBehaviour(): Behaviour {
  const secrets = { input: new Set<string>(), output: new Set<string>() };
  return { token: null, aliases: [], defaults: new Map(), secrets, replaceOnChanges: [], lines: null };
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
