import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { normalizeName } from '../../ecosystems/package.js';
import { InputError } from '../../support/errors.js';
import { type Dependency, type DependencyFile, readStructured } from './dependency.js';
import { lowerBound, parseRequirement } from './requirements.js';

const tableOf = <T>(value: z.ZodType<T>) => z.record(z.string(), value).default({});

/** Dependency groups also hold `{ include-group = … }`, whose members are read under their own group. */
const Requirements = z.array(z.unknown()).default([]);
const Origin = z.object({
  version: z.string().default(''),
  path: z.string().optional(),
  workspace: z.unknown().optional(),
});
/** A constraint, a table, or a list of tables that markers choose from. */
const Origins = z.preprocess(
  (value) => [value].flat().map((source) => (typeof source === 'string' ? { version: source } : source)),
  z.array(Origin),
);
const Pyproject = z.object({
  project: z.object({ dependencies: Requirements, 'optional-dependencies': tableOf(Requirements) }).prefault({}),
  'dependency-groups': tableOf(Requirements),
  tool: z
    .object({
      uv: z.object({ 'dev-dependencies': Requirements, sources: tableOf(Origins) }).prefault({}),
      poetry: z
        .object({
          dependencies: tableOf(Origins),
          'dev-dependencies': tableOf(Origins),
          group: tableOf(z.object({ dependencies: tableOf(Origins) })),
        })
        .prefault({}),
    })
    .prefault({}),
});

export function readPyproject(file: DependencyFile): Dependency[] {
  const { project, tool, 'dependency-groups': groups } = readStructured(file, parseToml, Pyproject);
  const standard = [project.dependencies, tool.uv['dev-dependencies']]
    .concat(Object.values(project['optional-dependencies']), Object.values(groups))
    .flat()
    .filter((entry) => typeof entry === 'string')
    .flatMap((text) => {
      const parsed = parseRequirement(text);
      if (parsed) return parsed;
      throw new InputError(
        `In ${file.path}, the entry for "${/[\w.-]*/.exec(text.trim())}" is not a requirement such as NAME==1.2.3.`,
      );
    });
  const poetry = [tool.poetry.dependencies, tool.poetry['dev-dependencies']]
    .concat(Object.values(tool.poetry.group).map(({ dependencies }) => dependencies))
    .flatMap((table) => Object.entries(table));
  const local = [...poetry, ...Object.entries(tool.uv.sources)]
    .filter(([, sources]) => sources.some((source) => source.path || source.workspace))
    .map(([name]) => normalizeName('pypi', name));
  return [
    ...standard,
    ...poetry.flatMap(([name, sources]) =>
      sources.map(({ version }) => ({ name, version: lowerBound(version), direct: true })),
    ),
  ].filter(({ name }) => !local.includes(normalizeName('pypi', name)));
}

const Locked = z.object({ name: z.string(), version: z.string().optional(), source: tableOf(z.unknown()) });
const Edges = z.array(Locked).default([]);
const UvLock = z.object({
  version: z.number(),
  package: z
    .array(
      Locked.extend({
        dependencies: Edges,
        'optional-dependencies': tableOf(Edges),
        'dev-dependencies': tableOf(Edges),
      }),
    )
    .default([]),
});

export function readUvLock(file: DependencyFile): Dependency[] {
  const packages = readStructured(file, parseToml, UvLock).package;
  const members = packages.filter(({ source }) => source.virtual || source.editable);
  const edges = members
    .flatMap((member) => [
      member.dependencies,
      ...Object.values(member['optional-dependencies']),
      ...Object.values(member['dev-dependencies']),
    ])
    .flat();
  return packages
    .filter(({ source }) => !(source.virtual || source.editable || source.directory || source.path))
    .map(({ name, version = null }) => ({
      name,
      version,
      // An edge gives a version only where the lock holds several.
      ...(members.length > 0 && {
        direct: edges.some((edge) => edge.name === name && (edge.version ?? version) === version),
      }),
    }));
}

const PoetryLock = z.object({ package: z.array(Locked) });

export function readPoetryLock(file: DependencyFile): Dependency[] {
  return readStructured(file, parseToml, PoetryLock)
    .package.filter(({ source }) => source.type !== 'directory' && source.type !== 'file')
    .map(({ name, version = null }) => ({ name, version }));
}
