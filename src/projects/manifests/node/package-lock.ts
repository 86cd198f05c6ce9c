import { posix } from 'node:path';
import semver from 'semver';
import { z } from 'zod';
import { type DependencyFile, type LockedPackage, type Lockfile, readStructured, tableOf } from '../dependency.js';
import { entriesOf, npmRequirement, Sections } from './package-json.js';

const Installed = Sections.extend({
  name: z.string().optional(),
  version: z.string().optional(),
  link: z.boolean().optional(),
  resolved: z.string().catch(''),
});
const InstalledV1 = z.object({ version: z.string().default(''), requires: tableOf(z.string()).catch({}) });
const PackageLock = z.object({
  lockfileVersion: z.number(),
  packages: z.record(z.string(), Installed).optional(),
  dependencies: tableOf(InstalledV1),
});

/** `package-lock.json` or `npm-shrinkwrap.json`, which say where in `node_modules` each copy goes. */
export function readPackageLock(file: DependencyFile): Lockfile {
  const { packages, dependencies } = readStructured(file, JSON.parse, PackageLock);
  const byPath = packages ? installedCopies(packages) : installedCopiesV1(dependencies);

  /** Looks upwards from the member's folder, as Node does. */
  function installedFor(member: string, key: string): LockedPackage[] {
    const copy = byPath.get(posix.join(member, 'node_modules', key));
    if (copy) return [copy];
    return member === posix.dirname(member) ? [] : installedFor(posix.dirname(member), key);
  }

  const members = Object.entries(packages ?? {})
    .filter(([path]) => !path.includes('node_modules/') && !path.startsWith('..'))
    .map(([path, sections]) => ({ folder: path || '.', keys: entriesOf(sections).map(([key]) => key) }));
  return {
    packages: [...byPath.values()],
    direct: packages ? members.flatMap(({ folder, keys }) => keys.flatMap((key) => installedFor(folder, key))) : null,
    installedFor,
  };
}

function installedCopies(packages: Record<string, z.infer<typeof Installed>>): Map<string, LockedPackage> {
  const byPath = new Map<string, LockedPackage>();
  for (const [path, entry] of Object.entries(packages)) {
    const key = path.split('node_modules/').slice(1).at(-1);
    if (!key) continue;
    const local = entry.link ? entry.resolved : undefined;
    const requires = new Map(entriesOf(entry));
    byPath.set(path, { name: entry.name ?? key, version: semver.valid(entry.version), local, requires });
  }
  return byPath;
}

/** Version 1 is from before workspaces, so a project can only import what is at the top. */
function installedCopiesV1(dependencies: Record<string, z.infer<typeof InstalledV1>>): Map<string, LockedPackage> {
  return new Map(
    Object.entries(dependencies).map(([key, { version, requires }]) => {
      const { name, range, local } = npmRequirement(key, version);
      const copy = { name, version: semver.valid(range), local: local ?? undefined };
      return [`node_modules/${key}`, { ...copy, requires: new Map(Object.entries(requires)) }];
    }),
  );
}
