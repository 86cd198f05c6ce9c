// Enums and settings.

import { definitionsIn } from '../../syntax/python/definitions.js';
import { literalOf, operandsOf, stringsIn } from '../../syntax/python/expressions.js';
import type { Statement } from '../../syntax/python/logical-lines.js';
import { parsePythonExpression } from '../../syntax/python/parse.js';
import { dottedName } from '../../syntax/python/tree.js';
import {
  CONFIG,
  createDeclaration,
  type Declaration,
  type EnumConstant,
  emptyBehaviour,
  type Members,
} from '../model.js';
import { type Primitive, UNSTATED } from '../types.js';
import { defaultOf } from './bodies.js';
import type { ModuleScope } from './declarations.js';

/** Lists and objects are read with plain `get` too, so Python shows them as strings. */
const ACCESSOR_TYPES: Record<string, Primitive> = {
  '__config__.get_bool': 'boolean',
  '__config__.get_int': 'integer',
  '__config__.get_float': 'number',
};

export function readEnums(statements: Statement[], scope: ModuleScope): Declaration[] {
  return definitionsIn(statements).map(({ name, start: offset, body }) => {
    const constants = new Map<string, EnumConstant>();
    for (const { text, start } of body) {
      const [, constant, source] = /^(\w+)\s*=([\s\S]+)/.exec(text) ?? [];
      const value = source === undefined ? undefined : literalOf(parsePythonExpression(source));
      if (constant && value !== undefined && value !== null) constants.set(constant, { value, offset: start });
    }
    return createDeclaration({ kind: 'enum', ...scope, name, offset, constants });
  });
}

/** Each setting is one `__config__.get('name') or default`, in a property or, in older SDKs, an assignment. */
export function readConfig(statements: Statement[], scope: ModuleScope): Declaration {
  const input: Members = new Map();
  const behaviour = emptyBehaviour();
  const visit = ({ text, start: offset, body }: Statement, heading = '') => {
    for (const statement of body) visit(statement, text);
    const source = /^(?:return|\w+ =) (__config__\.get[\s\S]*)/.exec(text)?.[1];
    if (source === undefined) return;
    const [accessor, ...fallbacks] = operandsOf(parsePythonExpression(source), 'or');
    const [name] = stringsIn(accessor);
    if (accessor?.type !== 'Call' || name === undefined) return;
    // The assignments read every setting with plain `get`, whatever its type.
    const kind = ACCESSOR_TYPES[dottedName(accessor.func) ?? ''] ?? (text.startsWith('return ') ? 'string' : undefined);
    const type = kind ? { kind } : UNSTATED;
    const identifier = (/^(\w+) =/.exec(text) ?? /^def (\w+)/.exec(heading))?.[1];
    input.set(name, { type, spelling: [], optional: null, deprecation: null, offset, identifier });
    if (fallbacks.length > 0) behaviour.defaults.set(name, defaultOf(fallbacks, source));
  };
  for (const statement of statements) visit(statement);
  return createDeclaration({ kind: 'config', ...scope, name: CONFIG, offset: 0, input, behaviour: () => behaviour });
}
