// Which package, or which of the project's files, an import means.
import { posix } from 'node:path';
import type { RegistryName } from '../../ecosystems/ecosystems.js';
import { remember } from '../../support/collections.js';

export interface Alias {
  /** Where it holds. A workspace's name holds anywhere. */
  folder?: string;
  /** May have a `*`, which its targets repeat. */
  pattern: string;
  /** Packages, and paths from the project's folder, which start with `./`. */
  targets: string[];
}

export type Source =
  | { kind: 'package'; name: string }
  /** `guessed` files were found by name alone, so the import may well mean an installed package. */
  | { kind: 'files'; stems: string[]; guessed: boolean }
  /** The user's own code, which is not among the files that are read. */
  | { kind: 'outside' | 'unmatched' };

/** The ending of an import that brings no code. */
export const DATA_FILE =
  /\.(?:json[5c]?|ya?ml|toml|ini|xml|csv|txt|md|html?|s?css|less|svg|png|jpe?g|gif|webp|ico|woff2?|sh|ps1|sql|pem|crt|tm?pl|hbs|graphql|zip|wasm)$|\?\w+$/;

/** A file's path without its extension. A folder has one too, which it shares with its index file. */
export function stemOf(path: string): string {
  return path.replace(/(?:\.d)?\.(?:[cm]?[jt]sx?|py)$|\/$/, '').replace(/(?:^|\/)(?:index|__init__|\.)$/, '');
}

export function importResolver(registry: RegistryName, files: string[], aliases: Alias[]) {
  const stems = new Set<string>();
  for (const file of files) {
    for (let stem = stemOf(file); stem !== '.' && !stems.has(stem); stem = posix.dirname(stem)) stems.add(stem);
  }
  const endings = new Map<string, string[]>();
  const endingIn = (path: string) =>
    remember(endings, path, () =>
      [...stems].filter((stem) => `/${stem}`.endsWith(`/${path}`) || `/${stem}`.endsWith(`/${path}/src`)),
    );

  function at(paths: string[], guessed = false): Source | undefined {
    const found = paths.map((path) => stemOf(posix.normalize(path))).filter((stem) => stems.has(stem));
    return found.length > 0 ? { kind: 'files', stems: found, guessed } : undefined;
  }

  /** Search paths are set in many ways, so the last resort is to match the ends of the project's paths. */
  function guess(path: string): Source | undefined {
    const spellings = [path.replace(/^[@~#$]\/?/, ''), path.replace(/^[@~#$][^/]*\//, '')];
    return at(spellings.map((spelling) => endingIn(stemOf(spelling))).find(({ length }) => length > 0) ?? [], true);
  }

  function searchPython(path: string, folder: string): Source | undefined {
    return at([posix.join(folder, path)]) ?? (folder === '.' ? guess(path) : searchPython(path, posix.dirname(folder)));
  }

  function searchNode(path: string, folder: string): Source | undefined {
    // No package can have such a name.
    let isOwn = /^(?:[@~$]\/|#)/.test(path);
    for (const alias of aliasesFor(path, folder, aliases)) {
      const targets = expand(alias, path).map(installedName);
      const name = targets.find((target) => !target.startsWith('.'));
      const found = at(
        targets.filter((target) => target.startsWith('.')),
        alias.folder === undefined,
      );
      if (found) return found;
      if (name) return { kind: 'package', name };
      // An installed package may share a workspace's name, and is what `*` falls back to.
      if (alias.folder === undefined || alias.pattern === '*') continue;
      if (targets.some(isOutside)) return { kind: 'outside' };
      // A team may also install packages of the scope that it maps.
      isOwn ||= !/^@[^/]+\/\*$/.test(alias.pattern);
    }
    return guess(path) ?? (isOwn ? { kind: 'unmatched' } : undefined);
  }

  function resolve(specifier: string, folder: string): Source | undefined {
    const path = registry === 'npm' ? specifier : pythonPath(specifier);
    if (path.startsWith('.')) {
      const target = posix.join(folder, path);
      if (isOutside(target)) return { kind: 'outside' };
      // `*` stands for the rest of a name that is computed.
      if (!target.endsWith('*')) return at([target]);
      return at(
        files.filter((file) => matches(target, file)),
        true,
      );
    }
    // Many repositories have a folder named `pulumi` or after a provider.
    if (/^@pulumi(?:verse)?\/|^pulumi(?:\/|$)/.test(path)) return undefined;
    return registry === 'npm' ? searchNode(path, folder) : searchPython(path, folder);
  }

  const known = new Map<string, Source>();
  return (specifier: string, importer: string): Source => {
    const folder = posix.dirname(importer);
    return remember(known, `${folder}\n${specifier}`, () => {
      const name = installedName(specifier);
      const source = resolve(name, folder);
      const isData = registry === 'npm' && source?.kind !== 'files' && DATA_FILE.test(name);
      return source && !isData ? source : { kind: 'package', name };
    });
  };
}

const installedName = (path: string) => path.replace(/.*node_modules\//, '');

const isOutside = (path: string) => /^(?:\.\/)?\.\.(?:\/|$)/.test(path);

/** Those of the nearest folder come first. */
function aliasesFor(specifier: string, importer: string, aliases: Alias[]): Alias[] {
  const depth = ({ folder = '..' }: Alias) => (isOutside(folder) ? -folder.length : folder === '.' ? 0 : folder.length);
  return aliases
    .filter(({ pattern }) => matches(pattern, specifier))
    .filter((alias) => depth(alias) <= 0 || `${importer}/`.startsWith(`${alias.folder}/`))
    .sort((a, b) => depth(b) - depth(a) || b.pattern.length - a.pattern.length);
}

function matches(pattern: string, specifier: string): boolean {
  const star = pattern.indexOf('*');
  if (star < 0) return pattern === specifier;
  return specifier.startsWith(pattern.slice(0, star)) && specifier.endsWith(pattern.slice(star + 1));
}

function expand({ pattern, targets }: Alias, specifier: string): string[] {
  const [start = '', end = ''] = pattern.split('*');
  return targets.map((target) => target.split('*').join(specifier.slice(start.length, specifier.length - end.length)));
}

/** `..a.b` → `./../a/b`. */
function pythonPath(specifier: string): string {
  const [, dots = '', dotted = ''] = /^(\.*)(.*)$/.exec(specifier) ?? [];
  return (dots && `./${'../'.repeat(dots.length - 1)}`) + dotted.replaceAll('.', '/');
}
