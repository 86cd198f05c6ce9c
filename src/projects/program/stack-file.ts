// The settings that `Pulumi.yaml` and `Pulumi.<stack>.yaml` hold.
import { isMap, isSeq } from 'yaml';
import { type Expression, effects, type Literal, type LiteralEntry, listOf, mapOf } from './expression.js';
import { type Field, YamlFile } from './yaml/file.js';

export interface StackFile {
  settings: Literal;
  problem?: string;
}

/** `Pulumi.yaml` or `Pulumi.dev.yaml`, in any folder. */
export function isStackFile(path: string): boolean {
  return /(?:^|\/)Pulumi\.(?:[^/]+\.)?ya?ml$/.test(path);
}

export function readStackFile(file: string, text: string): StackFile {
  const yaml = new YamlFile(file, text);
  const seen = new Set<unknown>();
  const entryOf = (field: Field): LiteralEntry => ({ at: field.at, key: field.key, value: read(field) });

  function read({ at, value: node }: Field): Expression {
    if (!isMap(node) && !isSeq(node)) return { kind: 'constant', value: yaml.constantOf(node) };
    // An alias is not followed a second time, and `secure` holds an encrypted value.
    if (seen.has(node) || yaml.field(node, 'secure')) return effects();
    seen.add(node);
    if (isSeq(node)) return listOf(at, yaml.itemsOf(node).map(entryOf));
    const [first, ...others] = yaml.fieldsOf(node);
    // A project's file wraps a setting in `value`.
    return first?.key === 'value' && others.length === 0 ? read(first) : mapOf(at, yaml.fieldsOf(node).map(entryOf));
  }

  const settings = yaml.fieldsOf(yaml.field(yaml.root, 'config')?.value).map(entryOf);
  return { settings: mapOf({ file, line: 1 }, settings), problem: yaml.problem };
}
