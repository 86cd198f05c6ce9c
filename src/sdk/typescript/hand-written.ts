// TypeScript's functions, classes, interfaces, aliases and constants, as parts that can be compared one by one.
import type { Class, Node, TSType, TSTypeAnnotation } from 'oxc-parser';
import { lastPart, nameOf, sourceOf } from '../../syntax/typescript/syntax.js';
import { CONSTRUCTOR, createPart, type HandWritten, type Parameter, type Part, textPart } from '../hand-written.js';
import { literalValue, readMember, type Scope } from './annotations.js';
import { annotationOf, type Block, bindingOf, shownIn, withoutAssertions } from './entries.js';
import { typeText } from './type-text.js';

interface Callable {
  params: Node[];
  returnType?: TSTypeAnnotation | null;
  typeParameters?: Node | null;
}

export function formOf({ type }: Node): HandWritten['form'] {
  if (type === 'TSDeclareFunction' || type === 'FunctionDeclaration') return 'function';
  if (type === 'ClassDeclaration') return 'class';
  return type === 'VariableDeclarator' || type === 'TSEnumDeclaration' ? 'constant' : 'type';
}

export function partsOf(node: Node, scope: Scope): Part[] {
  const generics = 'typeParameters' in node && node.typeParameters ? [opaque(node.typeParameters, scope)] : [];
  switch (node.type) {
    case 'TSDeclareFunction':
    case 'FunctionDeclaration':
      return [callPart(node, node.start, scope)];
    case 'ClassDeclaration':
      return [...generics, ...headOf(node), ...partsIn(node.body, scope)];
    case 'TSInterfaceDeclaration':
      return [...generics, ...node.extends.map((each) => base(each, scope)), ...partsIn(node.body, scope)];
    case 'TSTypeAliasDeclaration':
      return [...generics, ...partsOfType(node.typeAnnotation, scope)];
    case 'TSEnumDeclaration':
      return node.body.members.map((each) => valuePart(each, each.initializer, scope, { name: nameOf(each.id) }));
    case 'VariableDeclarator': {
      const [annotation, value] = [annotationOf(node.id), node.init && withoutAssertions(node.init)];
      if (annotation) return partsOfType(annotation, scope);
      if (value?.type === 'ObjectExpression') return partsIn({ start: value.start, body: value.properties }, scope);
      return [valuePart(node, value, scope, { kind: 'meaning' })];
    }
    default:
      return [opaque(node, scope)];
  }
}

function headOf({ abstract, superClass, start }: Class): Part[] {
  const bases = superClass ? [textPart('base', lastPart(nameOf(superClass)), superClass.start)] : [];
  return abstract ? [...bases, textPart('opaque', 'abstract', start)] : bases;
}

/** `Base & { size: number }` has the parts of `interface … extends Base { size: number }`. */
function partsOfType(type: TSType, scope: Scope): Part[] {
  if (type.type === 'TSIntersectionType') {
    return type.types.flatMap((each) => (each.type === 'TSTypeLiteral' ? partsOfType(each, scope) : base(each, scope)));
  }
  if (type.type === 'TSTypeLiteral' && type.members.some((member) => member.type !== 'TSIndexSignature')) {
    return partsIn({ start: type.start, body: type.members }, scope);
  }
  return [createPart('meaning', readMember({ start: type.start }, type, 'input', scope))];
}

function partsIn(block: Block, scope: Scope): Part[] {
  return shownIn(block, scope).flatMap(({ node, deprecation }) => partsOfMember(node, deprecation, scope));
}

/** Usually one. A private member has none, and a source's constructor may declare properties too. */
export function partsOfMember(node: Node, deprecation: string | null, scope: Scope): Part[] {
  if (node.type === 'StaticBlock') return [];
  if (!('key' in node) || !nameOf(node.key)) return isPrivate(node) ? [] : [opaque(node, scope)];
  const facts = { name: nameOf(node.key), modifiers: modifiersOf(node), deprecation };
  const isMethod = node.type === 'MethodDefinition' || node.type === 'TSAbstractMethodDefinition';
  if (!isMethod && node.type !== 'TSMethodSignature') {
    return isPrivate(node) ? [] : [valuePart(node, 'value' in node ? node.value : null, scope, facts)];
  }
  const callable = node.type === 'TSMethodSignature' ? node : node.value;
  const properties = node.kind === 'constructor' ? parameterProperties(callable.params, scope) : [];
  if (isPrivate(node)) return properties;
  if (node.kind === 'set') return [callPart(callable, node.start, scope, { ...facts, modifiers: 'set' })];
  const call = callPart(callable, node.start, scope, { ...facts, optional: node.optional === true });
  if (node.kind === 'get') return [{ ...call, kind: 'property' }];
  return [node.kind === 'constructor' ? { ...call, name: CONSTRUCTOR } : call, ...properties];
}

function parameterProperties(params: Node[], scope: Scope): Part[] {
  return params.flatMap((param) => {
    if (param.type !== 'TSParameterProperty' || isPrivate(param)) return [];
    const declared = param.parameter.type === 'AssignmentPattern' ? param.parameter.left : param.parameter;
    return valuePart(declared, null, scope, { name: nameOf(declared), modifiers: modifiersOf(param) });
  });
}

function isPrivate(node: Node): boolean {
  if ('key' in node && node.key.type === 'PrivateIdentifier') return true;
  return 'accessibility' in node && node.accessibility === 'private';
}

function modifiersOf(node: Node): string {
  const isProtected = 'accessibility' in node && node.accessibility === 'protected';
  const isStatic = 'static' in node && node.static;
  const isAbstract = node.type.startsWith('TSAbstract');
  return [isProtected && 'protected', isStatic && 'static', isAbstract && 'abstract'].filter(Boolean).join(' ');
}

export function callPart(callable: Callable, start: number, scope: Scope, facts: Partial<Part> = {}): Part {
  const { params, returnType, typeParameters } = callable;
  const result = readMember({ start }, returnType?.typeAnnotation, 'output', scope);
  const modifiers = (facts.modifiers ?? '') + (typeParameters ? sourceOf(typeParameters, scope.text) : '');
  const parameters = params.map((param, position): Parameter => {
    const binding = bindingOf(param) ?? param;
    const member = readMember(binding, annotationOf(binding), 'input', scope);
    const common = { ...member, isPositional: true, fallback: null };
    if (binding.type === 'RestElement') return { ...common, name: nameOf(binding.argument), optional: true };
    return { ...common, name: nameOf(binding) || `argument${position + 1}` };
  });
  return createPart('call', result, { ...facts, modifiers, parameters });
}

/** Where no type is stated, as in `readonly protocol = "tcp"`, a literal value is one. */
function valuePart(node: Node, value: Node | null, scope: Scope, facts: Partial<Part>): Part {
  const annotation = annotationOf(node);
  const member = readMember(node, annotation, 'input', scope);
  const literal = annotation ? undefined : literalValue(value ?? undefined);
  const type = literal === undefined ? member.type : ({ kind: 'literal', value: literal } as const);
  return createPart('property', { ...member, type }, facts);
}

export function base(node: Node, { text }: Scope): Part {
  return textPart('base', typeText(node, text), node.start);
}

function opaque(node: Node, { text }: Scope): Part {
  return textPart('opaque', typeText(node, text), node.start);
}
