// The other names that `package.json` and `tsconfig.json` give to packages and to the project's own files.
import { existsSync } from 'node:fs';
import { dirname, posix, relative, resolve, sep } from 'node:path';
import type { Node } from 'oxc-parser';
import { readTextFile } from '../../support/text-file.js';
import { nameOf } from '../../syntax/typescript/syntax.js';
import type { Alias } from './imports.js';
import { childrenOf, parseTypeScript } from './typescript-syntax.js';

interface Config {
  directory: string;
  root: Node | undefined;
  problem?: string;
}

/** `file` is relative to the project's folder, and may be above it. */
export function readAliases(project: string, file: string, text: string): { aliases: Alias[]; problem?: string } {
  const configs = withExtended(resolve(project, file), text, new Set());
  const [{ directory, root, problem }] = configs;
  const folder = posix.dirname(file);
  const local = (...parts: string[]) => {
    const path = resolve(directory, ...parts.map((part) => part.replace(/^\$\{configDir\}/, () => directory)));
    return `./${relative(project, path).replaceAll(sep, '/')}`;
  };

  const [base, mapping] = ['baseUrl', 'paths'].map((name) =>
    configs
      .map(({ directory, root }) => ({ directory, value: field(field(root, 'compilerOptions'), name) }))
      .find(({ value }) => value),
  );
  const start = [(base ?? mapping)?.directory ?? '', nameOf(base?.value)];
  const paths = fields(mapping?.value).map(([pattern, targets]) => {
    return { folder, pattern, targets: stringsIn(targets).map((target) => local(...start, target)) };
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
  return {
    aliases: [...paths, ...subpaths, ...renamed, ...workspace],
    problem: problem ?? (configs.some((config) => config.problem) ? 'Extends a file that does not parse' : undefined),
  };
}

/** A file and those that it extends, the strongest first. Installed ones are left out. */
function withExtended(path: string, text: string, seen: Set<string>): [Config, ...Config[]] {
  seen.add(path);
  // As a list of one expression or none, since `tsconfig.json` allows comments, trailing commas and no content.
  const { body, problem } = parseTypeScript('config.js', `[${text}\n]`);
  const list = body[0]?.type === 'ExpressionStatement' ? body[0].expression : undefined;
  const [root] = list ? childrenOf(list) : [];
  const directory = dirname(path);
  const extended = stringsIn(field(root, 'extends') ?? null)
    .map((name) => resolve(directory, name.replace(/(?:\.json)?$/, '.json')))
    .reverse()
    .flatMap((other) => (seen.has(other) || !existsSync(other) ? [] : withExtended(other, readTextFile(other), seen)));
  const isObject = !root || root.type === 'ObjectExpression';
  return [{ directory, root, problem: isObject ? problem : 'Is not a JSON object' }, ...extended];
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
