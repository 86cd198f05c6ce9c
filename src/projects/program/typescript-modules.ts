// Imports, exports and namespaces.
import type { Node } from 'oxc-parser';
import { nameOf } from '../../compare/api/typescript/syntax.js';
import { assign, type Expression, effects, literal, member, Scope } from './expression.js';
import { DATA_FILE } from './imports.js';
import { type Context, read } from './typescript.js';
import { childrenOf } from './typescript-syntax.js';
import { readTypeName } from './typescript-types.js';

/** Undefined for any other statement. */
export function readModuleStatement(node: Node, context: Context): Expression | undefined {
  const { scope, at } = context;
  const exports = scope.use('exports');
  const exported = (name: string, place: Node, value: Expression) => assign(member(at(place), exports, name), value);
  const from = (source: Node, name: string, place: Node) => member(at(place), readImport(source, context), name);
  switch (node.type) {
    case 'ImportDeclaration':
      return effects(
        readImport(node.source, context),
        ...node.specifiers.map((specifier) => {
          const name = specifier.type === 'ImportSpecifier' ? nameOf(specifier.imported) : 'default';
          const isWhole = specifier.type === 'ImportNamespaceSpecifier';
          const value = isWhole ? readImport(node.source, context) : from(node.source, name, specifier);
          return assign(scope.declare(specifier.local.name), value);
        }),
      );
    case 'TSImportEqualsDeclaration': {
      const { moduleReference: source } = node;
      const isRequire = source.type === 'TSExternalModuleReference';
      const value = isRequire ? readImport(source.expression, context) : readTypeName(source, context);
      return assign(scope.declare(node.id.name), value);
    }
    case 'ExportNamedDeclaration':
      return effects(
        read(node.declaration, context),
        ...declaredBy(node.declaration).map((name) => exported(name, node, scope.use(name))),
        ...node.specifiers.map(({ local, exported: name }) =>
          exported(nameOf(name), name, node.source ? from(node.source, nameOf(local), local) : read(local, context)),
        ),
      );
    case 'ExportAllDeclaration': {
      const source = readImport(node.source, context);
      return node.exported ? exported(nameOf(node.exported), node, source) : assign(exports, source);
    }
    case 'ExportDefaultDeclaration':
      return exported('default', node, read(node.declaration, context));
    case 'TSExportAssignment':
      return assign(exports, read(node.expression, context));
    case 'TSModuleDeclaration': {
      const inner = { at, scope: new Scope(scope) };
      const namespace = assign(inner.scope.declare('exports'), literal(at(node), []));
      return effects(assign(scope.declare(nameOf(node.id)), namespace), read(node.body, inner));
    }
    case 'TSEnumDeclaration': {
      const entries = node.body.members.map(({ id, initializer }) => {
        return { at: at(id), key: nameOf(id), value: initializer ? read(initializer, context) : effects() };
      });
      return assign(scope.declare(node.id.name), literal(at(node), entries));
    }
    default:
      return undefined;
  }
}

export function readImport(source: Node | undefined, context: Context): Expression {
  const specifier = read(source, context);
  if (!source || (specifier.kind !== 'constant' && DATA_FILE.test(endOf(source)))) return effects(specifier);
  return { kind: 'import', at: context.at(source), specifier };
}

/** The written end of a path that is put together by a template, `+` or `path.join`. */
function endOf(node: Node | undefined): string {
  if (node?.type === 'TemplateLiteral') return node.quasis.at(-1)?.value.raw ?? '';
  if (node?.type === 'BinaryExpression') return endOf(node.right);
  if (node?.type === 'CallExpression') return endOf(node.arguments.at(-1));
  return node?.type === 'Literal' ? String(node.value) : '';
}

function declaredBy(node: Node | null): string[] {
  if (!node) return [];
  if (node.type === 'Identifier') return [node.name];
  if (node.type === 'Property') return declaredBy(node.value);
  if (node.type === 'AssignmentPattern') return declaredBy(node.left);
  if ('id' in node) return declaredBy(node.id);
  return node.type === 'TSTypeAnnotation' ? [] : childrenOf(node).flatMap(declaredBy);
}
