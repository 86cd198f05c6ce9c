// Finds resources and functions of the new release, changed or not, without reading all of it.
import { posix } from 'node:path';
import { lettersOf } from '../../../sdk/doc-comments/references.js';
import type { Declaration } from '../../../sdk/model.js';
import type { SourceFile } from '../../../sdk/reader.js';
import type { Sdk } from '../../../sdk/sdk.js';
import { groupBy, remember } from '../../../support/collections.js';
import { copyString } from '../../../support/text.js';
import { ifReadable } from '../../../syntax/unreadable.js';

/** What is kept of a resource or function, since a declaration holds its whole file in memory. */
export interface Entry {
  kind: 'resource' | 'function';
  module: string;
  name: string;
  isDeprecated: boolean;
  token: string | null;
  aliases: string[];
}

/** The end of a token in code, such as `:Bucket"`. Captures the name. */
const END_OF_TOKEN = /:([A-Z]\w*)['"]/g;

export class Catalogue {
  /** The generator names a file after what it declares. */
  readonly #filesByName: Map<string, SourceFile[]>;
  readonly #entries = new Map<SourceFile, Entry[]>();

  constructor(private readonly sdk: Sdk) {
    const files = sdk.reader.files.filter(({ holds }) => holds === 'declarations');
    this.#filesByName = groupBy(files, ({ path }) => lettersOf(posix.basename(path).replace(/\..*/, '')));
  }

  /** In any module, and however the name is cased. */
  called(name: string): Entry[] {
    return (this.#filesByName.get(lettersOf(name)) ?? []).flatMap((file) => this.#entriesIn(file));
  }

  /** Those of the files at `paths` whose code has a token that ends in one of the names. */
  withTokensOf(names: ReadonlySet<string>, paths: Iterable<string>): Entry[] {
    if (names.size === 0) return [];
    const { sdk } = this;
    return [...paths].flatMap((path) => {
      const file = sdk.file(sdk.reader.declaredIn(path) ?? path);
      const code = file?.holds === 'declarations' ? (sdk.tree.read(path)?.toString('latin1') ?? '') : '';
      const hasToken = [...code.matchAll(END_OF_TOKEN)].some(([, name = '']) => names.has(name));
      return file && hasToken ? this.#entriesIn(file) : [];
    });
  }

  entryOf({ kind, name, file: path }: Declaration): Entry | undefined {
    const file = this.sdk.file(path);
    return file && this.#entriesIn(file).find((entry) => entry.kind === kind && entry.name === name);
  }

  #entriesIn(file: SourceFile): Entry[] {
    const read = () => this.sdk.reader.declarations(file).flatMap(toEntry);
    return remember(this.#entries, file, () => ifReadable(read) ?? []);
  }
}

function toEntry({ kind, module, name, deprecation, behaviour }: Declaration): Entry[] {
  if (kind !== 'resource' && kind !== 'function') return [];
  const { token = null, aliases = [] } = behaviour() ?? {};
  const copies = { name: copyString(name), token: token && copyString(token), aliases: aliases.map(copyString) };
  return [{ kind, module, isDeprecated: deprecation !== null, ...copies }];
}
