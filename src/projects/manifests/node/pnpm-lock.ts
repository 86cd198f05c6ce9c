import { posix } from 'node:path';
import semver from 'semver';
import { z } from 'zod';
import { type DependencyFile, type LockedPackage, type Lockfile, readStructured, tableOf } from '../dependency.js';
import { parseLastYamlDocument } from '../yaml.js';
import { entriesOf, Sections, sectionsOf } from './package-json.js';

const Resolved = z.union([z.string(), z.object({ version: z.string() }).transform(({ version }) => version)]);
const Importer = sectionsOf(Resolved);
const PnpmLock = Importer.extend({
  lockfileVersion: z.string(),
  importers: z.record(z.string(), Importer).optional(),
  packages: tableOf(Sections),
  snapshots: tableOf(Sections),
});

/** A version with its peers, after a name or alone: `6.1.0(a@1.0.0)`, `@pulumi/aws@6.1.0`, `/@pulumi/aws/6.1.0_a@1.0.0`. */
const COPY = /^(?:\/?((?:@[^/]+\/)?[a-z][^@/]*)[@/])?(\d[^(_]*)/i;

export function readPnpmLock(file: DependencyFile): Lockfile {
  const lock = readStructured(file, parseLastYamlDocument, PnpmLock);
  const copies = new Map<string, LockedPackage & { requires: Map<string, string | null> }>();

  function copyOf(resolved: string, key = '') {
    const [, name = key, version = ''] = COPY.exec(resolved) ?? [];
    const id = `${name}@${version}`;
    const copy = copies.get(id) ?? { name, version: semver.valid(version), requires: new Map() };
    copies.set(id, copy);
    return copy;
  }

  // Of what a package requires, pnpm records the version that it chose. Only a peer keeps its range.
  for (const [id, sections] of [...Object.entries(lock.snapshots), ...Object.entries(lock.packages)]) {
    const { requires } = copyOf(id);
    for (const [name] of entriesOf(sections)) requires.set(name, sections.peerDependencies[name] ?? null);
  }

  function importedCopy(member: string, key: string, resolved: string): LockedPackage {
    // A link is spelled from the member's folder, and a `file:` from the lockfile's.
    const [, protocol, path = ''] = /^(file|link):([^(]*)/.exec(resolved) ?? [];
    if (!protocol) return copyOf(resolved, key);
    return {
      name: key,
      version: null,
      local: posix.join(protocol === 'link' ? member : '.', path),
      requires: new Map(),
    };
  }

  const importers = new Map(
    Object.entries(lock.importers ?? { '.': lock }).map(([member, sections]) => [
      member,
      new Map(entriesOf(sections).map(([key, resolved]) => [key, importedCopy(member, key, resolved)])),
    ]),
  );
  return {
    packages: [...copies.values()],
    direct: [...importers.values()].flatMap((byKey) => [...byKey.values()]),
    installedFor: (member, key) => [importers.get(member)?.get(key) ?? []].flat(),
  };
}
