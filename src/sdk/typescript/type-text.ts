// One way to write a type that the model has no place for, so that a respelled type equals its former self.
import type { Node } from 'oxc-parser';
import { lastPart, nameOf, sourceOf } from '../../syntax/typescript/syntax.js';
import { annotationOf } from './entries.js';

/** Without qualifiers or the names of parameters, and with options and members in order. */
export function typeText(node: Node, text: string): string {
  const write = (part: Node | undefined) => (part ? typeText(part, text) : 'any');
  const applied = (name: string, list: { params: Node[] } | null) => {
    const args = list?.params.map(write) ?? [];
    if (name === 'Record' && args[0] === 'string') return `{ [key: string]: ${args[1]} }`;
    return args.length > 0 ? `${lastPart(name)}<${args.join(', ')}>` : lastPart(name);
  };
  const suffixOf = (declared: Node) => {
    const type = write(annotationOf(declared));
    const isOptional = 'optional' in declared && declared.optional;
    return isOptional ? `?: ${type.replace(/ \| undefined$/, '')}` : `: ${type}`;
  };

  switch (node.type) {
    case 'TSTypeReference':
      return applied(nameOf(node), node.typeArguments);
    case 'TSInterfaceHeritage':
      return applied(nameOf(node.expression), node.typeArguments);
    case 'TSImportType':
      return node.qualifier ? applied(nameOf(node.qualifier), node.typeArguments) : sourceOf(node, text);
    case 'TSArrayType':
      return `Array<${write(node.elementType)}>`;
    case 'TSTupleType':
      return `[${node.elementTypes.map(write).join(', ')}]`;
    case 'TSUnionType':
      return node.types.map(write).sort(undefinedLast).join(' | ');
    case 'TSIntersectionType':
      return `(${node.types.map(write).sort().join(') & (')})`;
    case 'TSTypeLiteral':
      return `{ ${node.members.map(write).sort().join('; ')} }`;
    case 'TSPropertySignature':
      return nameOf(node.key) + suffixOf(node);
    case 'TSIndexSignature':
      return `[key${node.parameters.map(suffixOf).join()}]${suffixOf(node)}`;
    case 'TSFunctionType': {
      const parameters = node.params.map((each) => (each.type === 'RestElement' ? '..._' : '_') + suffixOf(each));
      return `((${parameters.join(', ')}) => ${write(node.returnType.typeAnnotation)})`;
    }
    default:
      return sourceOf(node, text).replaceAll("'", '"').replaceAll('; }', ' }');
  }
}

function undefinedLast(a: string, b: string): number {
  return Number(a === 'undefined') - Number(b === 'undefined') || (a < b ? -1 : 1);
}
