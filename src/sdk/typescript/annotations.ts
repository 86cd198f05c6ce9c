// TypeScript's types and interfaces in the model's terms.
import type { Node, TSType } from 'oxc-parser';
import type { Side } from '../../report/severity.js';
import { lastPart, moduleName, nameOf } from '../../syntax/typescript/syntax.js';
import type { Member, Members } from '../model.js';
import { ANY, foreignType, type Type, UNSTATED, unionOf } from '../types.js';
import { type Block, shownIn, type Text } from './entries.js';
import { typeText } from './type-text.js';

/** The text that nodes were parsed from, and how to read the names in it. */
export interface Scope extends Text {
  /** Pulumi's name for the input type that is declared under this one. */
  inputName(declared: string): string;
}

const WRAPPERS = new Set(['Input', 'Output']);
const LISTS = new Set(['Array', 'ReadonlyArray']);
/** `input`, `core.v1` and `PodSpec` in `inputs.core.v1.PodSpec`. */
const OWN_TYPE = /^(?:types\.)?(input|output|enum)s?\.(?:(.+)\.)?(\w+)$/;

/** The properties in the body of an interface or a class. */
export function readMembers(body: Block, side: Side, scope: Scope): Members {
  const members: Members = new Map();
  for (const { node, deprecation } of shownIn(body, scope)) {
    if (node.type !== 'TSPropertySignature' && !(node.type === 'PropertyDefinition' && isPublic(node))) continue;
    const member = readMember(node, node.typeAnnotation?.typeAnnotation, side, scope);
    member.deprecation = deprecation;
    members.set(nameOf(node.key), member);
  }
  return members;
}

export function isPublic(node: { static: boolean; accessibility?: string | null; key: Node }): boolean {
  return !node.static && (node.accessibility ?? 'public') === 'public' && node.key.type !== 'PrivateIdentifier';
}

export function readMember(
  node: { start: number; optional?: unknown },
  annotation: TSType | undefined,
  side: Side,
  scope: Scope,
): Member {
  const spelling: string[] = [];
  const type = annotation ? readType(annotation, scope, spelling) : UNSTATED;
  if (node.optional && spelling[0]) spelling[0] = spelling[0].replace(/ \| undefined$/, '');
  // An input that admits `undefined` must still be written, unless it has the question mark.
  const optional = node.optional === true || (side === 'output' && spelling[0]?.includes('undefined') === true);
  return { type, spelling, optional, deprecation: null, offset: node.start };
}

export function typeArgument(node: TSType | undefined, position = 0): TSType | undefined {
  return node?.type === 'TSTypeReference' ? node.typeArguments?.params[position] : undefined;
}

function readType(node: TSType, scope: Scope, spelling: string[]): Type {
  const { form, options } = unwrap(node);
  spelling.push(form);
  return unionOf(options.map((option) => readBare(option, scope, spelling)));
}

/** Parts `Input<A | B | undefined>` into the form `Input<T | undefined>` and the options A and B. */
function unwrap(node: TSType): { form: string; options: TSType[] } {
  const inner = typeArgument(node);
  const wrapper = inner ? lastPart(nameOf(node)) : '';
  if (inner && WRAPPERS.has(wrapper)) {
    const { form, options } = unwrap(inner);
    return { form: `${wrapper}<${form}>`, options };
  }
  if (node.type !== 'TSUnionType') return { form: 'T', options: [node] };
  const defined = node.types.filter(({ type }) => type !== 'TSUndefinedKeyword');
  const parts = defined.map(unwrap);
  const form = parts.find((part) => part.form !== 'T')?.form ?? 'T';
  return {
    form: defined.length < node.types.length ? `${form} | undefined` : form,
    options: parts.flatMap(({ options }) => options),
  };
}

function readBare(node: TSType, scope: Scope, spelling: string[]): Type {
  const collection = (kind: 'list' | 'map', of: TSType): Type => ({ kind, of: readType(of, scope, spelling) });
  switch (node.type) {
    case 'TSStringKeyword':
      return { kind: 'string' };
    case 'TSNumberKeyword':
      return { kind: 'number' };
    case 'TSBooleanKeyword':
      return { kind: 'boolean' };
    case 'TSAnyKeyword':
      return ANY;
    case 'TSArrayType':
      return collection('list', node.elementType);
    case 'TSLiteralType': {
      const value = literalValue(node);
      if (value !== undefined) return { kind: 'literal', value };
      break;
    }
    case 'TSTypeLiteral': {
      const [only, ...others] = node.members;
      if (only?.type !== 'TSIndexSignature' || others.length > 0) break;
      return collection('map', only.typeAnnotation.typeAnnotation);
    }
    case 'TSTypeReference': {
      const name = nameOf(node);
      const [first, second] = node.typeArguments?.params ?? [];
      if (!first) return readReference(name, scope);
      if (LISTS.has(name)) return collection('list', first);
      if (name === 'Record' && second) return collection('map', second);
    }
  }
  return foreignType(typeText(node, scope.text));
}

export function readReference(name: string, scope: Scope): Type {
  const [, namespace, path = '', declared] = OWN_TYPE.exec(name) ?? [];
  if (declared) {
    const module = moduleName(path.split('.'));
    return { kind: 'named', module, name: namespace === 'input' ? scope.inputName(declared) : declared };
  }
  return name === 'pulumi.ID' || name === 'pulumi.URN' ? { kind: 'string' } : foreignType(lastPart(name));
}

/** Of a literal, or of the type that one is. */
export function literalValue(node: Node | undefined): string | number | boolean | undefined {
  if (node?.type === 'TSLiteralType') return literalValue(node.literal);
  if (node?.type === 'UnaryExpression' && node.operator === '-') return -Number(nameOf(node.argument));
  const value = node?.type === 'Literal' ? node.value : undefined;
  return typeof value === 'object' || typeof value === 'bigint' ? undefined : value;
}
