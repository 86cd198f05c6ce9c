// The names that a program can import from a file.
import { posix } from 'node:path';
import type { Node } from 'oxc-parser';
import type { PackageTree } from '../../archives/tree.js';
import { nameOf, parse } from '../../syntax/typescript/syntax.js';
import { languageOf } from './layout.js';

/** Follows `export *` within the package. `extension` is that of the files that declare its API. */
export function exportedNames(tree: PackageTree, path: string, extension: string): Set<string> {
  const names = new Set<string>();
  // A set's iterator also visits what is added on the way.
  const files = new Set([path]);
  for (const file of files) {
    for (const statement of parse(tree.read(file)?.toString() ?? '', languageOf(file)).body) {
      for (const name of namesIn(statement)) names.add(name);
      if (statement.type !== 'ExportAllDeclaration' || statement.exported) continue;
      const target = targetOf(file, statement.source.value);
      if (target !== null) files.add(target + extension).add(`${target}/index${extension}`);
    }
  }
  return names;
}

/** `s3/bucket` for `./bucket.js` in `s3/index.d.ts`. Null for another package. */
export function targetOf(file: string, specifier: string): string | null {
  return specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier.replace(/\.js$/, '')) : null;
}

function namesIn(statement: Node): string[] {
  if (statement.type === 'ExportAllDeclaration') return statement.exported ? [nameOf(statement.exported)] : [];
  if (statement.type !== 'ExportNamedDeclaration') return [];
  const { declaration, specifiers } = statement;
  if (!declaration) return specifiers.map(({ exported }) => nameOf(exported));
  const declared = declaration.type === 'VariableDeclaration' ? declaration.declarations : [declaration];
  return declared.map(({ id }) => nameOf(id));
}
