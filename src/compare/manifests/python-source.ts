// A Python package that has not been built has no metadata yet, only what that will be made from.
import { createRequire } from 'node:module';
import { type ArchiveFile, refusedArchive } from '../../archives/entry.js';
import type { PackageTree } from '../../archives/tree.js';
import { normalizeName } from '../../ecosystems/package.js';
import { lineFinder } from '../../support/text.js';
import { decodeText } from '../../support/text-file.js';
import { type Located, type Manifest, objectOf, repositoryUrl, stringOf } from './manifest.js';
import { findPlugin, requirementsByName } from './python.js';

// Loaded on first use, since a comparison of two archives never needs it.
const toml = (): typeof import('smol-toml') => createRequire(import.meta.url)('smol-toml');

interface Fields {
  name: string | undefined;
  version: string | undefined;
  repository: string | undefined;
  runtime: string | undefined;
  requirements: string[];
}

export function readSourceManifest(tree: PackageTree, folder: ArchiveFile): Manifest {
  const textOf = (path: string) => decodeText(tree.read(path) ?? new Uint8Array());
  // Beside a `setup.py`, a `pyproject.toml` may only name the tools of the build.
  const declared = pyprojectFields(textOf('pyproject.toml'), folder);
  const file = declared.name ? 'pyproject.toml' : 'setup.py';
  const text = textOf(file);
  const { name, version, repository, runtime, requirements } = declared.name ? declared : setupFields(text);
  if (!name || !version)
    throw refusedArchive(folder, 'its pyproject.toml or setup.py spells out no name or no version');

  const lineAt = lineFinder(text);
  // A marker's quotes may be escaped in the file, so only what comes before it is looked for.
  const located = (value: string): Located => ({
    value,
    file,
    line: lineAt(Math.max(0, text.indexOf(value.replace(/;.*/s, '')))),
  });
  return {
    file,
    name: normalizeName('pypi', name),
    version,
    repository: repositoryUrl(repository),
    plugin: findPlugin(tree, normalizeName('pypi', name)),
    dependencies: requirementsByName(requirements.map(located)),
    runtime: runtime === undefined ? undefined : located(runtime),
    installScripts: new Map(),
  };
}

function pyprojectFields(text: string, folder: ArchiveFile): Fields {
  let project: Record<string, unknown>;
  try {
    project = objectOf(toml().parse(text).project);
  } catch {
    throw refusedArchive(folder, 'its pyproject.toml is not valid TOML');
  }
  return {
    name: stringOf(project.name),
    version: stringOf(project.version),
    repository: stringOf(objectOf(project.urls).Repository),
    runtime: stringOf(project['requires-python']),
    requirements: Object.values(objectOf(project.dependencies)).flatMap((entry) => stringOf(entry) ?? []),
  };
}

/** The script is never run. The generator writes each value as a literal, and the version as the constant `VERSION`. */
function setupFields(text: string): Fields {
  // name='pulumi_random', VERSION = "3.7.1", 'Repository': 'https://…'
  const literal = (key: string) => new RegExp(`\\b${key}['"]? *[=:] *['"]([^'"\\n]+)`).exec(text)?.[1];
  const list = /\binstall_requires *= *\[((?:'[^'\n]*'|"[^"\n]*"|[\s,])*)/.exec(text)?.[1] ?? '';
  return {
    name: literal('name'),
    version: literal('VERSION') ?? literal('version'),
    repository: literal('Repository'),
    runtime: literal('python_requires'),
    requirements: (list.match(/'[^']*'|"[^"]*"/g) ?? []).map((quoted) => quoted.slice(1, -1)),
  };
}
