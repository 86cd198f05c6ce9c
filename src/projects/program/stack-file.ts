// The settings that `Pulumi.yaml` and `Pulumi.<stack>.yaml` hold.
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { type Expression, effects, type Literal, type LiteralEntry, literal, numbered } from './expression.js';

export interface StackFile {
  settings: Literal;
  problem?: string;
}

/** `Pulumi.yaml` or `Pulumi.dev.yaml`, in any folder. */
export function isStackFile(path: string): boolean {
  return /(?:^|\/)Pulumi\.(?:[^/]+\.)?ya?ml$/.test(path);
}

export function readStackFile(file: string, text: string): StackFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, uniqueKeys: false });
  const at = (node: unknown) => ({ file, line: lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line });

  const entriesOf = (node: unknown): LiteralEntry[] =>
    isMap(node) ? node.items.map(({ key, value }) => ({ at: at(key), key: String(key), value: read(value) })) : [];

  function read(node: unknown): Expression {
    if (isScalar(node)) return { kind: 'constant', value: String(node.value) };
    if (isSeq(node))
      return literal(at(node), numbered(node.items.map((item) => ({ at: at(item), value: read(item) }))));
    // `secure` holds an encrypted value.
    if (!isMap(node) || node.has('secure')) return effects();
    // A project's file wraps a setting in `value`.
    return node.items.length === 1 && node.has('value')
      ? read(node.get('value', true))
      : literal(at(node), entriesOf(node));
  }

  const line = document.errors[0]?.linePos?.[0].line;
  return {
    settings: literal({ file, line: 1 }, entriesOf(document.get('config'))),
    problem: line ? `Does not parse at line ${line}` : undefined,
  };
}
