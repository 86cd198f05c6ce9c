// What a file or a class shows to programs. A source is read as the declarations that the compiler would write for it.
import type { Node, TSType } from 'oxc-parser';
import { deprecationIn, nameOf } from '../../syntax/typescript/syntax.js';

export interface Text {
  text: string;
  /** Whether it is a `.ts` file, which has code and private declarations among the others. */
  isSource?: boolean;
}

export interface Block {
  start: number;
  body: Node[];
}

/** One named thing in a file's syntax. Several, such as a class and its `Args`, make one declaration. */
export interface Entry {
  node: Node;
  /** Qualified by any namespace that holds it. */
  name: string;
  deprecation: string | null;
  isExported?: boolean;
  /** `./cluster`, for what stands in `declare module "./cluster"`. */
  augments?: string | undefined;
}

/** The generator's `tsconfig.json` has the compiler leave out what this tag marks. */
const INTERNAL = /[*\s]@internal\b/;
/** An index's `Bucket: typeof import("./bucket").Bucket`, and its `type Bucket = import("./bucket").Bucket`. */
const RE_EXPORT = /^[\w ]+[:=] (?:typeof )?import\("[^"]*"\)\.\w+(?: = null as any)?;?$/;

/** A block's statements or members, each with the advice of its `@deprecated` tag. */
export function shownIn({ start, body }: Block, { text, isSource }: Text): Pick<Entry, 'node' | 'deprecation'>[] {
  return body.flatMap((node, index) => {
    const previous = body[index - 1];
    const comments = text.slice(previous?.end ?? start, node.start);
    const isHidden = isSource && (INTERNAL.test(comments) || implementsOverloads(node, previous));
    return isHidden ? [] : { node, deprecation: deprecationIn(comments) };
  });
}

/** After overloads, the signature that has the body is not one that programs can call. */
function implementsOverloads(node: Node, previous: Node | undefined): boolean {
  const callable = (statement: Node) => {
    const declared = declaredBy(statement);
    if (declared?.type === 'MethodDefinition') return { name: nameOf(declared.key), body: declared.value.body };
    const isFunction = declared?.type === 'FunctionDeclaration' || declared?.type === 'TSDeclareFunction';
    return isFunction ? { name: nameOf(declared.id), body: declared.body } : undefined;
  };
  const [own, overload] = [callable(node), previous && callable(previous)];
  return Boolean(own?.body && overload && !overload.body && overload.name === own.name);
}

export function declaredBy(statement: Node): Node | null {
  const isExport = statement.type === 'ExportNamedDeclaration' || statement.type === 'ExportDefaultDeclaration';
  return isExport ? statement.declaration : statement;
}

export function entriesIn(statements: Node[], file: Text): Entry[] {
  return entriesBelow({ start: 0, body: statements }, file, {
    prefix: '',
    isAmbient: !file.isSource,
    isExported: true,
  });
}

interface Surroundings extends Pick<Entry, 'isExported' | 'augments'> {
  prefix: string;
  isAmbient: boolean;
}

function entriesBelow(block: Block, file: Text, around: Surroundings): Entry[] {
  const { prefix, isAmbient, augments } = around;
  const lists = block.body.flatMap((node) => (node.type === 'ExportNamedDeclaration' && !node.declaration ? node : []));
  const listed = new Set(lists.flatMap(({ specifiers }) => specifiers.map(({ local }) => nameOf(local))));
  // Declarations export all that they hold, unless they have a list of exports, which may be empty.
  const exportsAll = isAmbient && lists.length === 0;

  return shownIn(block, file).flatMap(({ node: statement, deprecation }): Entry[] => {
    const node = declaredBy(statement);
    const exports = (name: string) => around.isExported && (exportsAll || node !== statement || listed.has(name));
    if (node?.type === 'TSModuleDeclaration') {
      const name = nameOf(node.id);
      const own = node.id.type === 'Literal' ? { augments: name, isExported: true } : { isExported: exports(name) };
      const inside = { prefix: `${prefix}${name}.`, isAmbient: isAmbient || node.declare, augments, ...own };
      return node.body ? entriesBelow(node.body, file, inside) : [];
    }
    const parts: Node[] = node?.type === 'VariableDeclaration' ? node.declarations : node ? [node] : [];
    return parts.flatMap((part) => {
      if (!('id' in part) || isReExport(part, file.text)) return [];
      const isExported = exports(nameOf(part.id));
      if (file.isSource && !isExported && isValue(part)) return [];
      return { node: part, name: prefix + nameOf(part.id), deprecation, isExported, augments };
    });
  });
}

function isValue({ type }: Node): boolean {
  return type === 'VariableDeclarator' || type === 'FunctionDeclaration' || type === 'TSDeclareFunction';
}

function isReExport(node: Node, text: string): boolean {
  if (node.type !== 'VariableDeclarator' && node.type !== 'TSTypeAliasDeclaration') return false;
  return RE_EXPORT.test(text.slice(node.start, node.end));
}

/** What a parameter declares: `size?: number` in a source's `public size: number = 1`, or `...sizes`. */
export function bindingOf(parameter: Node | undefined): Node | undefined {
  if (parameter?.type === 'TSParameterProperty') return bindingOf(parameter.parameter);
  return parameter?.type === 'AssignmentPattern' ? Object.assign({}, parameter.left, { optional: true }) : parameter;
}

export function annotationOf(node: Node | undefined): TSType | undefined {
  const annotation = node && 'typeAnnotation' in node ? node.typeAnnotation : undefined;
  return annotation?.type === 'TSTypeAnnotation' ? annotation.typeAnnotation : undefined;
}

/** An expression without the assertions around it: `"a"` for `<any>"a"` or `"a" as const`. */
export function withoutAssertions(node: Node): Node {
  const isAssertion =
    node.type === 'TSAsExpression' || node.type === 'TSTypeAssertion' || node.type === 'TSNonNullExpression';
  return isAssertion ? withoutAssertions(node.expression) : node;
}
