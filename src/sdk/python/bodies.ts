// Deprecations, defaults, secrets and tokens, which Python shows only inside functions.

import { collapseWhitespace } from '../../support/text.js';
import type { Statement } from '../../syntax/python/logical-lines.js';
import { type Behaviour, type DefaultSource, emptyBehaviour, formatDefault } from '../model.js';
import { type Expression, itemsOf, parseExpression, stringsIn } from './expressions.js';

/** Inputs go by their Python names here. */
export interface ConstructorFacts extends Behaviour {
  deprecations: Map<string, string>;
  /** Those that the body insists on, whatever the signature says. */
  required: Set<string>;
}

const NONE_CHECK = /^if (\w+) is (not )?None(?: and not opts\.urn)?:$/;
const MISSING = /^raise TypeError\(.Missing required property/;
const SECRET_INPUT = /^__props__[\w.]*\[['"](\w+)['"]\] = .*\bOutput\.secret\(/;
const OPTIONS = /^\w+ = (pulumi\.ResourceOptions\([\s\S]*)/;
const SUPER_CALL = /^super\([^)]*\)\.__init__\(/;

export function readConstructors(constructors: Statement[]): ConstructorFacts {
  const facts = { ...emptyBehaviour(), deprecations: new Map<string, string>(), required: new Set<string>() };
  const visit = (statement: Statement) => {
    noteFact(statement, facts);
    statement.body.forEach(visit);
  };
  for (const { body } of constructors) body.forEach(visit);
  return facts;
}

function noteFact({ text, body }: Statement, facts: ConstructorFacts): void {
  if (body[0]) {
    const [, name, isGiven] = NONE_CHECK.exec(text) ?? [];
    if (!name) return;
    const advice = isGiven ? warningIn(body) : null;
    if (advice !== null) facts.deprecations.set(name, advice);
    if (!isGiven && MISSING.test(body[0].text)) facts.required.add(name);
    if (!isGiven && body[0].text.startsWith(`${name} = `)) {
      facts.defaults.set(name, defaultOf(alternatives(parseExpression(body[0].text.slice(name.length + 3)))));
    }
    return;
  }
  const secret = SECRET_INPUT.exec(text)?.[1];
  if (secret) facts.secrets.input.add(secret);
  // Without the class's name, every such call has one shape.
  const superCall = SUPER_CALL.test(text) && parseExpression(text.replace(SUPER_CALL, 'init('));
  if (superCall) facts.token = stringsIn(itemsOf(superCall)[0])[0] ?? null;
  const options = OPTIONS.exec(text)?.[1];
  for (const option of options ? itemsOf(parseExpression(options)) : []) {
    if (option.kind !== 'keyword') continue;
    if (option.name === 'aliases') facts.aliases.push(...stringsIn(option));
    if (option.name === 'replace_on_changes') facts.replaceOnChanges.push(...stringsIn(option));
    if (option.name === 'additional_secret_outputs') facts.secrets.output = new Set(stringsIn(option));
  }
}

/** The advice of a `warnings.warn(…, DeprecationWarning)` among the statements. */
export function warningIn(block: Statement[]): string | null {
  const warning = block.find(({ text }) => text.startsWith('warnings.warn(') && text.includes('DeprecationWarning'));
  return warning ? adviceIn(warning.text) : null;
}

export function adviceIn(call: string): string {
  return collapseWhitespace(stringsIn(parseExpression(call))[0] ?? '');
}

/** The operands of `a or b or c`. */
export function alternatives(expression: Expression): Expression[] {
  const isChoice = expression.kind === 'operation' && expression.name === 'or';
  return isChoice ? expression.items.flatMap(alternatives) : [expression];
}

export function defaultOf(fallbacks: Expression[]): string {
  const sourcesOf = (fallback: Expression): DefaultSource[] => {
    if (fallback.kind === 'literal') return [{ value: fallback.value }];
    if (fallback.name.includes('.get_env')) return stringsIn(fallback).map((variable) => ({ variable }));
    return [{ code: fallback.name }];
  };
  return formatDefault(fallbacks.flatMap(sourcesOf));
}
