// The resources, functions, enums and settings that one .d.ts file declares.
import type { Class, Function as FunctionNode, Node, TSInterfaceDeclaration, TSType } from 'oxc-parser';
import type { Side } from '../../report/severity.js';
import type { LineFinder } from '../../support/text.js';
import { capitalised } from '../../support/words.js';
import { deprecationIn, lastPart, nameOf, parse, sourceOf } from '../../syntax/typescript/syntax.js';
import { CONFIG, createDeclaration, type Declaration, type EnumConstant, type Members } from '../model.js';
import { isPublic, literalValue, readMember, readMembers, type Scope, typeArgument } from './annotations.js';

export interface FileScope extends Scope {
  path: string;
  module: string;
  lineAt: LineFinder;
  role: 'config' | 'enums' | 'code';
  codeOf(name: string): Pick<Declaration, 'behaviour' | 'behaviourFingerprint'>;
}

/** One named thing in the file's syntax. Several, such as a class and its `Args`, make one declaration. */
interface Entry {
  node: Node;
  /** Qualified by any namespace that holds it. */
  name: string;
  deprecation: string | null;
}

interface FileContext extends FileScope {
  interfaces: Map<string, TSInterfaceDeclaration>;
  /** The entries that are accounted for, as part of a declaration or as the generator's plumbing. */
  consumed: Set<string>;
}

export function readDeclarations(scope: FileScope): Declaration[] {
  const entries = entriesIn(parse(scope.text, 'dts'), '', scope.text);
  if (scope.role === 'config') return [readConfig(entries, scope)];
  if (scope.role === 'enums') return entries.flatMap((entry) => readEnum(entry, scope) ?? []);

  const file: FileContext = { ...scope, interfaces: new Map(), consumed: new Set() };
  for (const { node, name } of entries) if (node.type === 'TSInterfaceDeclaration') file.interfaces.set(name, node);
  const declarations: Declaration[] = [];
  for (const entry of entries) {
    const { node, name } = entry;
    if (file.consumed.has(name)) continue;
    if (node.type === 'ClassDeclaration' && nameOf(node.superClass).endsWith('Resource')) {
      declarations.push(readResource(node, entry, file));
    } else if (node.type === 'TSDeclareFunction' && isInvoke(node, file)) {
      declarations.push({ ...readFunction(node, entry, file), companion: takeOutputForm(name, entries, file) });
    }
  }
  return [...declarations, ...handWritten(entries, file)];
}

function entriesIn(block: { start: number; body: Node[] }, prefix: string, text: string): Entry[] {
  let previousEnd = prefix ? block.start : 0;
  return block.body.flatMap((statement): Entry[] => {
    const deprecation = deprecationIn(text.slice(previousEnd, statement.start));
    previousEnd = statement.end;
    const isExport = statement.type === 'ExportNamedDeclaration' || statement.type === 'ExportDefaultDeclaration';
    const node = isExport ? statement.declaration : statement;
    if (node?.type === 'TSModuleDeclaration') {
      return node.body ? entriesIn(node.body, `${prefix}${nameOf(node.id)}.`, text) : [];
    }
    const nodes: Node[] = node?.type === 'VariableDeclaration' ? node.declarations : node ? [node] : [];
    return nodes.flatMap((part) =>
      'id' in part && !isReExport(part, text) ? [{ node: part, name: prefix + nameOf(part.id), deprecation }] : [],
    );
  });
}

/** Index files load lazily through `const Bucket: typeof import("./bucket").Bucket`, and a type alias to match. */
function isReExport(node: Node, text: string): boolean {
  if (node.type !== 'VariableDeclarator' && node.type !== 'TSTypeAliasDeclaration') return false;
  return /^[\w ]+[:=] (?:typeof )?import\("[^"]*"\)\.\w+;?$/.test(text.slice(node.start, node.end));
}

function place(kind: Declaration['kind'], { node, name, deprecation }: Entry, { module, path, lineAt }: FileScope) {
  return { kind, module, name, file: path, offset: node.start, lineAt, deprecation };
}

function annotationOf(node: Node | undefined): TSType | undefined {
  const annotation = node && 'typeAnnotation' in node ? node.typeAnnotation : undefined;
  return annotation?.type === 'TSTypeAnnotation' ? annotation.typeAnnotation : undefined;
}

/** The members of the file's own interface of that name, with those that it inherits; null where any are elsewhere. */
function membersOf(name: string, side: Side, file: FileContext): Members | null {
  const node = file.interfaces.get(name);
  if (!node) return null;
  const members = readMembers(node.body, side, file);
  for (const { expression, typeArguments } of node.extends) {
    const inherited = typeArguments ? null : membersOf(nameOf(expression), side, file);
    if (!inherited) return null;
    for (const [property, member] of inherited) if (!members.has(property)) members.set(property, member);
  }
  if (node.body.body.every(({ type }) => type === 'TSPropertySignature')) file.consumed.add(name);
  return members;
}

