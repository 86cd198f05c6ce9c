// The other names that `package.json` and `tsconfig.json` give to packages and to the project's own files.
import { join, posix, relative, resolve, sep } from 'node:path';
import type { Node } from 'oxc-parser';
import { nameOf } from '../../compare/api/typescript/syntax.js';
import type { Alias } from './imports.js';
import { parseTypeScript } from './typescript-syntax.js';

/** `file` is relative to the project's folder, and may be above it. */
export function readAliases(project: string, file: string, text: string): { aliases: Alias[]; problem?: string } {
  // As an expression, since `tsconfig.json` allows comments and trailing commas.
  const { body, problem } = parseTypeScript('config.js', `(${text.trim() ? text : '{}'}\n)`);
  const root = body[0]?.type === 'ExpressionStatement' ? body[0].expression : undefined;
  const folder = posix.dirname(file);
  const local = (...parts: string[]) => {
    const path = relative(project, resolve(join(project, folder), ...parts)).replaceAll(sep, '/');
    return path.includes('node_modules/') ? path.replace(/.*node_modules\//, '') : `./${path}`;
  };

  const options = field(root, 'compilerOptions');
  const base = nameOf(field(options, 'baseUrl'));
  const paths = fields(field(options, 'paths')).map(([pattern, targets]) => {
    return { folder, pattern, targets: stringsIn(targets).map((target) => local(base, target)) };
  });
  const subpaths = fields(field(root, 'imports')).map(([pattern, targets]) => {
    return { folder, pattern, targets: stringsIn(targets).map((to) => (to.startsWith('.') ? local(to) : to)) };
  });
  const renamed = fields(root)
    .flatMap(([section, packages]) => (/dependencies$/i.test(section) ? fields(packages) : []))
    .flatMap(([alias, specifier]) => {
      const name = /^npm:(@?[^@]+)/.exec(nameOf(specifier))?.[1];
      return name ? withSubpaths({ folder, pattern: alias, targets: [name] }) : [];
    });
  const name = nameOf(field(root, 'name'));
  const workspace = name ? withSubpaths({ pattern: name, targets: [local('.'), local('src')] }) : [];
  return { aliases: [...paths, ...subpaths, ...renamed, ...workspace], problem };
}

function withSubpaths(alias: Alias): Alias[] {
  return [alias, { ...alias, pattern: `${alias.pattern}/*`, targets: alias.targets.map((target) => `${target}/*`) }];
}

function fields(node: Node | undefined): [string, Node][] {
  if (node?.type !== 'ObjectExpression') return [];
  return node.properties.flatMap((entry) => (entry.type === 'Property' ? [[nameOf(entry.key), entry.value]] : []));
}

function field(node: Node | undefined, name: string): Node | undefined {
  return fields(node).find(([key]) => key === name)?.[1];
}

/** A target may be a list of alternatives, or depend on conditions. */
function stringsIn(node: Node | null): string[] {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? [node.value] : [];
  if (node?.type === 'ArrayExpression') return node.elements.flatMap(stringsIn);
  return fields(node ?? undefined).flatMap(([, value]) => stringsIn(value));
}
