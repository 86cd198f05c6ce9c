// Imports, exports and namespaces.
import type { Node } from 'oxc-parser';
import { nameOf } from '../../../syntax/typescript/syntax.js';
import { after, assign, type Expression, effects, literal, member } from '../expression.js';
import { VariableScope } from '../scope.js';
import type { NodeReader, ScriptContext } from './context.js';
import { DATA_FILE } from './resolve.js';
import { childrenOf } from './tree.js';
import { readTypeName } from './types.js';

/** Undefined for any other statement. */
export function readModuleStatement(node: Node, context: ScriptContext, read: NodeReader): Expression | undefined {
  const { scope, at } = context;
  const exports = scope.use('exports');
  const exported = (name: string, place: Node, value: Expression) => assign(member(at(place), exports, name), value);
  const load = (source: Node) => readImport(source, context, read, bringsOnlyTypes(node));
  const from = (source: Node, name: string, place: Node) => member(at(place), load(source), name);
  switch (node.type) {
    case 'ImportDeclaration':
      return effects(
        load(node.source),
        ...node.specifiers.map((specifier) => {
          const name = specifier.type === 'ImportSpecifier' ? nameOf(specifier.imported) : 'default';
          const isWhole = specifier.type === 'ImportNamespaceSpecifier';
          const value = isWhole ? load(node.source) : from(node.source, name, specifier);
          return assign(scope.declare(specifier.local.name), value);
        }),
      );
    case 'TSImportEqualsDeclaration': {
      const { moduleReference: source } = node;
      const isRequire = source.type === 'TSExternalModuleReference';
      const value = isRequire ? load(source.expression) : readTypeName(source, context);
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
      const source = load(node.source);
      return node.exported ? exported(nameOf(node.exported), node, source) : assign(exports, source);
    }
    case 'ExportDefaultDeclaration':
      return exported('default', node, read(node.declaration, context));
    case 'TSExportAssignment':
      return assign(exports, read(node.expression, context));
    case 'TSModuleDeclaration': {
      const inner = { at, scope: new VariableScope(scope) };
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

function bringsOnlyTypes(node: Node): boolean {
  if ('importKind' in node && node.importKind === 'type') return true;
  if ('exportKind' in node && node.exportKind === 'type') return true;
  return 'specifiers' in node && node.specifiers.length > 0 && node.specifiers.every(bringsOnlyTypes);
}

export function readImport(
  source: Node | undefined,
  context: ScriptContext,
  read: NodeReader,
  typesOnly = false,
): Expression {
  const specifier = read(source, context);
  if (!source) return effects();
  const at = context.at(source);
  if (specifier.kind === 'constant') return { kind: 'import', at, specifier, typesOnly };
  if (DATA_FILE.test(endOf(source))) return effects(specifier);
  // `./stacks/${name}` stands for every file whose path starts in that way.
  const start = startOf(source);
  if (!/^\.\.?\//.test(start)) return { kind: 'import', at, specifier };
  return { kind: 'import', at, specifier: after(specifier, { kind: 'constant', value: `${start}*` }) };
}

/** The written start of a path that is put together by a template or `+`. */
function startOf(node: Node): string {
  if (node.type === 'TemplateLiteral') return node.quasis[0]?.value.raw ?? '';
  if (node.type === 'BinaryExpression') return startOf(node.left);
  return node.type === 'Literal' ? String(node.value) : '';
}

/** The written end of a path that is put together by a template, `+` or `path.join`. */
function endOf(node: Node | undefined): string {
  if (node?.type === 'TemplateLiteral') return node.quasis.at(-1)?.value.raw ?? '';
  if (node?.type === 'BinaryExpression') return endOf(node.right);
  if (node?.type === 'CallExpression') return endOf(node.arguments.at(-1));
  return node?.type === 'Literal' ? String(node.value) : '';
}

/** The names that a declaration or a destructuring pattern declares. */
function declaredBy(node: Node | null): string[] {
  if (!node) return [];
  if (node.type === 'Identifier') return [node.name];
  if (node.type === 'Property') return declaredBy(node.value);
  if (node.type === 'AssignmentPattern') return declaredBy(node.left);
  if ('id' in node) return declaredBy(node.id);
  return node.type === 'TSTypeAnnotation' ? [] : childrenOf(node).flatMap(declaredBy);
}
