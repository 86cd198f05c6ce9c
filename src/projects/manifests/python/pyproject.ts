import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { InputError } from '../../../support/errors.js';
import { type DependencyFile, type Requirement, readStructured, tableOf } from '../dependency.js';
import { pythonRequirement } from './constraints.js';
import { parseRequirement } from './requirements.js';

export interface Pyproject {
  requirements: Requirement[];
  /** Patterns of the folders in the uv workspace whose root it is. */
  members: string[];
  /** Requirements that replace whatever the project or a member asks for. */
  overrides: Requirement[];
}

/** Dependency groups also hold `{ include-group = … }`, whose members are read under their own group. */
const Requirements = z.array(z.unknown()).default([]);
const Patterns = z.array(z.string()).default([]);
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
const Fields = z.object({
  project: z.object({ dependencies: Requirements, 'optional-dependencies': tableOf(Requirements) }).prefault({}),
  'dependency-groups': tableOf(Requirements),
  tool: z
    .object({
      uv: z
        .object({
          'dev-dependencies': Requirements,
          'override-dependencies': Requirements,
          sources: tableOf(Origins),
          workspace: z.object({ members: Patterns, exclude: Patterns }).prefault({}),
        })
        .prefault({}),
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

export function readPyproject(file: DependencyFile): Pyproject {
  const { project, tool, 'dependency-groups': groups } = readStructured(file, parseToml, Fields);
  const { uv, poetry } = tool;
  const standard = [project.dependencies, uv['dev-dependencies']]
    .concat(Object.values(project['optional-dependencies']), Object.values(groups))
    .flatMap((list) => listedIn(file, list));
  const ofPoetry = [poetry.dependencies, poetry['dev-dependencies']]
    .concat(Object.values(poetry.group).map(({ dependencies }) => dependencies))
    .flatMap(tabledIn);
  // A tool's own table says where a requirement of the standard list comes from.
  const locals = new Map(
    [...ofPoetry, ...tabledIn(uv.sources)].filter(({ local }) => local !== undefined).map((each) => [each.name, each]),
  );
  return {
    requirements: [...standard, ...ofPoetry].map((requirement) => locals.get(requirement.name) ?? requirement),
    members: [...uv.workspace.members, ...uv.workspace.exclude.map((pattern) => `!${pattern}`)],
    overrides: listedIn(file, uv['override-dependencies']),
  };
}

const Pipfile = z.object({ packages: tableOf(Origins), 'dev-packages': tableOf(Origins) });

export function readPipfile(file: DependencyFile): Requirement[] {
  return Object.values(readStructured(file, parseToml, Pipfile)).flatMap(tabledIn);
}

function listedIn({ path }: DependencyFile, list: unknown[]): Requirement[] {
  // PDM writes editable folders as pip's options: `-e file:///…`.
  const texts = list.filter((entry) => typeof entry === 'string').filter((text) => !text.startsWith('-'));
  return texts.map((text) => {
    const parsed = parseRequirement(text);
    if (parsed) return parsed;
    throw new InputError(
      `In ${path}, the entry for "${/[\w.-]*/.exec(text.trim())}" is not a requirement such as NAME==1.2.3.`,
    );
  });
}

function tabledIn(table: Record<string, z.infer<typeof Origins>>): Requirement[] {
  return Object.entries(table).flatMap(([name, origins]) =>
    origins.map(({ version, path, workspace }) => ({
      ...pythonRequirement(name, version),
      local: workspace ? null : path,
    })),
  );
}
