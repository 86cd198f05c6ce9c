// The resources, functions, enums and settings that one file declares.
import type { Class, Function as FunctionNode, Node, TSInterfaceDeclaration, TSType } from 'oxc-parser';
import type { Side } from '../../report/severity.js';
import { groupBy } from '../../support/collections.js';
import type { LineFinder } from '../../support/text.js';
import { capitalised } from '../../support/words.js';
import { lastPart, nameOf, parse } from '../../syntax/typescript/syntax.js';
import { CONFIG, createDeclaration, type Declaration, type EnumConstant, type Members } from '../model.js';
import { isPublic, literalValue, readMember, readMembers, type Scope, typeArgument } from './annotations.js';
import { annotationOf, bindingOf, type Entry, entriesIn, shownIn, withoutAssertions } from './entries.js';
import { callPart, formOf, partsOf, partsOfMember } from './hand-written.js';
import { languageOf } from './layout.js';

export interface FileScope extends Scope {
  path: string;
  module: string;
  lineAt: LineFinder;
  role: 'config' | 'enums' | 'code';
  /** The module of a file that this one imports. Null for another package's. */
  moduleOf(specifier: string): string | null;
  codeOf(name: string): Pick<Declaration, 'behaviour' | 'behaviourFingerprint'>;
}

interface FileContext extends FileScope {
  interfaces: Map<string, TSInterfaceDeclaration>;
  /** The entries that are accounted for, as part of a declaration or as the generator's plumbing. */
  consumed: Set<string>;
}

export function readDeclarations(scope: FileScope): Declaration[] {
  const entries = entriesIn(parse(scope.text, languageOf(scope.path)).body, scope);
  if (scope.role === 'config') return [readConfig(entries, scope)];
  if (scope.role === 'enums') return entries.flatMap((entry) => readEnum(entry, scope) ?? []);

  const file: FileContext = { ...scope, interfaces: new Map(), consumed: new Set() };
  for (const { node, name } of entries) if (node.type === 'TSInterfaceDeclaration') file.interfaces.set(name, node);
  const declarations: Declaration[] = [];
  for (const entry of entries) {
    const { node, name } = entry;
    if (file.consumed.has(name) || (scope.isSource && !entry.isExported)) continue;
    if (node.type === 'ClassDeclaration' && nameOf(node.superClass).endsWith('Resource')) {
      declarations.push(readResource(node, entry, file));
    } else if (isFunction(node) && isInvoke(node, file)) {
      declarations.push({ ...readFunction(node, entry, file), companion: takeOutputForm(name, entries, file) });
    }
  }
  return [...declarations, ...readHandWritten(entries, file)];
}

function isFunction(node: Node | undefined): node is FunctionNode {
  return node?.type === 'TSDeclareFunction' || node?.type === 'FunctionDeclaration';
}

function place(kind: Declaration['kind'], { node, name, deprecation }: Entry, { module, path, lineAt }: FileScope) {
  return { kind, module, name, file: path, offset: node.start, lineAt, deprecation };
}

