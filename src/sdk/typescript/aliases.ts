import type { PackageTree } from '../../archives/tree.js';
import { parse, sourceOf, walk } from '../../syntax/typescript/syntax.js';
import { ifReadable } from '../../syntax/unreadable.js';
import { once } from '../once.js';
import type { SourceFile } from '../reader.js';
import { formatType, isSameType, type Type } from '../types.js';
import { readMember } from './annotations.js';
import { languageOf } from './layout.js';
import { hasNoAliases } from './shortcuts/generated.js';

/** `import("./bucket").Bucket` and `(typeof Tier)[keyof typeof Tier]` only give a declaration another home. */
const FORWARDING = /^(?:import\(|\(?typeof )/;

/**
 * Looks up what a hand-written alias such as `type ARN = string` stands for. Imports are not followed, so a name
 * that the package defines in two ways has no answer.
 */
export function aliasFinder(tree: PackageTree, files: SourceFile[]): (name: string) => Type | undefined {
  const meanings = once(() => {
    const byName = new Map<string, Type | 'ambiguous'>();
    for (const { path, holds } of files) {
      const bytes = holds === 'declarations' ? tree.read(path) : undefined;
      if (!bytes || hasNoAliases(bytes)) continue;
      for (const [name, type] of ifReadable(() => aliasesIn(bytes.toString(), path)) ?? []) {
        const other = byName.get(name) ?? type;
        byName.set(name, other !== 'ambiguous' && isSameType(other, type) ? type : 'ambiguous');
      }
    }
    return byName;
  });
  return (name) => {
    const meaning = meanings().get(name);
    return meaning === 'ambiguous' ? undefined : meaning;
  };
}

function aliasesIn(text: string, path: string): [name: string, meaning: Type][] {
  const aliases: [string, Type][] = [];
  walk(parse(text, languageOf(path)), (node) => {
    const alias = node.type === 'ExportNamedDeclaration' ? node.declaration : null;
    if (alias?.type !== 'TSTypeAliasDeclaration' || alias.typeParameters) return undefined;
    if (FORWARDING.test(sourceOf(alias.typeAnnotation, text))) return 'skip';
    const { type } = readMember(alias, alias.typeAnnotation, 'input', { text, inputName: (name) => name });
    // The model has no type for `{ name: string }`, so the alias's own name says more.
    if (!formatType(type).includes('{')) aliases.push([alias.id.name, type]);
    return 'skip';
  });
  return aliases;
}
