// Which of the project's files an import means.
import { posix } from 'node:path';
import { remember } from '../../compare/api/sdk.js';
import type { RegistryName } from '../../packages/package.js';

/** A file's path without its extension. A folder has one too, which it shares with its index file. */
export function stemOf(path: string): string {
  return path.replace(/(?:\.d)?\.(?:[cm]?[jt]sx?|py)$/, '').replace(/(?:^|\/)(?:index|__init__|\.)$|\/$/, '');
}

interface Target {
  stem: string;
  /** Found by its ending alone, so the import may well mean an installed package. */
  guessed: boolean;
}

/**
 * Search paths, `paths` aliases and workspaces are configured in many ways. Instead of reading those, an import that
 * is not relative is matched against the ends of the project's paths.
 */
export function importResolver(registry: RegistryName, files: string[]) {
  const stems = new Set<string>();
  for (const file of files) {
    for (let stem = stemOf(file); stem !== '.' && !stems.has(stem); stem = posix.dirname(stem)) stems.add(stem);
  }
  const endings = new Map<string, string[]>();
  const endingIn = (path: string) =>
    remember(endings, path, () =>
      [...stems].filter((stem) => `/${stem}`.endsWith(`/${path}`) || `/${stem}`.endsWith(`/${path}/src`)),
    );

  function resolve(specifier: string, importerFolder: string): Target[] {
    const path = registry === 'npm' ? specifier : pythonPath(specifier);
    const from = (folder: string) => stemOf(posix.join(folder, path));
    let folder = importerFolder;
    if (path.startsWith('.')) return stems.has(from(folder)) ? [{ stem: from(folder), guessed: false }] : [];
    // Many repositories have a folder named `pulumi` or after a provider.
    if (/^@pulumi(?:verse)?\/|^pulumi(?:\/|$)/.test(path)) return [];
    while (registry === 'pypi') {
      if (stems.has(from(folder))) return [{ stem: from(folder), guessed: false }];
      if (folder === '.') break;
      folder = posix.dirname(folder);
    }
    const spellings = [path.replace(/^[@~#$]\/?/, ''), path.replace(/^[@~#$][^/]*\//, '')];
    return (spellings.map((spelling) => endingIn(stemOf(spelling))).find(({ length }) => length > 0) ?? []).map(
      (stem) => ({ stem, guessed: true }),
    );
  }

  const known = new Map<string, Target[]>();
  return (specifier: string, importer: string): Target[] =>
    remember(known, `${importer} ${specifier}`, () => resolve(specifier, posix.dirname(importer)));
}

/** `..a.b` → `./../a/b`. */
function pythonPath(specifier: string): string {
  const [, dots = '', dotted = ''] = /^(\.*)(.*)$/.exec(specifier) ?? [];
  return (dots && `./${'../'.repeat(dots.length - 1)}`) + dotted.replaceAll('.', '/');
}
