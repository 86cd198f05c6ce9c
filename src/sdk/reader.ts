// What each language supplies, so that its SDKs can be read into the model.
import type { PackageTree } from '../archives/tree.js';
import type { Side } from '../report/severity.js';
import { undecoded } from '../syntax/undecoded.js';
import type { Declaration } from './model.js';
import type { Type } from './types.js';

/** A file of the SDK's API. */
export interface SourceFile {
  path: string;
  /** Null for a file that holds the nested types of every module. */
  module: string | null;
  /** `input` and `output` mean the nested types of that side; `declarations` are resources, functions and settings. */
  holds: Side | 'enums' | 'declarations';
  /** Where this stands for only a section of the file. */
  section?: Section;
}

/** In a file that holds the nested types of every module, those of one top-level module and the modules below it. */
export interface Section {
  module: string;
  /** Where `text` starts in the file. */
  start: number;
  text: string;
  /** What gives its types their defaults. */
  code: string;
}

/** A nested type that has been located but not parsed. A release can have 200,000. */
export interface NestedTypeSpan {
  path: string;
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

/** What is parsed in one piece. */
export type SdkSource = SourceFile | NestedTypeSpan;

/** One release, as one language lays it out. Whatever parses throws `UnreadableSource` when it cannot. */
export interface Reader {
  /** Whether Pulumi's generator wrote the package. */
  generated: boolean;
  /** Whether a block that a function both takes and returns is declared, as an input, to require all that it returns. */
  requiresComputed: boolean;
  /** Whether only some versions of the generator type a constant by its value, so that the type can change by itself. */
  constantTypesVary: boolean;
  /** Whether a call can name its arguments, and so need not rely on their order. */
  hasKeywordArguments: boolean;
  files: SourceFile[];
  /** For code that has no place in `files`: the file that declares its API, whether or not that exists. */
  declaredIn(path: string): string | null;
  /** The paths that the modules named by an index may have. Empty for any other file. */
  indexedBy(path: string): string[];
  /** Whether the file is the one that a program gets by importing its folder. */
  isIndex(path: string): boolean;
  /** What a program can import from the file. */
  exportedNames(path: string): Set<string>;
  /** Without parsing: false only for a file that adds nothing to another file's class. */
  mayHoldMixins(file: SourceFile): boolean;
  declarations(file: SourceFile): Declaration[];
  /** The whole of a file of nested types, in sections. Undefined where it cannot be cut. */
  sections?(file: SourceFile, side: Side): Section[] | undefined;
  nestedTypes(file: SourceFile, side: Side): NestedTypeSpan[];
  /** What a hand-written name stands for. */
  alias?(name: string): Type | undefined;
  /** Without parsing: the unqualified names of at least every nested type and enum that the source refers to. */
  namesMentioned(source: SdkSource): string[];
  /** Likewise their modules. */
  modulesMentioned(source: SdkSource): string[];
}

/** Undecoded: one character for each byte. */
export function rawTextOf(source: SdkSource, tree: PackageTree): string {
  if ('text' in source) return source.text;
  return source.section?.text ?? undecoded(tree.read(source.path)).raw;
}
