// The other names that `package.json` and `tsconfig.json` give to packages and to the project's own files.
import { dirname, posix, resolve } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import { lineFinder } from '../../../support/text.js';
import { isMissing, type ProjectFiles, readProjectText, relativePath } from '../files.js';
import type { AliasFile, ImportAlias } from '../imports.js';

// dist/ in ./dist/index.js
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|bin|lib|build|out)\//;

interface ConfigFile {
  directory: string;
  /** As much as could be parsed. */
  json: unknown;
  problem?: string;
}

/** `file` is relative to the project's folder, and may be above it. */
export function readNodeAliases(project: ProjectFiles, file: string): AliasFile {
  const configs = withExtended(project, resolve(project.folder, file), new Set());
  const [{ directory, json, problem }] = configs;
  const folder = posix.dirname(file);
  const local = (...parts: string[]) => {
    const path = resolve(directory, ...parts.map((part) => part.replace(/^\$\{configDir\}/, () => directory)));
    return `./${relativePath(project.folder, path)}`;
  };

  const baseUrl = compilerOption(configs, 'baseUrl');
  const mapping = compilerOption(configs, 'paths');
  // Targets start at `baseUrl`, or else at the file that lists them.
  const start = [(baseUrl ?? mapping)?.directory ?? '', ...stringsIn(baseUrl?.value)];
  const paths = fields(mapping?.value).map(([pattern, targets]) => {
    return { folder, pattern, targets: stringsIn(targets).map((target) => local(...start, target)) };
  });
  const subpaths = fields(field(json, 'imports')).map(([pattern, targets]) => {
    return { folder, pattern, targets: stringsIn(targets).map((to) => (to.startsWith('.') ? local(to) : to)) };
  });
  const fromBase = baseUrl ? [{ folder, pattern: '*', targets: [local(...start, '*')] }] : [];
  const dependencies = fields(json).flatMap(([section, packages]) =>
    /dependencies$/i.test(section) ? fields(packages) : [],
  );
  const renamed = dependencies.flatMap(([alias, specifier]) => {
    // "shared": "file:../lib"
    const path = typeof specifier === 'string' && /^(?:file|link|portal):(.+)/.exec(specifier)?.[1];
    if (path) return withSubpaths({ pattern: alias, targets: [local(path), local(path, 'src')] });
    // "aws6": "npm:@pulumi/aws@^6"
    const name = typeof specifier === 'string' && /^npm:(@?[^@]+)/.exec(specifier)?.[1];
    return name ? withSubpaths({ folder, pattern: alias, targets: [name] }) : [];
  });
  const [name] = stringsIn(field(json, 'name'));
  const workspace = name ? workspaceAliases(name, json, local) : [];
  return {
    aliases: [...paths, ...subpaths, ...fromBase, ...workspace, ...renamed],
    dependencies: dependencies.map(([dependency]) => dependency),
    problem: problem ?? (configs.some((config) => config.problem) ? 'Extends a file that does not parse' : undefined),
  };
}

/** A package's entry points often name what its build writes, so each is also tried among the sources. */
function workspaceAliases(name: string, json: unknown, local: (path: string) => string): ImportAlias[] {
  const withSources = (targets: unknown) =>
    stringsIn(targets).flatMap((target) => {
      const unbuilt = target.replace(BUILD_FOLDER, '');
      return [local(target), local(unbuilt), local(`src/${unbuilt}`)];
    });
  const exported = field(json, 'exports');
  const subpaths = fields(exported).filter(([subpath]) => subpath.startsWith('./'));
  const entries = [field(json, 'main'), field(json, 'types'), subpaths.length > 0 ? field(exported, '.') : exported];
  return [
    { pattern: name, targets: [local('.'), local('src'), ...withSources(entries)] },
    ...subpaths.map(([subpath, targets]) => ({ pattern: name + subpath.slice(1), targets: withSources(targets) })),
    { pattern: `${name}/*`, targets: [local('*'), local('src/*')] },
  ];
}

/** A file and those that it extends, the strongest first. */
function withExtended(project: ProjectFiles, path: string, seen: Set<string>): [ConfigFile, ...ConfigFile[]] {
  seen.add(path);
  const config = parseConfig(dirname(path), readProjectText(project, relativePath(project.folder, path)));
  const extended = stringsIn(field(config.json, 'extends'))
    .map((name) => resolve(config.directory, name.endsWith('.json') ? name : `${name}.json`))
    .reverse()
    .flatMap((other) => {
      try {
        return seen.has(other) ? [] : withExtended(project, other, seen);
      } catch (error) {
        // Installed and generated files, such as `@tsconfig/node22`, are not part of the project.
        if (isMissing(error)) return [];
        throw error;
      }
    });
  return [config, ...extended];
}

/** `tsconfig.json` allows comments, trailing commas and no content at all. */
function parseConfig(directory: string, text: string): ConfigFile {
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) return { directory, json, problem: `Does not parse at line ${lineFinder(text)(errors[0].offset)}` };
  return { directory, json, problem: json === undefined || isObject(json) ? undefined : 'Is not a JSON object' };
}

function compilerOption(configs: ConfigFile[], name: string) {
  return configs
    .map(({ directory, json }) => ({ directory, value: field(field(json, 'compilerOptions'), name) }))
    .find(({ value }) => value !== undefined);
}

function withSubpaths(alias: ImportAlias): ImportAlias[] {
  return [alias, { ...alias, pattern: `${alias.pattern}/*`, targets: alias.targets.map((target) => `${target}/*`) }];
}

function isObject(json: unknown): json is Record<string, unknown> {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

function fields(json: unknown): [string, unknown][] {
  return isObject(json) ? Object.entries(json) : [];
}

function field(json: unknown, name: string): unknown {
  return isObject(json) ? json[name] : undefined;
}

/** A target may be a list of alternatives, or depend on conditions: `{ "node": "./a.js", "default": "./b.js" }`. */
function stringsIn(json: unknown): string[] {
  if (typeof json === 'string') return [json];
  return typeof json === 'object' && json !== null ? Object.values(json).flatMap(stringsIn) : [];
}
