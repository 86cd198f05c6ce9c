// Nearly every declaration file is one resource, one function, some enums or an index, in a layout that never varies.
// Those are read here without a syntax tree. Anything unexpected gives undefined, and goes to the full parser.
// Every text here is undecoded.
import type { Side } from '../../report/report.js';
import { decoded } from '../../syntax/undecoded.js';
import { createDeclaration, type Declaration, type EnumConstant, type Members } from '../model.js';
import type { Scope } from './annotations.js';
import { Cursor } from './cursor.js';
import { memberOfType } from './member-types.js';
import type { FileScope } from './owners.js';

const IMPORT_OR_RE_EXPORT =
  /(?:(?:import|export) (?:\*(?: as \w+)?|\{[\w ,]*\}) from "[\w@./-]+"|export \{[\w ,]*\}|export (?:type \w+ =|declare const \w+: typeof) import\("[\w./-]+"\)\.\w+);/y;
const INTERFACE = /(?:export )?interface (\w+) \{/y;
const MEMBER = /(?:readonly )?(?!constructor\b)([A-Za-z_]\w*)(\??): ([^;{}]*(?:\{[^{}]*\}[^;{}]*){0,9});/y;
/** With no string or comment in its type, which therefore ends where it seems to. */
const PLAIN_MEMBER = /(?:readonly )?\w+\??: [\w.<>[\]()| ]+;/y;
const CLOSE = /\}/y;

const CLASS = /export declare class (\w+) extends pulumi\.CustomResource \{/y;
const GET =
  /static get\(name: string, id: pulumi\.Input<pulumi\.ID>, (?:state\?: (\w+State), )?opts\?: pulumi\.CustomResourceOptions\): \w+;/y;
const IS_INSTANCE = /static isInstance\(obj: any\): obj is \w+;/y;
const CONSTRUCTOR = /constructor\(name: string, args\??: (\w+Args), opts\?: pulumi\.CustomResourceOptions\);/y;

const FUNCTION =
  /export declare function (\w+)\((?:args\??: (\w+Args), )?opts\?: pulumi\.Invoke(?:Output)?Options\): (?:Promise|pulumi\.Output)<(\w+Result)>;/y;

const ENUM = /export declare const (\w+): \{/y;
const CONSTANT = /readonly ([A-Za-z_]\w*): (?:"([^"\\\r\n]*)"|(0|[1-9]\d*));/y;
const ENUM_END = /\};/y;
const ENUM_TYPE = /export type (\w+) = \(typeof \1\)\[keyof typeof \1\];/y;

type Facts = Pick<Declaration, 'kind' | 'name'> & Partial<Declaration>;

export function readGeneratedOwners(scope: FileScope): Declaration[] | undefined {
  const { text, role, module, path: file, lineAt } = scope;
  if (role === 'config') return undefined;
  const cursor = new Cursor(text);
  const owners: Declaration[] = [];
  while (cursor.take(IMPORT_OR_RE_EXPORT));
  while (!cursor.isAtEnd()) {
    if (role === 'code' && owners.length > 0) return undefined;
    const [offset, deprecation] = [cursor.offset, cursor.deprecation()];
    const read =
      role === 'enums' ? readEnum : text.startsWith('export declare class', offset) ? readResource : readFunction;
    const facts = read(cursor, scope);
    if (!facts) return undefined;
    owners.push(createDeclaration({ module, file, lineAt, offset, deprecation, ...facts }));
  }
  return owners;
}

export function readGeneratedInterface(side: Side, scope: Scope): Members | undefined {
  const cursor = new Cursor(scope.text);
  const members = cursor.take(INTERFACE) && readMembers(cursor, side, scope);
  return members && cursor.take(CLOSE) && cursor.isAtEnd() ? members : undefined;
}

function readResource(cursor: Cursor, scope: FileScope): Facts | undefined {
  const name = cursor.take(CLASS)?.[1];
  const get = name && cursor.take(GET);
  const output = get && cursor.take(IS_INSTANCE) && readMembers(cursor, 'output', scope);
  const args = output && cursor.take(CONSTRUCTOR)?.[1];
  if (!args || !cursor.take(CLOSE)) return undefined;
  const [, state] = get;
  const input = (!state || readInterface(cursor, state, 'input', scope)) && readInterface(cursor, args, 'input', scope);
  if (!input) return undefined;
  const unread = ['CustomResource', 'constructor'];
  const [hasState, companion] = [state !== undefined, `${name}.get`];
  return { kind: 'resource', name, input, output, hasState, companion, unread, ...scope.codeOf(name) };
}

function readFunction(cursor: Cursor, scope: Scope): Facts | undefined {
  const [, name, args, result] = cursor.take(FUNCTION) ?? [];
  if (!name || !result) return undefined;
  const input = args ? readInterface(cursor, args, 'input', scope) : new Map();
  const output = input && readInterface(cursor, result, 'output', scope);
  if (!output) return undefined;
  const [, twin, twinArgs] = cursor.take(FUNCTION) ?? [];
  if (twin && twin !== `${name}Output`) return undefined;
  if (twinArgs && (twinArgs === args || !readInterface(cursor, twinArgs, 'input', scope))) return undefined;
  return { kind: 'function', name, input, output, companion: twin ?? null, unread: [''] };
}

function readEnum(cursor: Cursor, { namesOnly }: Scope): Facts | undefined {
  const name = cursor.take(ENUM)?.[1];
  const constants = new Map<string, EnumConstant>();
  if (namesOnly) while (cursor.skip(CONSTANT));
  for (let constant = cursor.take(CONSTANT); constant; constant = cursor.take(CONSTANT)) {
    const [, key = '', text, number] = constant;
    constants.set(key, { value: text === undefined ? Number(number) : decoded(text), offset: constant.index });
  }
  return name && cursor.take(ENUM_END) && cursor.take(ENUM_TYPE) ? { kind: 'enum', name, constants } : undefined;
}

function readInterface(cursor: Cursor, name: string, side: Side, scope: Scope): Members | undefined {
  const members = cursor.take(INTERFACE)?.[1] === name ? readMembers(cursor, side, scope) : undefined;
  return members && cursor.take(CLOSE) && members;
}

function readMembers(cursor: Cursor, side: Side, scope: Scope): Members | undefined {
  const members: Members = new Map();
  for (;;) {
    if (scope.namesOnly && cursor.skip(PLAIN_MEMBER)) continue;
    const deprecation = cursor.deprecation();
    const match = cursor.take(MEMBER);
    if (!match) return members;
    const member = memberOfType(match[3] ?? '', match[2] === '?', side, scope);
    if (!member) return undefined;
    const { type, spelling, optional } = member;
    members.set(match[1] ?? '', { type, spelling, optional, deprecation, offset: match.index });
  }
}
