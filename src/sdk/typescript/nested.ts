// types/input.d.ts and types/output.d.ts hold every module's nested types, in up to 50 MB, and types/input.js has a
// function for each that has defaults. All are located first, so that only those that differ need be parsed.
import type { Node } from 'oxc-parser';
import type { PackageTree } from '../../archives/tree.js';
import type { Side } from '../../report/severity.js';
import { groupBy, remember } from '../../support/collections.js';
import { lineFinder } from '../../support/text.js';
import { moduleName, nameOf, parse, sourceOf, walk } from '../../syntax/typescript/syntax.js';
import { decoded, undecoded } from '../../syntax/undecoded.js';
import { ifReadable, UnreadableSource } from '../../syntax/unreadable.js';
import { jsDocComments } from '../doc-comments/typescript.js';
import type { Part } from '../hand-written.js';
import { type Behaviour, createDeclaration, type Members } from '../model.js';
import type { NestedTypeSpan, Section } from '../reader.js';
import { readMembers, type Scope } from './annotations.js';
import { readNestedCode } from './code.js';
import { base, partsOfMember } from './hand-written.js';
import { codePath, type Language, languageOf } from './layout.js';
import { defaultsByLayout } from './shortcuts/default-spans.js';
import { readGeneratedInterface } from './shortcuts/generated.js';
import { argsInterfacesIn, interfacesByLayout, type NamedSpan } from './shortcuts/interface-spans.js';
import { namespacesByLayout } from './shortcuts/sections.js';

const NOT_TYPES = new Set(['ImportDeclaration', 'TSDeclareFunction', 'FunctionDeclaration']);

export interface NestedTypeFile {
  sections(): Section[] | undefined;
  /** Those of a section, or else of the whole file. */
  types(section?: Section): NestedTypeSpan[];
}

export function openNestedTypes(
  tree: PackageTree,
  path: string,
  side: Side,
  inputName: Scope['inputName'],
): NestedTypeFile {
  const { raw, lineAt: lineInFile, excerpt } = undecoded(tree.read(path));
  const defaults = side === 'input' ? defaultsIn(tree, codePath(path)) : undefined;

  function readSpan(start: number, end: number) {
    const span = raw.slice(start, end);
    const members = readGeneratedInterface(side, { text: span, inputName });
    if (members) {
      const docs = jsDocComments(span, decoded);
      return { members, parts: [], docs, lineAt: (offset: number) => lineInFile(start + offset) };
    }
    const { text, lineAt } = excerpt(start, end);
    return { ...readInterface(side, { text, inputName }), docs: jsDocComments(text), lineAt };
  }

  // One function for the file, since a closure for each type would double their memory.
  function read(this: NestedTypeSpan) {
    const { module, name, wrapped, start, text } = this;
    const { members, parts, docs, lineAt } = readSpan(start, start + text.length);
    const behaviour = () => defaults?.behaviourOf(module, wrapped ? `${name}Args` : name) ?? null;
    const facts = { [side]: members, parts, docs, behaviour };
    return createDeclaration({ kind: 'type', module, name, file: path, offset: 0, lineAt, ...facts });
  }

  function types(section?: Section): NestedTypeSpan[] {
    const { start: offset, text } = section ?? { start: 0, text: raw };
    const modules = new Map<NamedSpan['namespaces'], string>();
    return locateInterfaces(text, languageOf(path)).map(({ namespaces, name: declared, start, end }) => {
      const module = remember(modules, namespaces, () => moduleName(namespaces));
      const name = side === 'input' ? inputName(declared) : declared;
      const code = defaults?.codeOf(module, declared) ?? '';
      const wrapped = name !== declared;
      return { path, module, name, wrapped, start: offset + start, text: text.slice(start, end), code, read };
    });
  }

  function sections(): Section[] | undefined {
    return namespacesByLayout(raw)?.map(({ name, start, end }) => {
      const module = moduleName([name]);
      return { module, start, text: raw.slice(start, end), code: defaults?.codeBelow(module) ?? '' };
    });
  }

  return { sections, types };
}

/** The names of a file's interfaces that end in `Args`. */
export function interfacesNamedArgs(tree: PackageTree, path: string): Set<string> {
  const bytes = tree.read(path) ?? Buffer.alloc(0);
  const located = () => ifReadable(() => locateInterfaces(undecoded(bytes).raw, languageOf(path))) ?? [];
  const names = argsInterfacesIn(bytes) ?? located().map(({ name }) => name);
  return new Set(names.filter((name) => name.endsWith('Args')));
}

