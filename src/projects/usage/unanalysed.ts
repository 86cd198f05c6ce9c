// Which of the package's unanalysed files a program uses. Most hold hand-written helpers that few programs touch.
// The analysis does not follow such helpers, so the uses of a finding's site in one are found in the same way.

import type { Site, Unanalysed } from '../../report/report.js';
import type { Declaration } from '../../sdk/model.js';
import type { SdkPair } from '../../sdk/sdk.js';
import { leavesOf, type Type } from '../../sdk/types.js';
import { remember } from '../../support/collections.js';
import { ifReadable } from '../../syntax/unreadable.js';
import type { Place } from '../program/expression.js';
import type { UnanalysedUse } from './hit.js';

type Entry = Unanalysed | Site;

interface UnreadDeclaration {
  entry: Entry;
  declaration: Declaration;
}

export class UnanalysedFiles {
  readonly #declarations: UnreadDeclaration[];
  /** The files that answer each question. A major release has thousands of declarations, and programs repeat themselves. */
  readonly #answers = new Map<string, Entry[]>();
  readonly #uses = new Map<Entry, Map<string, Place & { names: string[] }>>();

  constructor(entries: Entry[], { before, after }: SdkPair) {
    const files = new Map(before.reader.files.map((file) => [before.tree.archivePath(file.path), file]));
    for (const { path } of after.reader.files) {
      const old = before.file(path);
      if (old) files.set(after.tree.archivePath(path), old);
    }
    this.#declarations = entries.flatMap((entry) => {
      const old = files.get(entry.file);
      if (old?.holds !== 'declarations' || !before.reader.generated) return [];
      // A file that no longer parses may break every import of the package.
      const current = after.file(old.path);
      if (current && !ifReadable(() => after.reader.declarations(current))) return [];
      return concernedBy(entry, before.declarationsIn(old)).map((declaration) => ({ entry, declaration }));
    });
  }

  /** Undefined where it is not known what the file declares, so that any use of the package may depend on it. */
  usesOf(entry: Entry): UnanalysedUse[] | undefined {
    const isKnown = this.#declarations.some((known) => known.entry === entry);
    return isKnown ? [...(this.#uses.get(entry)?.values() ?? [])] : undefined;
  }

  /** Whether the file declares nothing but helpers of its language, which a YAML program cannot use. */
  isHandWritten(entry: Entry): boolean {
    const declared = this.#declarations.filter((known) => known.entry === entry);
    return declared.length > 0 && declared.every(({ declaration }) => declaration.kind === 'other');
  }

  forgetUses(): void {
    this.#uses.clear();
  }

  noteDeclaration({ file, name }: Declaration, at: Place): void {
    this.#note(`file ${file}`, name, at, (declaration) => declaration.file === file);
  }

  /** An export that the model has no place for; with a null name, any export. */
  noteExport(module: string, name: string | null, at: Place): void {
    const isWithin = (declaration: Declaration) => module === '' || `${declaration.module}/`.startsWith(`${module}/`);
    this.#note(
      `export ${module} ${name}`,
      name,
      at,
      (declaration) => isWithin(declaration) && (name === null || `${declaration.name}.`.startsWith(`${name}.`)),
    );
  }

  /** A member that a resource does not declare itself, which a mixin may: `declare module "./bucket"`. */
  noteMixin({ module, name }: Declaration, key: string, at: Place): void {
    this.#note(
      `mixin ${module} ${name} ${key}`,
      `${name}.${key}`,
      at,
      ({ handWritten }, entry) =>
        handWritten?.mixinOf?.module === module &&
        handWritten.mixinOf.name === name &&
        (!('owner' in entry) || `${nameOfSite(entry)}.`.startsWith(`${name}.${key}.`)),
    );
  }

  /** A property's type, which may be hand-written. Expand its aliases first: they were compared, so are no gap. */
  noteType(type: Type, at: Place): void {
    for (const { leaf } of this.#declarations.length > 0 ? leavesOf(type) : []) {
      if (leaf.kind === 'named' && leaf.module === null)
        this.#note(`type ${leaf.name}`, leaf.name, at, (declaration, entry) =>
          isHeldType(leaf.name, declaration, entry),
        );
    }
  }

  #note(
    question: string,
    name: string | null,
    at: Place,
    matches: (declaration: Declaration, entry: Entry) => boolean,
  ): void {
    if (this.#declarations.length === 0) return;
    const find = () => [
      ...new Set(
        this.#declarations.filter(({ declaration, entry }) => matches(declaration, entry)).map(({ entry }) => entry),
      ),
    ];
    for (const entry of remember(this.#answers, question, find)) {
      const uses = remember(this.#uses, entry, () => new Map<string, Place & { names: string[] }>());
      const use = remember(uses, `${at.line} ${at.file}`, () => ({ file: at.file, line: at.line, names: [] }));
      if (name && !use.names.includes(name)) use.names.push(name);
    }
  }
}

/** `wrap`, or `Bucket.onEvent`. */
export function nameOfSite({ owner, property }: Site): string {
  return [owner, property].filter(Boolean).join('.');
}

/** A site that is a whole declaration concerns that alone. A member's may be reached through any other of its file. */
function concernedBy(entry: Entry, inFile: Declaration[]): Declaration[] {
  const whole = 'owner' in entry && inFile.find(({ name }) => name === nameOfSite(entry));
  return whole && entry.side === null ? [whole] : inFile;
}

/** Holding a resource is no use of a site that only shares its file. The name may even be another package's. */
function isHeldType(typeName: string, { name, kind }: Declaration, entry: Entry): boolean {
  return name === typeName && !(kind === 'resource' && 'owner' in entry && entry.owner !== name);
}
