import type { PackageTree } from '../../archives/tree.js';
import { parse } from '../../syntax/typescript/syntax.js';
import { undecoded } from '../../syntax/undecoded.js';
import { ifReadable } from '../../syntax/unreadable.js';
import type { SourceFile } from '../reader.js';
import type { Type } from '../types.js';
import { readMember } from './annotations.js';

/** The only braces allowed are those of a map. */
const ALIAS = /export (?:declare )?type (\w+) = (?!import\(|\(?typeof )([^;{}]*(?:\{\s*\[[^{}]*\}[^;{}]*)?);/g;

/**
 * Looks up what a hand-written alias such as `type ARN = string` stands for. Imports are not followed, so a name
 * that the package defines in two ways has no answer.
 */
export function aliasFinder(tree: PackageTree, files: SourceFile[]): (name: string) => Type | undefined {
  let definitions: Map<string, string | null> | undefined;
  return (name) => {
    definitions ??= collectAliases(tree, files);
    const definition = definitions.get(name);
    return definition ? ifReadable(() => readAlias(`type T = ${definition}`)) : undefined;
  };
}

function collectAliases(tree: PackageTree, files: SourceFile[]): Map<string, string | null> {
  const definitions = new Map<string, string | null>();
  for (const { path, holds } of files) {
    if (holds !== 'owners') continue;
    for (const [, name = '', definition = ''] of undecoded(tree.read(path)).raw.matchAll(ALIAS)) {
      const isAmbiguous = definitions.has(name) && definitions.get(name) !== definition;
      definitions.set(name, isAmbiguous ? null : definition);
    }
  }
  return definitions;
}

function readAlias(text: string): Type | undefined {
  const [node] = parse(text, 'dts').body;
  if (node?.type !== 'TSTypeAliasDeclaration') return undefined;
  return readMember(node, node.typeAnnotation, 'input', { text, inputName: (name) => name }).type;
}
