// A type is read as an expression for a value of that type, so that types and values are followed alike.
import type { Node } from 'oxc-parser';
import { lastPart, nameOf } from '../../../syntax/typescript/syntax.js';
import {
  type Assurance,
  after,
  collectionType,
  type Expression,
  effects,
  either,
  type LiteralEntry,
  literal,
  member,
  numbered,
} from '../expression.js';
import type { ScriptContext } from './context.js';
import { childrenOf } from './tree.js';

// Array, ReadonlySet, Record
const COLLECTIONS = /^(?:(?:Readonly)?(?:Array|Set|Map)|Iterable|Record)$/;
/** Types that are followed as their first argument. */
const WRAPPERS = /^(?:Input|Output|OutputInstance|Promise|Awaited|Unwrap|Readonly|Required|NonNullable)$/;
/** Types that may lack properties which their first argument requires. */
const SUBSETS = /^(?:Partial|Omit|Pick)$/;

export function readType(node: Node | null | undefined, context: ScriptContext): Expression {
  if (!node) return either();
  const at = context.at(node);
  const child = (part: Node | null | undefined) => readType(part, context);
  switch (node.type) {
    case 'TSTypeAnnotation':
    case 'TSTypeAliasDeclaration':
    case 'TSTypeOperator':
    case 'TSOptionalType':
      return child(node.typeAnnotation);
    case 'TSTypeReference':
      return readReference(node.typeName, node.typeArguments?.params ?? [], context);
    case 'TSInterfaceHeritage':
      return readReference(node.expression, node.typeArguments?.params ?? [], context);
    case 'TSImportType': {
      const specifier = { kind: 'constant', value: nameOf(node.source) } as const;
      const module = { kind: 'import', at: context.at(node.source), specifier, typesOnly: true } as const;
      return { kind: 'instance', type: readTypeName(node.qualifier, context, module) };
    }
    case 'TSTypeQuery':
      return readTypeName(node.exprName, context);
    case 'TSArrayType':
      return collectionType(at, 'list', child(node.elementType), assuranceOf(node.elementType));
    case 'TSTupleType':
      return literal(at, numbered(node.elementTypes.map((type) => ({ at, value: child(type) }))), 'shape');
    case 'TSUnionType':
    case 'TSIntersectionType':
      return either(...node.types.map(child));
    case 'TSUndefinedKeyword':
    case 'TSNullKeyword':
      return either();
    case 'TSIndexedAccessType':
      return member(at, child(node.objectType), keysIn(node.indexType)[0] ?? null);
    case 'TSTypeLiteral':
      return { ...literal(at, readMembers(node.members, context), 'shape'), form: 'map' };
    case 'TSInterfaceDeclaration':
      return either(literal(at, readMembers(node.body.body, context), 'shape'), ...node.extends.map(child));
    default:
      return after(effects(...childrenOf(node).map(child)), either());
  }
}

/** `a.b.C`, from the scope or else from `root`. */
export function readTypeName(node: Node | null, context: ScriptContext, root?: Expression): Expression {
  if (!node) return root ?? either();
  const within = (left: Node, right: Node) =>
    member(context.at(right), readTypeName(left, context, root), nameOf(right));
  if (node.type === 'TSQualifiedName') return within(node.left, node.right);
  // The base of an interface is parsed as an expression.
  if (node.type === 'MemberExpression') return within(node.object, node.property);
  if (root) return member(context.at(node), root, nameOf(node));
  if (node.type === 'ThisExpression') return context.scope.use('this');
  return node.type === 'Identifier' ? context.scope.use(node.name, context.at(node)) : effects(readType(node, context));
}

function readReference(name: Node, parameters: Node[], context: ScriptContext): Expression {
  const at = context.at(name);
  const generic = lastPart(nameOf(name));
  const types = parameters.map((parameter) => readType(parameter, context));
  const [first] = types;
  if (first && WRAPPERS.test(generic)) return first;
  if (first && generic === 'InstanceType') return { kind: 'instance', type: first };
  if (first && generic === 'ReturnType') return { kind: 'returned', callee: first };
  if (first && COLLECTIONS.test(generic)) {
    const form = /Record|Map/.test(generic) ? 'map' : 'list';
    return collectionType(at, form, types.at(-1) ?? first, assuranceOf(parameters.at(-1)));
  }
  if (first && SUBSETS.test(generic)) {
    const picked = generic === 'Pick' ? keysIn(parameters[1]).map((key) => member(at, first, key)) : [];
    return after(effects(...picked), { kind: 'instance', type: first, partial: true });
  }
  return after(effects(...types), { kind: 'instance', type: readTypeName(name, context) });
}

/** The keys in `'a' | 'b'`. */
function keysIn(node: Node | undefined): string[] {
  if (node?.type === 'TSUnionType') return node.types.flatMap(keysIn);
  return node?.type === 'TSLiteralType' ? [nameOf(node.literal)] : [];
}

function readMembers(members: Node[], context: ScriptContext): LiteralEntry[] {
  return members.map((node) => {
    const at = context.at(node);
    if (node.type !== 'TSIndexSignature' && node.type !== 'TSPropertySignature') {
      return { at, key: 'key' in node ? nameOf(node.key) : '', value: readType(node, context) };
    }
    const isProperty = node.type === 'TSPropertySignature';
    const assures = isProperty && node.optional ? undefined : assuranceOf(node.typeAnnotation);
    return { at, key: isProperty ? nameOf(node.key) : null, value: readType(node.typeAnnotation, context), assures };
  });
}

/** Undefined for a type that may admit a missing value. */
export function assuranceOf(node: Node | null | undefined): Assurance | undefined {
  switch (node?.type) {
    case 'TSTypeAnnotation':
      return assuranceOf(node.typeAnnotation);
    case 'TSStringKeyword':
      return 'string';
    case 'TSNumberKeyword':
      return 'number';
    case 'TSBooleanKeyword':
      return 'boolean';
    case 'TSArrayType':
    case 'TSTypeLiteral':
      return 'present';
    case 'TSTypeReference': {
      const generic = lastPart(nameOf(node.typeName));
      if (WRAPPERS.test(generic)) return assuranceOf(node.typeArguments?.params[0]);
      return COLLECTIONS.test(generic) ? 'present' : undefined;
    }
    default:
      return undefined;
  }
}