function readResource(node: Class, entry: Entry, file: FileContext): Declaration {
  const { name } = entry;
  file.consumed.add(name).add(`${name}State`);
  const inheritance = { base: lastPart(nameOf(node.superClass)), hasConstructor: false };
  const resource = createDeclaration({
    ...place('resource', entry, file),
    input: new Map(),
    output: readMembers(node.body, 'output', file),
    inheritance,
    ...file.codeOf(name),
  });
  let previousEnd = node.body.start;
  for (const element of node.body.body) {
    const deprecation = deprecationIn(file.text.slice(previousEnd, element.start));
    previousEnd = element.end;
    if (element.type !== 'MethodDefinition') continue;
    const { kind, key, value } = element;
    if (kind === 'constructor') {
      const args = nameOf(annotationOf(value.params[1]));
      if (value.params[1] && !args.endsWith('ResourceOptions')) resource.input = membersOf(args, 'input', file);
      inheritance.hasConstructor = true;
      if (!resource.input) resource.unread.push(sourceOf(element, file.text));
    } else if (element.static && nameOf(key) === 'get') {
      const state = value.params.find((param) => nameOf(param) === 'state');
      resource.hasState = state !== undefined;
      resource.companion = `${name}.get`;
      file.consumed.add(nameOf(annotationOf(state)));
    } else if (isPublic(element) && isRemoteMethod(value)) {
      resource.methods.push(readFunction(value, { node: element, name: `${name}.${nameOf(key)}`, deprecation }, file));
    } else if (element.accessibility !== 'private' && nameOf(key) !== 'isInstance') {
      resource.unread.push(sourceOf(element, file.text));
    }
  }
  return resource;
}

/** The `T` of a returned `Promise<T>` or `Output<T>`. */
function resultOf({ returnType }: FunctionNode): TSType | undefined {
  const returned = returnType?.typeAnnotation;
  return /^(?:Promise|pulumi\.Output)$/.test(nameOf(returned)) ? typeArgument(returned) : undefined;
}

function isOptions(param: Node): boolean {
  return /Invoke\w*Options$/.test(nameOf(annotationOf(param)));
}

function isInvoke(node: FunctionNode, file: FileContext): boolean {
  const result = resultOf(node);
  return result !== undefined && (node.params.some(isOptions) || file.interfaces.has(nameOf(result)));
}

function isRemoteMethod(node: FunctionNode): boolean {
  return resultOf(node) !== undefined && node.params.every((param) => nameOf(param) === 'args');
}

function readFunction(node: FunctionNode, entry: Entry, file: FileContext): Declaration {
  // A method that returns its one result bare still declares an interface for it.
  const resultName = entry.name.replace(/\.\w/, (initial) => initial.toUpperCase());
  file.consumed.add(entry.name).add(`${resultName}Result`);
  // One that has only an `Output` form, or takes its inputs one by one, still declares an interface for plain inputs.
  file.consumed.add(`${capitalised(entry.name).replace(/Output$/, '')}Args`);
  const params = node.params.filter((param) => !isOptions(param));
  const result = resultOf(node);
  const asMembers = (parts: [string, Node, TSType | undefined][], side: Side): Members =>
    new Map(parts.map(([name, at, type]) => [name, readMember(at, type, side, file)]));
  const isBundled = params.length === 1 && nameOf(params[0]) === 'args';
  const input = isBundled
    ? membersOf(nameOf(annotationOf(params[0])), 'input', file)
    : asMembers(
        params.map((param) => [nameOf(param), param, annotationOf(param)]),
        'input',
      );
  const output = file.interfaces.has(nameOf(result))
    ? membersOf(nameOf(result), 'output', file)
    : asMembers(result && result.type !== 'TSVoidKeyword' ? [['result', result, result]] : [], 'output');
  const positional = node.params.map((param) => (isOptions(param) ? 'opts' : nameOf(param)));
  const unread = input && output ? [] : [sourceOf(node, file.text)];
  return createDeclaration({ ...place('function', entry, file), input, output, unread, positional });
}

/** `getXOutput` and its arguments repeat `getX`. */
function takeOutputForm(name: string, entries: Entry[], file: FileContext): string | null {
  const outputForm = entries.find((candidate) => candidate.name === `${name}Output`);
  if (outputForm?.node.type !== 'TSDeclareFunction') return null;
  file.consumed.add(outputForm.name).add(nameOf(annotationOf(outputForm.node.params[0])));
  return outputForm.name;
}

/** Overloads and merged declarations share a name, and count as one. */
function handWritten(entries: Entry[], file: FileContext): Declaration[] {
  const declarations = new Map<string, Declaration>();
  for (const entry of entries) {
    if (file.consumed.has(entry.name) || entry.name.endsWith('ProvideDefaults')) continue;
    const declaration = declarations.get(entry.name) ?? createDeclaration(place('other', entry, file));
    declaration.unread.push(sourceOf(entry.node, file.text));
    declarations.set(entry.name, declaration);
  }
  return [...declarations.values()];
}

function readEnum(entry: Entry, file: FileScope): Declaration | undefined {
  const shape = entry.node.type === 'VariableDeclarator' ? annotationOf(entry.node.id) : undefined;
  if (shape?.type !== 'TSTypeLiteral') return undefined;
  const constants = new Map<string, EnumConstant>();
  for (const member of shape.members) {
    const value = literalValue(annotationOf(member));
    if (value !== undefined && 'key' in member) constants.set(nameOf(member.key), { value, offset: member.start });
  }
  return createDeclaration({ ...place('enum', entry, file), constants });
}

function readConfig(entries: Entry[], file: FileScope): Declaration {
  const input: Members = new Map();
  for (const { node, name, deprecation } of entries) {
    if (node.type !== 'VariableDeclarator') continue;
    // The type says whether a setting has a default, not whether a stack must set it.
    input.set(name, {
      ...readMember(node, annotationOf(node.id), 'input', file),
      spelling: [],
      optional: null,
      deprecation,
    });
  }
  const { behaviour } = file.codeOf(CONFIG);
  const start = { file: file.path, offset: 0, lineAt: file.lineAt };
  return createDeclaration({ kind: 'config', module: CONFIG, name: CONFIG, ...start, input, behaviour });
}
