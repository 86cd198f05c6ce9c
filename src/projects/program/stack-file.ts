// The settings that `Pulumi.yaml` and `Pulumi.<stack>.yaml` give to a provider.
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { type Entry, type Expression, effects, type Literal, literal, numbered } from './expression.js';

interface StackFile {
  settings: Literal;
  problem?: string;
}

export function readStackFile(file: string, text: string, provider: string): StackFile {
  const prefix = `${provider}:`;
  if (!text.includes(prefix)) return { settings: literal({ file, line: 1 }, []) };
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, uniqueKeys: false });
  const at = (node: unknown) => ({ file, line: lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line });

  const entriesOf = (node: unknown): (Entry & { key: string })[] =>
    isMap(node) ? node.items.map(({ key, value }) => ({ at: at(key), key: String(key), value: read(value) })) : [];

  function read(node: unknown): Expression {
    if (isScalar(node)) return { kind: 'constant', value: String(node.value) };
    if (isSeq(node))
      return literal(at(node), numbered(node.items.map((item) => ({ at: at(item), value: read(item) }))));
    if (!isMap(node) || node.has('secure')) return effects();
    // A project's file wraps a setting in `value`.
    return node.items.length === 1 && node.has('value')
      ? read(node.get('value', true))
      : literal(at(node), entriesOf(node));
  }

  const entries = entriesOf(document.get('config'))
    .filter(({ key }) => key.startsWith(prefix))
    .map((entry) => ({ ...entry, key: entry.key.slice(prefix.length).replace(/^config:/, '') }));
  const line = document.errors[0]?.linePos?.[0].line;
  return {
    settings: literal({ file, line: 1 }, entries),
    problem: line ? `Does not parse at line ${line}` : undefined,
  };
}