export function locateInterfaces(text: string, language: Language = 'dts'): NamedSpan[] {
  return interfacesByLayout(text) ?? interfacesAmong(parse(text, language).body, [], text);
}

function interfacesAmong(statements: Node[], namespaces: string[], text: string): NamedSpan[] {
  return statements.flatMap((statement) => {
    const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    if (!node || NOT_TYPES.has(node.type)) return [];
    if (node.type === 'TSModuleDeclaration') {
      return interfacesAmong(node.body?.body ?? [], [...namespaces, ...nameOf(node.id).split('.')], text);
    }
    if (node.type === 'TSInterfaceDeclaration') {
      return [{ namespaces, name: node.id.name, start: node.start, end: node.end }];
    }
    throw new UnreadableSource(`"${sourceOf(node, text).slice(0, 40)}" is not an interface`);
  });
}

/** The members of the interface that is the scope's whole text, and what else it declares. */
export function readInterface(side: Side, scope: Scope): { members: Members; parts: Part[] } {
  const [node, ...others] = parse(scope.text, 'dts').body;
  if (node?.type !== 'TSInterfaceDeclaration' || others.length > 0) throw new UnreadableSource('unexpected layout');
  const rest = node.body.body.filter(({ type }) => type !== 'TSPropertySignature');
  const parts = [
    ...node.extends.map((each) => base(each, scope)),
    ...rest.flatMap((each) => partsOfMember(each, null, scope)),
  ];
  return { members: readMembers(node.body, side, scope), parts };
}

/** Looks up the function that gives an interface its defaults. Undefined where the package has no such file. */
function defaultsIn(tree: PackageTree, file: string) {
  const text = tree.read(file)?.toString();
  if (text === undefined) return undefined;
  const lineAt = lineFinder(text);
  const keyOf = (module: string, name: string) => `${module} ${name.toLowerCase()}`;
  // The compiler numbers a namespace whose name is taken: `network_1`.
  const moduleOf = ({ namespaces }: NamedSpan) => moduleName(namespaces.map((name) => name.replace(/_\d+$/, '')));
  const located = locateDefaults(text, languageOf(file));
  const spans = new Map(located.map((span) => [keyOf(moduleOf(span), span.name), span]));
  const byTopModule = groupBy(located, (span) => moduleOf(span).split('/', 1)[0]);
  const spanOf = (module: string, name: string) => (spans.size > 0 ? spans.get(keyOf(module, name)) : undefined);
  return {
    codeOf(module: string, name: string): string {
      const span = spanOf(module, name);
      return span ? text.slice(span.start, span.end) : '';
    },
    /** All the functions of a top-level module and the modules below it. */
    codeBelow(module: string): string {
      return (byTopModule.get(module) ?? []).map(({ start, end }) => text.slice(start, end)).join('');
    },
    behaviourOf(module: string, name: string): Behaviour {
      const { start, end } = spanOf(module, name) ?? { start: 0, end: 0 };
      return readNestedCode({ file, text: text.slice(start, end), lineAt: (offset) => lineAt(start + offset) });
    },
  };
}

/** Each `…ProvideDefaults` function, under the first part of its name. */
export function locateDefaults(code: string, language: Language = 'js'): NamedSpan[] {
  return defaultsByLayout(code) ?? defaultsBelow(parse(code, language), []);
}

function defaultsBelow(root: Node, namespaces: string[], spans: NamedSpan[] = []): NamedSpan[] {
  walk(root, (node) => {
    if (node.type === 'TSModuleDeclaration' && node.body) {
      defaultsBelow(node.body, [...namespaces, ...nameOf(node.id).split('.')], spans);
      return 'skip';
    }
    // A namespace compiles to a function that is called at once, with the namespace's name for its parameter.
    if (node.type === 'FunctionExpression' && node.body) {
      defaultsBelow(node.body, [...namespaces, nameOf(node.params[0])], spans);
      return 'skip';
    }
    const name = node.type === 'FunctionDeclaration' && /^(.+)ProvideDefaults$/.exec(nameOf(node.id))?.[1];
    if (!name) return undefined;
    spans.push({ namespaces, name, start: node.start, end: node.end });
    return 'skip';
  });
  return spans;
}
