// Which package, or which of the project's files, an import means: what the languages' resolvers have in common.
import { posix } from 'node:path';
import { remember } from '../../support/collections.js';

/** Another name for a package or for files of the project, such as an entry of `paths` in `tsconfig.json`. */
export interface ImportAlias {
  /** The folder in which it applies. A workspace's name applies anywhere, and has none. */
  readonly folder?: string;
  /** May have a `*`, which its targets repeat. */
  readonly pattern: string;
  /** Packages, and paths from the project's folder, which start with `./`. */
  readonly targets: readonly string[];
}

/** What one config file defines. */
export interface AliasFile {
  aliases: ImportAlias[];
  /** Set where only a part of the file, or none of it, could be read. */
  problem?: string;
}

export type ImportTarget =
  | { kind: 'package'; name: string }
  /** `guessed` files were found by name alone, so the import may well mean an installed package. */
  | { kind: 'files'; stems: string[]; guessed: boolean }
  /** The user's own code, which is not among the files that are read. */
  | { kind: 'outside' | 'unmatched' };

/** `folder` is that of the importing file. */
export type ImportResolver = (specifier: string, folder: string, files: ImportableFiles) => ImportTarget;

/**
 * A program's files by their stems. A stem is what an import names: a path without its extension. A folder has one too,
 * which it shares with its index file.
 */
export class ImportableFiles {
  readonly #stems = new Set<string>();
  readonly #byEnding = new Map<string, string[]>();

  constructor(
    private readonly files: string[],
    private readonly stemOf: (path: string) => string,
    readonly aliases: readonly ImportAlias[],
  ) {
    for (const file of files) {
      for (let stem = stemOf(file); stem !== '.' && !this.#stems.has(stem); stem = posix.dirname(stem)) {
        this.#stems.add(stem);
      }
    }
  }

  /** Those of the paths that exist, if any does. */
  at(paths: string[], guessed = false): ImportTarget | undefined {
    const stems = paths.map((path) => this.stemOf(posix.normalize(path))).filter((stem) => this.#stems.has(stem));
    return stems.length > 0 ? { kind: 'files', stems, guessed } : undefined;
  }

  /** `./a` or `../a`. A final `*` stands for the rest of a name that is computed. */
  relativeTo(folder: string, path: string): ImportTarget | undefined {
    const target = posix.join(folder, path);
    if (isOutside(target)) return { kind: 'outside' };
    if (!target.endsWith('*')) return this.at([target]);
    const matching = this.files.filter((file) => fitsPattern(target, file));
    return this.at(matching, true);
  }

  /** Search paths are set in many ways, so the last resort is to match the ends of the project's paths. */
  guess(path: string): ImportTarget | undefined {
    // `@/lib/a` is tried as `lib/a`; `@team/lib` as `team/lib`, then as `lib`.
    const spellings = [path.replace(/^[@~#$]\/?/, ''), path.replace(/^[@~#$][^/]*\//, '')];
    const found = spellings.map((spelling) => this.#endingIn(this.stemOf(spelling)));
    return this.at(found.find(({ length }) => length > 0) ?? [], true);
  }

  #endingIn(ending: string): string[] {
    const endsSo = (stem: string) => `/${stem}`.endsWith(`/${ending}`) || `/${stem}`.endsWith(`/${ending}/src`);
    return remember(this.#byEnding, ending, () => [...this.#stems].filter(endsSo));
  }
}

/** Whether a path such as `../a` or `./../a` leaves the project's folder. */
export function isOutside(path: string): boolean {
  return /^(?:\.\/)?\.\.(?:\/|$)/.test(path);
}

/** The pattern may have one `*`. */
export function fitsPattern(pattern: string, specifier: string): boolean {
  const star = pattern.indexOf('*');
  if (star < 0) return pattern === specifier;
  return specifier.startsWith(pattern.slice(0, star)) && specifier.endsWith(pattern.slice(star + 1));
}
