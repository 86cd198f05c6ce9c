// What Python's imports mean.
import { posix } from 'node:path';
import type { ImportableFiles, ImportTarget } from '../imports.js';

/** `lib/a.py` → `lib/a`; `lib/__init__.py` and `lib/` → `lib`. */
export function pythonStem(path: string): string {
  return path.replace(/\.py$|\/$/, '').replace(/(?:^|\/)(?:__init__|\.)$/, '');
}

export function resolvePythonImport(specifier: string, folder: string, files: ImportableFiles): ImportTarget {
  const installed = { kind: 'package', name: specifier } as const;
  // Many repositories have a folder named `pulumi`, which an import of Pulumi never means.
  if (specifier.split('.')[0] === 'pulumi') return installed;
  const path = pathOf(specifier);
  return (path.startsWith('.') ? files.relativeTo(folder, path) : search(path, folder, files)) ?? installed;
}

/** Any folder above the importing file may be the one that Python is started in. */
function search(path: string, folder: string, files: ImportableFiles): ImportTarget | undefined {
  const found = files.at([posix.join(folder, path)]);
  return found ?? (folder === '.' ? files.guess(path) : search(path, posix.dirname(folder), files));
}

/** `..a.b` → `./../a/b`. */
function pathOf(specifier: string): string {
  const [, dots = '', dotted = ''] = /^(\.*)(.*)$/.exec(specifier) ?? [];
  return (dots && `./${'../'.repeat(dots.length - 1)}`) + dotted.replaceAll('.', '/');
}
