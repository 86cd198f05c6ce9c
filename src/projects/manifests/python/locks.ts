// Python installs one copy of each package, so its lockfiles are plain lists.
import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { normalizeName } from '../../../ecosystems/package.js';
import { groupBy } from '../../../support/collections.js';
import { type DependencyFile, type LockedPackage, type Lockfile, readStructured, tableOf } from '../dependency.js';
import { parseRequirement } from './requirements.js';

const Name = z.string().transform((name) => normalizeName('pypi', name));
const OptionalText = z.string().optional();
const Named = z.object({ name: Name, version: OptionalText });
const Edges = z.array(Named).default([]);

const UvLock = z.object({
  version: z.number(),
  package: z
    .array(
      Named.extend({
        source: z
          .object({ virtual: OptionalText, editable: OptionalText, directory: OptionalText, path: OptionalText })
          .default({}),
        dependencies: Edges,
        'optional-dependencies': tableOf(Edges),
        'dev-dependencies': tableOf(Edges),
      }),
    )
    .default([]),
});

export function readUvLock(file: DependencyFile): Lockfile {
  const entries = readStructured(file, parseToml, UvLock).package;
  const packages = entries.map(({ name, version = null, source, dependencies }) => ({
    name,
    version,
    local: source.virtual ?? source.editable ?? source.directory ?? source.path,
    requires: new Map(dependencies.map((edge) => [edge.name, null])),
  }));
  const byName = groupBy(packages, ({ name }) => name);
  const direct = new Map<string, LockedPackage[]>();
  for (const { source, dependencies, 'optional-dependencies': extras, 'dev-dependencies': groups } of entries) {
    const member = source.virtual ?? source.editable;
    if (member === undefined) continue;
    // An edge gives a version only where the lock holds several.
    const copies = [dependencies, ...Object.values(extras), ...Object.values(groups)]
      .flat()
      .flatMap((edge) => byName.get(edge.name)?.filter(({ version }) => (edge.version ?? version) === version) ?? []);
    direct.set(posix.normalize(member), copies);
  }
  return {
    packages,
    direct: direct.size > 0 ? [...direct.values()].flat() : null,
    installedFor: (member, key) => direct.get(member)?.filter(({ name }) => name === key) ?? [],
  };
}

const PoetryRange = z.union([z.string(), z.object({ version: z.string() }).transform(({ version }) => version)]);
const PoetryLock = z.object({
  package: z.array(
    Named.extend({
      source: z.object({ type: OptionalText, url: OptionalText }).default({}),
      dependencies: tableOf(PoetryRange.nullable().catch(null)),
    }),
  ),
});

export function readPoetryLock(file: DependencyFile): Lockfile {
  return plainList(
    readStructured(file, parseToml, PoetryLock).package.map(({ name, version = null, source, dependencies }) => ({
      name,
      version,
      local: source.type === 'directory' || source.type === 'file' ? source.url : undefined,
      requires: new Map(Object.entries(dependencies).map(([name, range]) => [normalizeName('pypi', name), range])),
    })),
  );
}

const PdmLock = z.object({
  package: z.array(Named.extend({ path: OptionalText, dependencies: z.array(z.string()).default([]) })).default([]),
});

export function readPdmLock(file: DependencyFile): Lockfile {
  return plainList(
    readStructured(file, parseToml, PdmLock).package.map(({ name, version = null, path, dependencies }) => {
      const requirements = dependencies.flatMap((text) => parseRequirement(text) ?? []);
      return { name, version, local: path, requires: new Map(requirements.map((each) => [each.name, each.range])) };
    }),
  );
}

const PipenvSection = tableOf(z.object({ version: OptionalText, path: OptionalText, file: OptionalText }));
const PipfileLock = z.object({ _meta: z.object({}), default: PipenvSection, develop: PipenvSection });

export function readPipfileLock(file: DependencyFile): Lockfile {
  const lock = readStructured(file, JSON.parse, PipfileLock);
  return plainList(
    Object.entries({ ...lock.develop, ...lock.default }).map(([name, entry]) => ({
      name: normalizeName('pypi', name),
      version: entry.version?.replace(/^=+/, '') ?? null,
      local: entry.path ?? (entry.file?.includes('://') ? undefined : entry.file),
      requires: new Map(),
    })),
  );
}

function plainList(packages: LockedPackage[]): Lockfile {
  return { packages, direct: null, installedFor: () => [] };
}
