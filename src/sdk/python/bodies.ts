// Deprecations, defaults, secrets and tokens, which Python shows only inside functions.
import { collapseWhitespace } from '../../support/text.js';
import { literalOf, operandsOf, stringsIn } from '../../syntax/python/expressions.js';
import type { Statement } from '../../syntax/python/logical-lines.js';
import { parsePythonExpression } from '../../syntax/python/parse.js';
import { dottedName, type PythonExpression } from '../../syntax/python/tree.js';
import { type Behaviour, type DefaultSource, emptyBehaviour, formatDefault } from '../model.js';

/** Inputs go by their Python names here. */
export interface ConstructorFacts extends Behaviour {
  deprecations: Map<string, string>;
  /** Those that the body insists on, whatever the signature says. */
  required: Set<string>;
}

/** `if size is None:` or `if size is not None and not opts.urn:`. */
const NONE_CHECK = /^if (\w+) is (not )?None(?: and not opts\.urn)?:$/;
const MISSING = /^raise TypeError\(.Missing required property/;
/** `__props__.__dict__["key"] = None if key is None else pulumi.Output.secret(key)`. */
const SECRET_INPUT = /^__props__[\w.]*\[['"](\w+)['"]\] = .*\bOutput\.secret\(/;
/** `alias_opts = pulumi.ResourceOptions(aliases=[…])`. */
const OPTIONS = /^\w+ = (pulumi\.ResourceOptions\([\s\S]*)/;
/** `super(Bucket, __self__).__init__(`, whose first argument is the token. */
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
      const value = body[0].text.slice(`${name} = `.length);
      facts.defaults.set(name, defaultOf(operandsOf(parsePythonExpression(value), 'or'), value));
    }
    return;
  }
  const secret = SECRET_INPUT.exec(text)?.[1];
  if (secret) facts.secrets.input.add(secret);
  const superCall = SUPER_CALL.test(text) && callIn(text);
  if (superCall) facts.token = stringsIn(superCall.args[0] ?? superCall.keywords[0])[0] ?? null;
  const options = OPTIONS.exec(text)?.[1];
  if (options === undefined) return;
  for (const { name, value } of callIn(options)?.keywords ?? []) {
    if (name === 'aliases') facts.aliases.push(...stringsIn(value));
    if (name === 'replace_on_changes') facts.replaceOnChanges.push(...stringsIn(value));
    if (name === 'additional_secret_outputs') facts.secrets.output = new Set(stringsIn(value));
  }
}

function callIn(source: string) {
  const expression = parsePythonExpression(source);
  return expression.type === 'Call' ? expression : undefined;
}

/** The advice of a `warnings.warn(…, DeprecationWarning)` among the statements. */
export function warningIn(block: Statement[]): string | null {
  const warning = block.find(({ text }) => text.startsWith('warnings.warn(') && text.includes('DeprecationWarning'));
  return warning ? adviceIn(warning.text) : null;
}

export function adviceIn(call: string): string {
  return collapseWhitespace(stringsIn(parsePythonExpression(call))[0] ?? '');
}

/** `source` is the text that the fallbacks were parsed from. */
export function defaultOf(fallbacks: PythonExpression[], source: string): string {
  const sourcesOf = (fallback: PythonExpression): DefaultSource[] => {
    const value = literalOf(fallback);
    if (value !== undefined) return [{ value }];
    const callee = fallback.type === 'Call' ? dottedName(fallback.func) : undefined;
    if (callee?.includes('.get_env')) return stringsIn(fallback).map((variable) => ({ variable }));
    return [{ code: callee ?? collapseWhitespace(source.slice(fallback.start, fallback.end)) }];
  };
  return formatDefault(fallbacks.flatMap(sourcesOf));
}
