import type { PackageTree } from '../archives/tree.js';
import type { Language } from '../ecosystems/ecosystems.js';
import type { Side } from '../report/severity.js';
import { groupBy, remember } from '../support/collections.js';
import { ifReadable } from '../syntax/unreadable.js';
import type { Declaration } from './model.js';
import { once } from './once.js';
import type { NestedTypeSpan, Reader, SdkSource, SourceFile } from './reader.js';
import { type NamedType, type Type, type TypeName, unionOf } from './types.js';

// Loaded on demand, so that a comparison pays for one parser only.
const READERS = {
  typescript: async () => (await import('./typescript/reader.js')).readTypeScript,
  python: async () => (await import('./python/reader.js')).readPython,
} satisfies Record<Language, () => Promise<(tree: PackageTree) => Reader>>;

/** How far aliases of aliases are followed, since they can be recursive. */
const MAX_ALIAS_DEPTH = 3;

export async function openSdk(language: Language, tree: PackageTree): Promise<Sdk> {
  return new Sdk(tree, (await READERS[language]())(tree));
}

export interface SdkPair {
  before: Sdk;
  after: Sdk;
}

/** By `typeKey`. */
export type NestedTypes = Map<string, NestedTypeSpan>;

/** One release's API, parsed piece by piece as questions are asked. What cannot be parsed gives no answer. */
export class Sdk {
  readonly #byPath: Map<string, SourceFile>;
  readonly #byModule: Map<string | null, SourceFile[]>;
  readonly #typeFiles = new Map<string, SourceFile[]>();
  readonly #declarations = new Map<SourceFile, Declaration[]>();
  readonly #sections = new Map<SourceFile, SourceFile[]>();
  readonly #nested = new Map<SourceFile, NestedTypes>();
  readonly #parsed = new Map<NestedTypeSpan, Declaration | undefined>();
  readonly #enumsByName = once(() => {
    const enums = this.reader.files.flatMap((file) => (file.holds === 'enums' ? this.declarationsIn(file) : []));
    return groupBy(enums, ({ name }) => name);
  });
  readonly #exports = new Map<string, Set<string> | null>();
  readonly #mixins = once(() => {
    const files = this.reader.files.filter((file) => file.holds === 'declarations' && this.reader.mayHoldMixins(file));
    return files.flatMap((file) => this.declarationsIn(file).filter(({ handWritten }) => handWritten?.mixinOf));
  });

  constructor(
    readonly tree: PackageTree,
    readonly reader: Reader,
  ) {
    this.#byPath = new Map(reader.files.map((file) => [file.path, file]));
    this.#byModule = groupBy(reader.files, ({ module }) => module);
  }

  file(path: string): SourceFile | undefined {
    return this.#byPath.get(path);
  }

  /** Every file that may declare something in the module. */
  filesOf(module: string): SourceFile[] {
    return (this.#byModule.get(module) ?? []).concat(this.#byModule.get(null) ?? []);
  }

  declarationsIn(file: SourceFile): Declaration[] {
    return remember(this.#declarations, file, () => ifReadable(() => this.reader.declarations(file)) ?? []);
  }

  /** What a program gets by importing the module. Null where it has no index that can be read. */
  exportsOf(module: string): Set<string> | null {
    return remember(this.#exports, module, () => {
      const index = this.filesOf(module).find(
        ({ path, holds }) => holds === 'declarations' && this.reader.isIndex(path),
      );
      return (index && ifReadable(() => this.reader.exportedNames(index.path))) ?? null;
    });
  }

  /** The `declare module` blocks that add to a class. */
  mixinsOf(type: { module: string | null; name: string }): Declaration[] {
    return this.#mixins().filter(
      ({ handWritten }) => handWritten?.mixinOf && typeKey(handWritten.mixinOf) === typeKey(type),
    );
  }

  /** The parts that a file's nested types are located in, one at a time. Most files are their own only part. */
  sectionsOf(file: SourceFile): SourceFile[] {
    const { holds } = file;
    if (file.module !== null || (holds !== 'input' && holds !== 'output')) return [file];
    return remember(this.#sections, file, () => {
      const sections = ifReadable(() => this.reader.sections?.(file, holds));
      return sections?.map((section) => ({ ...file, section })) ?? [file];
    });
  }

  nestedTypesIn(file: SourceFile, side: Side): NestedTypes {
    return remember(this.#nested, file, () => ifReadable(() => this.locateNestedTypes(file, side)) ?? new Map());
  }

  /** Throws for an unreadable file. Keeps only a file that serves every module, since it will be asked for again. */
  locateNestedTypes(file: SourceFile, side: Side): NestedTypes {
    const known = this.#nested.get(file);
    if (known?.size) return known;
    const types: NestedTypes = new Map();
    for (const span of this.reader.nestedTypes(file, side)) {
      const key = typeKey(span);
      if (span.wrapped || !types.has(key)) types.set(key, span);
    }
    if (file.module === null) this.#nested.set(file, types);
    return types;
  }

  parse(span: NestedTypeSpan): Declaration | undefined {
    return remember(this.#parsed, span, () => ifReadable(() => span.read()));
  }

  /** The nested type or enum that a property on this side holds. */
  resolve(type: NamedType, side: Side): Declaration | undefined {
    const { module } = type;
    if (module === null) return undefined;
    const files = remember(this.#typeFiles, module, () => this.#filesOfTypes(module));
    for (const file of files) {
      const span = file.holds === side && this.nestedTypesIn(file, side).get(typeKey(type));
      if (span) return this.parse(span);
      const enumeration = file.holds === 'enums' && this.declarationsIn(file).find(({ name }) => name === type.name);
      if (enumeration) return enumeration;
    }
    return undefined;
  }

  /** Where a module's nested types and enums may be. Other modules' sections come last, as they are slow to search. */
  #filesOfTypes(module: string): SourceFile[] {
    const files = this.filesOf(module).flatMap((file) => (file.holds === 'declarations' ? [] : this.sectionsOf(file)));
    const isLikely = ({ section }: SourceFile) => !section || section.module === module.split('/', 1)[0];
    return [...files.filter(isLikely), ...files.filter((file) => !isLikely(file))];
  }

  /** The type with each name that hand-written code imports replaced by the alias or enum that it stands for. */
  expand(type: Type, depth = 0): Type {
    if (type.kind === 'list' || type.kind === 'map') return { ...type, of: this.expand(type.of, depth) };
    if (type.kind === 'union') return unionOf(type.options.map((option) => this.expand(option, depth)));
    if (type.kind !== 'named' || type.module !== null || depth >= MAX_ALIAS_DEPTH) return type;
    const meaning = this.reader.alias?.(type.name);
    if (meaning) return this.expand(meaning, depth + 1);
    const [only, ...others] = this.#enumsByName().get(type.name) ?? [];
    return only && others.length === 0 ? { ...type, module: only.module } : type;
  }

  /** A file's nested types. Any other file is one source, as is one whose types cannot be located. */
  sourcesIn(file: SourceFile): SdkSource[] {
    const { holds } = file;
    const spans = holds === 'input' || holds === 'output' ? [...this.nestedTypesIn(file, holds).values()] : [];
    return spans.length > 0 ? spans : [file];
  }

  /** Whether the source may refer to the type, judged by its text alone. */
  mentions(source: SdkSource, { module, name }: TypeName): boolean {
    return (
      this.reader.modulesMentioned(source).includes(module) && this.stemsMentionedIn(source).includes(stemOf(name))
    );
  }

  stemsMentionedIn(source: SdkSource): string[] {
    return this.reader.namesMentioned(source).map(stemOf);
  }
}

export function typeKey({ module, name }: { module: string | null; name: string }): string {
  return `${module} ${name}`;
}

/** A type's name without any suffix that a generator may have added: `BucketRule` for `BucketRuleArgsDict`. */
export function stemOf(name: string): string {
  return name.replace(/(?:Args|Dict|Result){1,4}$/, '');
}
