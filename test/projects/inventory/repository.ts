// Small repositories, and their inventories as lines of text.
import { join } from 'node:path';
import { takeInventory } from '../../../src/projects/inventory/inventory.js';
import { listProject } from '../../../src/projects/program/files.js';
import { openRepositoryCode } from '../../../src/projects/program/repository-code.js';
import { scratchFolder } from '../../support/scratch.js';

export const json = (value) => JSON.stringify(value, null, 2);
export const packageJson = (dependencies, more = {}) => json({ ...more, dependencies });

const PROGRAMS = {
  nodejs: (names) => ({ 'index.ts': names.map((name) => `import "${name}";\n`).join('') }),
  python: (names) => ({ '__main__.py': names.map((name) => `import ${name}\n`).join('') }),
};

/** A project whose program imports `imports`, with more `files` in its folder. */
export function project(path, runtime, imports = [], files = {}) {
  const own = { 'Pulumi.yaml': `name: demo\nruntime: ${runtime}\n`, ...PROGRAMS[runtime]?.(imports), ...files };
  return Object.fromEntries(Object.entries(own).map(([name, text]) => [join(path, name), text]));
}

export const listed = (files, folder = '.') => listProject(join(scratchFolder({ '.git/HEAD': '', ...files }), folder));

export function projectsOf(files, folder) {
  const listing = listed(files, folder);
  return takeInventory(listing, openRepositoryCode(listing));
}

/** `infra/a @pulumi/aws 6.5.0 yarn.lock`, with `~` before a guess; then `infra/a gap yarn.lock`. */
export async function inventory(files, folder) {
  return (await projectsOf(files, folder)).flatMap(({ path, packages, gaps }) => [
    ...packages.map(({ ref, current, exact, source, folder }) =>
      [path, ref.name, `${exact ? '' : '~'}${current}`, source, folder].filter(Boolean).join(' '),
    ),
    ...gaps.map(({ file }) => `${path} gap ${file}`),
  ]);
}

/** A lockfile of Yarn's with one entry for each request: `{ '@pulumi/aws@^6': '6.5.0' }`. */
export const yarnLock = (versions) =>
  Object.entries(versions)
    .map(([request, version]) => `"${request}":\n  version "${version}"\n`)
    .join('\n');

export const packageLock = (versions) =>
  json({
    lockfileVersion: 3,
    packages: Object.fromEntries(
      Object.entries(versions).map(([name, version]) => [`node_modules/${name}`, { version }]),
    ),
  });