/** The name of a parameter's type. */
function typeNameOf(parameter: Node | undefined): string {
  return nameOf(annotationOf(bindingOf(parameter)));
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
  for (const { node: element, deprecation } of shownIn(node.body, file)) {
    if (element.type === 'PropertyDefinition' && (isPublic(element) || nameOf(element.key) === '__pulumiType'))
      continue;
    const keepAsPart = () => resource.parts.push(...partsOfMember(element, deprecation, file));
    if (element.type !== 'MethodDefinition') {
      keepAsPart();
      continue;
    }
    const { kind, key, value } = element;
    if (kind === 'constructor') {
      const args = typeNameOf(value.params[1]);
      if (value.params[1] && !args.endsWith('ResourceOptions')) resource.input = membersOf(args, 'input', file);
      inheritance.hasConstructor = true;
      if (!resource.input) keepAsPart();
    } else if (element.static && nameOf(key) === 'get') {
      const state = value.params.find((param) => nameOf(param) === 'state');
      resource.hasState = state !== undefined;
      resource.companion = `${name}.get`;
      file.consumed.add(typeNameOf(state));
    } else if (kind === 'method' && isPublic(element) && isRemoteMethod(value)) {
      resource.methods.push(readFunction(value, { node: element, name: `${name}.${nameOf(key)}`, deprecation }, file));
    } else if (nameOf(key) !== 'isInstance') {
      keepAsPart();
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
  return /Invoke\w*Options$/.test(typeNameOf(param));
}

function isInvoke(node: FunctionNode, file: FileContext): boolean {
  const result = resultOf(node);
  const hasOwnResult = nameOf(result).endsWith('Result') && file.interfaces.has(nameOf(result));
  return result !== undefined && (node.params.some(isOptions) || hasOwnResult);
}

function isRemoteMethod(node: FunctionNode): boolean {
  return resultOf(node) !== undefined && node.params.every((param) => nameOf(bindingOf(param)) === 'args');
}

function readFunction(node: FunctionNode, entry: Entry, file: FileContext): Declaration {
  // A method that returns its one result bare still declares an interface for it.
  const resultName = entry.name.replace(/\.\w/, (initial) => initial.toUpperCase());
  file.consumed.add(entry.name).add(`${resultName}Result`);
  // One that has only an `Output` form, or takes its inputs one by one, still declares an interface for plain inputs.
  file.consumed.add(`${capitalised(entry.name).replace(/Output$/, '')}Args`);
  const bindings = node.params.map((param) => bindingOf(param) ?? param);
  const params = bindings.filter((param) => !isOptions(param));
  const result = resultOf(node);
  const asMembers = (parts: [string, Node, TSType | undefined][], side: Side): Members =>
    new Map(parts.map(([name, at, type]) => [name, readMember(at, type, side, file)]));
  const isBundled = params.length === 1 && nameOf(params[0]) === 'args';
  const input = isBundled
    ? membersOf(typeNameOf(params[0]), 'input', file)
    : asMembers(
        params.map((param) => [nameOf(param), param, annotationOf(param)]),
        'input',
      );
  const output = file.interfaces.has(nameOf(result))
    ? membersOf(nameOf(result), 'output', file)
    : asMembers(result && result.type !== 'TSVoidKeyword' ? [['result', result, result]] : [], 'output');
  const positional = bindings.map((param) => (isOptions(param) ? 'opts' : nameOf(param)));
  const parts = input && output ? [] : [callPart(node, node.start, file)];
  return createDeclaration({ ...place('function', entry, file), input, output, parts, positional });
}

/** `getXOutput` and its arguments repeat `getX`. */
function takeOutputForm(name: string, entries: Entry[], file: FileContext): string | null {
  const outputForm = entries.find((candidate) => candidate.name === `${name}Output`);
  if (!outputForm || !isFunction(outputForm.node)) return null;
  file.consumed.add(outputForm.name).add(typeNameOf(outputForm.node.params[0]));
  return outputForm.name;
}

/** Overloads and merged declarations share a name, and count as one. */
function readHandWritten(entries: Entry[], file: FileContext): Declaration[] {
  const remaining = entries.filter(({ name }) => !file.consumed.has(name) && !name.endsWith('ProvideDefaults'));
  return [...groupBy(remaining, ({ name }) => name).values()].map((merged) => {
    const main = merged.find(({ node }) => formOf(node) !== 'type') ?? merged[0];
    const { node, name, isExported = true, augments } = main;
    const isMixin = augments !== undefined && node.type === 'TSInterfaceDeclaration';
    const mixinOf = isMixin ? { module: file.moduleOf(augments), name: lastPart(name) } : null;
    const parts = merged.flatMap((entry) => partsOf(entry.node, file));
    const handWritten = { form: formOf(node), isExported, mixinOf };
    return createDeclaration({ ...place('other', main, file), parts, handWritten });
  });
}

/** `const Tier: { readonly Large: "large" }`, or in a source `const Tier = { Large: "large" } as const`. */
function readEnum(entry: Entry, file: FileScope): Declaration | undefined {
  const { node } = entry;
  if (node.type !== 'VariableDeclarator') return undefined;
  const shape = node.init ? withoutAssertions(node.init) : annotationOf(node.id);
  if (shape?.type !== 'TSTypeLiteral' && shape?.type !== 'ObjectExpression') return undefined;
  const constants = new Map<string, EnumConstant>();
  for (const member of shape.type === 'TSTypeLiteral' ? shape.members : shape.properties) {
    const value = literalValue(member.type === 'Property' ? member.value : annotationOf(member));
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
