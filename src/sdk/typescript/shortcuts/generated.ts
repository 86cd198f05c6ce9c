// Nearly every declaration file is one resource, one function, some enums or an index, in a layout that never varies.
// Those are read here without a syntax tree. A file with anything unexpected gets no answer, and goes to the parser.
// Every text here is undecoded: it has one character for each byte.
import type { Side } from '../../../report/severity.js';
import { decoded } from '../../../syntax/undecoded.js';
import { createDeclaration, type Declaration, type EnumConstant, type Members } from '../../model.js';
import { shortcut } from '../../shortcuts/switch.js';
import type { Scope } from '../annotations.js';
import type { FileScope } from '../declarations.js';
import { Cursor } from './cursor.js';
import { memberOfType } from './member-types.js';

/** `import * as a from "a";`, `export { A };` or `export type A = import("./a").A;`. */
const IMPORT_OR_RE_EXPORT =
  /(?:(?:import|export) (?:\*(?: as \w+)?|\{[\w ,]*\}) from "[\w@./-]+"|export \{[\w ,]*\}|export (?:type \w+ =|declare const \w+: typeof) import\("[\w./-]+"\)\.\w+);/y;
const INTERFACE = /(?:export )?interface (\w+) \{/y;
/** `readonly tags?: { [key: string]: string; };`. Captures the name, the question mark and the type. */
const MEMBER = /(?:readonly )?(?!constructor\b)([A-Za-z_]\w*)(\??): ([^;{}]*(?:\{[^{}]*\}[^;{}]*){0,9});/y;
/** `size?: pulumi.Input<number>;`. With no string or comment in its type, it ends where it seems to. */
const PLAIN_MEMBER = /(?:readonly )?\w+\??: [\w.<>[\]()| ]+;/y;
const CLOSE = /\}/y;

const CLASS = /export declare class (\w+) extends pulumi\.CustomResource \{/y;
/** Captures `BucketState`, which a resource without a lookup state lacks. */
const GET =
  /static get\(name: string, id: pulumi\.Input<pulumi\.ID>, (?:state\?: (\w+State), )?opts\?: pulumi\.CustomResourceOptions\): \w+;/y;
const IS_INSTANCE = /static isInstance\(obj: any\): obj is \w+;/y;
const CONSTRUCTOR = /constructor\(name: string, args\??: (\w+Args), opts\?: pulumi\.CustomResourceOptions\);/y;

/** `export declare function getBucket(args: GetBucketArgs, opts?: pulumi.InvokeOptions): Promise<GetBucketResult>;` */
const FUNCTION =
  /export declare function (\w+)\((?:args\??: (\w+Args), )?opts\?: pulumi\.Invoke(?:Output)?Options\): (?:Promise|pulumi\.Output)<(\w+Result)>;/y;

const ENUM = /export declare const (\w+): \{/y;
/** `readonly Large: "large";` or `readonly Two: 2;`. */
const CONSTANT = /readonly ([A-Za-z_]\w*): (?:"([^"\\\r\n]*)"|(0|[1-9]\d*));/y;
const ENUM_END = /\};/y;
const ENUM_TYPE = /export type (\w+) = \(typeof \1\)\[keyof typeof \1\];/y;

/** `export type ARN =`, but not an index's `export type Bucket = import("./bucket").Bucket`. */
const ALIAS = /export (?:declare )?type \w+ = (?!import\()/;

type Facts = Pick<Declaration, 'kind' | 'name'> & Partial<Declaration>;

export const hasNoAliases = shortcut((bytes: Buffer) => !ALIAS.test(bytes.toString('latin1')));

export const readGeneratedDeclarations = shortcut((scope: FileScope): Declaration[] | undefined => {
  const { text, role, module, path: file, lineAt } = scope;
  if (role === 'config') return undefined;
  const cursor = new Cursor(text);
  const declarations: Declaration[] = [];
  while (cursor.take(IMPORT_OR_RE_EXPORT));
  while (!cursor.isAtEnd()) {
    if (role === 'code' && declarations.length > 0) return undefined;
    const [offset, deprecation] = [cursor.offset, cursor.deprecation()];
    const read =
      role === 'enums' ? readEnum : text.startsWith('export declare class', offset) ? readResource : readFunction;
    const facts = read(cursor, scope);
    if (!facts) return undefined;
    declarations.push(createDeclaration({ module, file, lineAt, offset, deprecation, ...facts }));
  }
  return declarations;
});

export const readGeneratedInterface = shortcut((side: Side, scope: Scope): Members | undefined => {
  const cursor = new Cursor(scope.text);
  const members = cursor.take(INTERFACE) && readMembers(cursor, side, scope);
  return members && cursor.take(CLOSE) && cursor.isAtEnd() ? members : undefined;
});

function readResource(cursor: Cursor, scope: FileScope): Facts | undefined {
  const name = cursor.take(CLASS)?.[1];
  const get = name && cursor.take(GET);
  const output = get && cursor.take(IS_INSTANCE) && readMembers(cursor, 'output', scope);
  const args = output && cursor.take(CONSTRUCTOR)?.[1];
  if (!args || !cursor.take(CLOSE)) return undefined;
  const [, state] = get;
  const input = (!state || skipInterface(cursor, state, scope)) && readInterface(cursor, args, 'input', scope);
  if (!input) return undefined;
  const inheritance = { base: 'CustomResource', hasConstructor: true };
  const [hasState, companion] = [state !== undefined, `${name}.get`];
  return { kind: 'resource', name, input, output, hasState, companion, inheritance, ...scope.codeOf(name) };
}

function readFunction(cursor: Cursor, scope: Scope): Facts | undefined {
  const [, name, args, result] = cursor.take(FUNCTION) ?? [];
  if (!name || !result) return undefined;
  const input = args ? readInterface(cursor, args, 'input', scope) : new Map();
  const output = input && readInterface(cursor, result, 'output', scope);
  if (!output) return undefined;
  const [, outputForm, outputArgs] = cursor.take(FUNCTION) ?? [];
  if (outputForm && outputForm !== `${name}Output`) return undefined;
  if (outputArgs && (outputArgs === args || !skipInterface(cursor, outputArgs, scope))) return undefined;
  const positional = args ? ['args', 'opts'] : ['opts'];
  return { kind: 'function', name, input, output, positional, companion: outputForm ?? null };
}

function readEnum(cursor: Cursor): Facts | undefined {
  const name = cursor.take(ENUM)?.[1];
  const constants = new Map<string, EnumConstant>();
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

/** A resource's state and the arguments of a function's `Output` form repeat others, so only their end is needed. */
function skipInterface(cursor: Cursor, name: string, scope: Scope): boolean {
  if (cursor.take(INTERFACE)?.[1] !== name) return false;
  while (!cursor.take(CLOSE)) {
    if (cursor.take(PLAIN_MEMBER)) continue;
    const type = cursor.take(MEMBER)?.[3];
    if (type === undefined || !memberOfType(type, false, 'input', scope)) return false;
  }
  return true;
}

function readMembers(cursor: Cursor, side: Side, scope: Scope): Members | undefined {
  const members: Members = new Map();
  for (;;) {
    const deprecation = cursor.deprecation();
    const match = cursor.take(MEMBER);
    if (!match) return members;
    const member = memberOfType(match[3] ?? '', match[2] === '?', side, scope);
    if (!member) return undefined;
    const { type, spelling, optional } = member;
    members.set(match[1] ?? '', { type, spelling, optional, deprecation, offset: match.index });
  }
}
