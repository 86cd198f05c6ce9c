// The project's files as each other's imports.
import { posix } from 'node:path';
import { remember } from '../../compare/api/sdk.js';
import type { RegistryName } from '../../packages/package.js';
import type { Module, Name } from '../program/expression.js';
import { importResolver, stemOf } from '../program/imports.js';
import { gather, NOTHING, UNKNOWN, union, type Value, type Values } from './values.js';

interface Importable {
  value: Value;
  /** The files with this stem; none for a folder without an index. */
  files: Module[];
}

export class Modules {
  readonly #byStem = new Map<string, Importable>();
  readonly #imports = new Map<string, Set<string>>();
  readonly #importers = new Map<string, Set<string>>();
  readonly #resolve: ReturnType<typeof importResolver>;

  constructor(
    all: Module[],
    private readonly registry: RegistryName,
    private readonly valuesOf: (exports: Name) => Values | undefined,
  ) {
    this.#resolve = importResolver(
      registry,
      all.map(({ file }) => file),
    );
    for (const module of all) {
      this.#at(stemOf(module.file)).files.push(module);
      for (let folder = posix.dirname(module.file); folder !== '.'; folder = posix.dirname(folder)) this.#at(folder);
    }
  }

  /** Undefined where the import is not of the project's own code. */
  load(specifier: string, importer: string): Values | undefined {
    const targets = this.#resolve(specifier, importer);
    if (targets.length === 0) return undefined;
    return gather(targets, ({ stem, guessed }) => union(this.#imported(stem, importer), guessed ? [UNKNOWN] : []));
  }

  /** A Python package's members include its files. */
  member(stem: string, key: string | null, importer: string): Values {
    return key === null ? NOTHING : this.#imported(stemOf(posix.join(stem, key)), importer);
  }

  /** The modules that can exchange values with the files, by the imports seen so far. Each follows its imports. */
  connectedTo(files: Iterable<string>): Module[] {
    const reached = new Set(files);
    for (const file of reached) {
      for (const links of [this.#imports, this.#importers])
        for (const other of links.get(file) ?? []) reached.add(other);
    }
    const ordered: Module[] = [];
    const visit = (file: string) => {
      if (!reached.delete(file)) return;
      this.#imports.get(file)?.forEach(visit);
      ordered.push(...this.#at(stemOf(file)).files.filter((module) => module.file === file));
    };
    [...reached].forEach(visit);
    return ordered;
  }

  #imported(stem: string, importer: string): Values {
    const target = this.#byStem.get(stem);
    if (!target) return NOTHING;
    for (const { file } of target.files) {
      remember(this.#importers, file, () => new Set()).add(importer);
      remember(this.#imports, importer, () => new Set()).add(file);
    }
    const exported = gather(target.files, ({ exports }) => this.valuesOf(exports) ?? NOTHING);
    return this.registry === 'pypi' ? union(exported, [target.value]) : exported;
  }

  #at(stem: string): Importable {
    return remember(this.#byStem, stem, () => ({ value: { kind: 'module', stem }, files: [] }));
  }
}
