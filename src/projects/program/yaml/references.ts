// The `${…}` references in a string of a YAML program.
import { type Expression, effects, member, type Place, scalar } from '../expression.js';
import type { VariableScope } from '../scope.js';
import type { WrittenText } from './file.js';

// ${box.lids[0]["a.b"]}, or $$, which stands for a plain dollar sign
const REFERENCE = /\$\$|\$\{([^{}]*)\}/g;
// Each of `box`, `lids`, `0` and `"a.b"` in the above
const STEP = /"(?:\\.|[^"\\])*"|[^.[\]]+/g;

/** A string that is one reference has the value referred to, of whatever type. */
export function readText(value: string, written: WrittenText, scope: VariableScope): Expression {
  const references = referencesIn(value);
  if (references.length === 0) return { kind: 'constant', value: value.replaceAll('$$', '$') };
  // Escapes and folded lines move a reference, so its line is taken from the text as it is written.
  const places = referencesIn(written.text).map(({ index }) => written.at(index));
  const parts = references.map(([, path = ''], index) => readReference(path, places[index] ?? written.at(0), scope));
  const [first] = parts;
  return first && references[0]?.[0] === value ? first : scalar('string', effects(...parts));
}

function referencesIn(text: string): RegExpExecArray[] {
  return [...text.matchAll(REFERENCE)].filter(([match]) => match !== '$$');
}

function readReference(path: string, at: Place, scope: VariableScope): Expression {
  const [name = '', ...keys] = (path.trim().match(STEP) ?? []).map((step) => step.replace(/^"|"$/g, ''));
  return keys.reduce<Expression>((object, key) => member(at, object, key), scope.use(name, at));
}
