// Which of the package's unanalysed files a program uses. Most hold hand-written helpers that few programs touch.

import type { Unanalysed } from '../../report/report.js';
import type { Declaration } from '../../sdk/model.js';
import type { SdkPair } from '../../sdk/sdk.js';
import { leavesOf, type Type } from '../../sdk/types.js';
import { remember } from '../../support/collections.js';
import { ifReadable } from '../../syntax/unreadable.js';
import type { Place } from '../program/expression.js';
import type { Hit } from './ledger.js';

interface UnreadDeclaration {
  entry: Unanalysed;
  owner: Declaration;
}

export class UnanalysedFiles {
  readonly #declarations: UnreadDeclaration[];
  /** By question. A major release has thousands of declarations, and a program asks the same few things. */
  readonly #answers = new Map<string, Unanalysed[]>();
  readonly #uses = new Map<Unanalysed, Map<string, Hit>>();

  constructor(entries: Unanalysed[], { before, after }: SdkPair) {
    const files = new Map(before.reader.files.map((file) => [before.tree.archivePath(file.path), file]));
    for (const { path } of after.reader.files) {
      const old = before.file(path);
      if (old) files.set(after.tree.archivePath(path), old);
    }
    this.#declarations = entries.flatMap((entry) => {
      const old = files.get(entry.file);
      if (old?.holds !== 'owners' || !before.reader.generated) return [];
      // A file that no longer parses may break every import of the package.
      const current = after.file(old.path);
      if (current && !ifReadable(() => after.reader.declarations(current))) return [];
      return before.declarationsIn(old).map((owner) => ({ entry, owner }));
    });
  }

  /** Undefined where it is not known what the file declares, so that any use of the package may depend on it. */
  usesOf(entry: Unanalysed): Hit[] | undefined {
    const isKnown = this.#declarations.some((declaration) => declaration.entry === entry);
    return isKnown ? [...(this.#uses.get(entry)?.values() ?? [])] : undefined;
  }

  forgetUses(): void {
    this.#uses.clear();
  }

  noteOwner({ file, name }: Declaration, at: Place): void {
    this.#note(`file ${file}`, name, at, (owner) => owner.file === file);
  }

  /** An export that the model has no place for; with a null name, any export. */
  noteExport(module: string, name: string | null, at: Place): void {
    const isWithin = (owner: Declaration) => module === '' || `${owner.module}/`.startsWith(`${module}/`);
    this.#note(
      `export ${module} ${name}`,
      name,
      at,
      (owner) => isWithin(owner) && (name === null || `${owner.name}.`.startsWith(`${name}.`)),
    );
  }

  /** A member that a resource does not declare itself, which a mixin may: `declare module "./bucket"`. */
  noteMixin({ module, name }: Declaration, key: string, at: Place): void {
    this.#note(
      `mixin ${module} ${name}`,
      `${name}.${key}`,
      at,
      (owner) => owner.module === module && owner.name.endsWith(`.${name}`),
    );
  }

  /** A property's type, which may be hand-written. What an alias stands for has been compared, so give it expanded. */
  noteType(type: Type, at: Place): void {
    for (const { leaf } of this.#declarations.length > 0 ? leavesOf(type) : []) {
      if (leaf.kind === 'named' && leaf.module === null)
        this.#note(`type ${leaf.name}`, leaf.name, at, ({ name }) => name === leaf.name);
    }
  }

  #note(question: string, name: string | null, at: Place, matches: (owner: Declaration) => boolean): void {
    if (this.#declarations.length === 0) return;
    const find = () => [...new Set(this.#declarations.filter(({ owner }) => matches(owner)).map(({ entry }) => entry))];
    for (const entry of remember(this.#answers, question, find)) {
      const uses = remember(this.#uses, entry, () => new Map<string, Hit>());
      const use = remember(
        uses,
        `${at.line} ${at.file}`,
        (): Hit => ({ file: at.file, line: at.line, certainty: 'possible', symbols: new Set() }),
      );
      if (name) use.symbols.add(name);
    }
  }
}
