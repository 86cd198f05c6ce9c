// The names that a program can import from a module.
import { posix } from 'node:path';
import type { PackageTree } from '../../archives/tree.js';
import { logicalLines } from '../../syntax/python/logical-lines.js';

/** `def wrap(`, `class Box:` or `Crate = Box`. */
const DEFINED = /^(?:(?:async\s+)?(?:def|class)\s+(\w+)|(\w+)\s*[:=])/;
/** `from ..boxes import Box, Lid as Cap`. Captures the dots, the module and what is imported. */
const IMPORT = /^from\s+(\.*)([\w.]*)\s+import\s+([\s\S]+)/;
/** `Box` and `Cap` in the same. */
const BOUND = /\w+(?=\s*(?:[,)]|$))/g;

/** Follows `import *` within the package. */
export function exportedNames(tree: PackageTree, path: string): Set<string> {
  const names = new Set<string>();
  // A set's iterator also visits what is added on the way.
  const files = new Set([path]);
  for (const file of files) {
    for (const { text } of logicalLines(tree.read(file)?.toString() ?? '', { topOnly: true })) {
      const [, dots = '', module = '', imported = ''] = IMPORT.exec(text) ?? [];
      const [, defined, assigned] = DEFINED.exec(text) ?? [];
      for (const name of imported.match(BOUND) ?? [defined ?? assigned]) if (name) names.add(name);
      if (!dots || imported.trim() !== '*') continue;
      const target = posix.join(posix.dirname(file), '../'.repeat(dots.length - 1), ...module.split('.'));
      files.add(`${target}.py`).add(`${target}/__init__.py`);
    }
  }
  return names;
}
