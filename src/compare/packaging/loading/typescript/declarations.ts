// What a declaration file offers to other files, and what it asks of them.
import type { Node, Program } from 'oxc-parser';
import { nameOf, walk } from '../../../../syntax/typescript/syntax.js';

/** Something in another module, or without a specifier, in this one. With no names, it is the module itself. */
export interface Target {
  specifier: string | undefined;
  names: string[];
}

export interface Reference extends Target {
  /** As the file spells it. */
  spelling: string;
  start: number;
}

export interface Declarations {
  /** By dotted name. Only of a pure namespace are all the members known. */
  declared: Map<string, 'namespace' | 'other'>;
  imported: Map<string, Target>;
  exported: Map<string, Target>;
  /** The specifiers of `export * from`. */
  starred: string[];
  /** It has `export =`, and so may offer anything. */
  isOpen: boolean;
}

export function declarationsOf({ body }: Program): Declarations {
  const module: Declarations = {
    declared: new Map(),
    imported: new Map(),
    exported: new Map(),
    starred: [],
    isOpen: false,
  };
  // Without a list of exports, a declaration file exports all that it declares.
  const exportsAll = !body.some((node) => node.type === 'ExportNamedDeclaration' && !node.declaration);

  for (const node of body) {
    for (const name of declare(node, '', module.declared)) {
      if (exportsAll || node.type === 'ExportNamedDeclaration')
        module.exported.set(name, { specifier: undefined, names: [name] });
    }
    if (node.type === 'ImportDeclaration') {
      for (const each of node.specifiers) {
        // A compiler setting decides what a default import means.
        if (each.type === 'ImportDefaultSpecifier') module.declared.set(each.local.name, 'other');
        else {
          const names = each.type === 'ImportSpecifier' ? [nameOf(each.imported)] : [];
          module.imported.set(each.local.name, { specifier: node.source.value, names });
        }
      }
    } else if (node.type === 'ExportNamedDeclaration') {
      for (const { exported, local } of node.specifiers) {
        module.exported.set(nameOf(exported), { specifier: node.source?.value, names: [nameOf(local)] });
      }
    } else if (node.type === 'ExportAllDeclaration') {
      if (node.exported) module.exported.set(nameOf(node.exported), { specifier: node.source.value, names: [] });
      else module.starred.push(node.source.value);
    } else if (node.type === 'TSExportAssignment') {
      module.isOpen = true;
    }
  }
  return module;
}

/** Records what a statement declares within the namespace `prefix`, and gives the names that it adds there. */
function declare(node: Node, prefix: string, declared: Declarations['declared']): string[] {
  if (node.type === 'ExportNamedDeclaration' && node.declaration) return declare(node.declaration, prefix, declared);
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap((each) => declare(each, prefix, declared));
  if (node.type === 'ExportNamedDeclaration' && prefix) {
    for (const { exported } of node.specifiers) declared.set(prefix + nameOf(exported), 'other');
  }
  // `namespace a.b {}` counts as an `a` whose members are not known.
  const [name, ...inner] = 'id' in node && node.id?.type !== 'Literal' ? nameOf(node.id).split('.') : [];
  if (!name) return [];
  const members = node.type === 'TSModuleDeclaration' && inner.length === 0 ? node.body?.body : undefined;
  declared.set(prefix + name, members ? (declared.get(prefix + name) ?? 'namespace') : 'other');
  for (const member of members ?? []) declare(member, `${prefix}${name}.`, declared);
  return [name];
}

/** The names under which generated code imports its nested types. They cannot be globals. */
const GENERATED_IMPORTS = ['inputs', 'outputs', 'enums'];

export function referencesIn(program: Program, { declared, imported }: Declarations): Reference[] {
  const references: Reference[] = [];
  const shadowing = new Set([...declared.keys()].map((name) => name.slice(name.lastIndexOf('.') + 1)));
  const add = ({ start }: Node, specifier: string | undefined, name = '') =>
    references.push({ specifier, names: name ? name.split('.') : [], spelling: name, start });

  walk(program, (node) => {
    switch (node.type) {
      case 'ImportDeclaration':
        for (const each of node.specifiers)
          add(each, node.source.value, each.type === 'ImportSpecifier' ? nameOf(each.imported) : '');
        return 'skip';
      case 'ExportAllDeclaration':
        add(node, node.source.value);
        return 'skip';
      case 'ExportNamedDeclaration':
        if (node.source) for (const each of node.specifiers) add(each, node.source.value, nameOf(each.local));
        return undefined;
      case 'TSImportType':
        add(node, node.source.value, nameOf(node.qualifier));
        return undefined;
      // In `declare module "./box"`, names are looked up in that module first.
      case 'TSModuleDeclaration':
        return node.id.type === 'Literal' ? 'skip' : undefined;
      // The second is what a class or an interface extends.
      case 'TSQualifiedName':
      case 'MemberExpression': {
        const spelling = nameOf(node);
        const [root = '', ...names] = spelling.split('.');
        const source = imported.get(root);
        if (shadowing.has(root) || !(source || GENERATED_IMPORTS.includes(root))) return 'skip';
        // What a named import lacks is reported at the import.
        if (!source?.names.length)
          references.push({ specifier: source?.specifier, names, spelling, start: node.start });
        return 'skip';
      }
      default:
        return undefined;
    }
  });
  return references;
}
