import semver from 'semver';
import { parseAllDocuments } from 'yaml';
import { z } from 'zod';
import { type Dependency, type DependencyFile, readDependencyText, readStructured } from './dependency.js';

/** Code in the project's own tree, such as the SDK that `pulumi package add` generates, has no releases. */
// file:sdks/local, workspace:*, ../sdk
const LOCAL = /^(file:|link:|portal:|workspace:|\.{0,2}\/)/;

function sectionsOf<T>(entry: z.ZodType<T>) {
  const section = z.record(z.string(), entry).default({});
  return z.object({
    dependencies: section,
    devDependencies: section,
    optionalDependencies: section,
    peerDependencies: section,
  });
}

/** Where a package is in several sections, `peerDependencies` counts least: it only says what may be installed. */
function entriesOf<T>(sections: z.infer<ReturnType<typeof sectionsOf<T>>>): [string, T][] {
  const { peerDependencies, devDependencies, dependencies, optionalDependencies } = sections;
  return Object.entries({ ...peerDependencies, ...devDependencies, ...dependencies, ...optionalDependencies });
}

/** `"aws6": "npm:@pulumi/aws@^6"` installs one package under another name. */
function unalias(key: string, specifier: string): { name: string; range: string } {
  const [, name = key, range = name === key ? specifier : ''] = /^npm:(@?[^@]+)(?:@(.*))?$/.exec(specifier) ?? [];
  return { name, range };
}

const Sections = sectionsOf(z.string().trim());

export function readPackageJson(file: DependencyFile): Dependency[] {
  return entriesOf(readStructured(file, JSON.parse, Sections))
    .filter(([, specifier]) => !LOCAL.test(specifier))
    .map(([key, specifier]) => {
      const { name, range } = unalias(key, specifier);
      const lowest = semver.validRange(range, { loose: true }) && semver.minVersion(range, { loose: true })?.version;
      return { name, range, version: lowest && lowest !== '0.0.0' ? lowest : null, direct: true };
    });
}

const Installed = z.object({ name: z.string().optional(), version: z.string().default('') });
const PackageLock = z.object({
  lockfileVersion: z.number(),
  packages: z.record(z.string(), Sections.extend(Installed.shape)).optional(),
  dependencies: z.record(z.string(), Installed).default({}),
});

export function readPackageLock(file: DependencyFile): Dependency[] {
  const { packages, dependencies } = readStructured(file, JSON.parse, PackageLock);
  // Version 1 hoists every package to the top, and does not say which the project asked for.
  if (!packages) {
    return Object.entries(dependencies).flatMap(([key, { version }]) => {
      const { name, range } = unalias(key, version);
      return LOCAL.test(range) ? [] : { name, version: semver.valid(range) };
    });
  }
  const workspaces = Object.entries(packages).filter(
    ([folder]) => !folder.includes('node_modules/') && !folder.startsWith('..'),
  );
  const direct = new Set(
    workspaces.flatMap(([folder, sections]) =>
      entriesOf(sections).map(([key]) => {
        const nested = `${folder}/node_modules/${key}`;
        return nested in packages ? nested : `node_modules/${key}`;
      }),
    ),
  );
  return Object.entries(packages).flatMap(([folder, { name, version }]) => {
    const key = folder.split('node_modules/').slice(1).at(-1);
    // Links to local folders have no version.
    return key && version ? { name: name ?? key, version: semver.valid(version), direct: direct.has(folder) } : [];
  });
}

const Importer = sectionsOf(
  z.union([z.string(), z.object({ version: z.string() }).transform(({ version }) => version)]),
);
const PnpmLock = Importer.extend({ lockfileVersion: z.string(), importers: z.record(z.string(), Importer).optional() });

export function readPnpmLock(file: DependencyFile): Dependency[] {
  const lock = readStructured(file, lastYamlDocument, PnpmLock);
  return Object.values(lock.importers ?? { '.': lock })
    .flatMap((importer) => entriesOf(importer))
    .filter(([, resolved]) => !/^(file|link):/.test(resolved))
    .map(([key, resolved]) => {
      // `6.1.0(peer@1.0.0)` or `6.1.0_peer@1.0.0`, after the real name where the key is an alias.
      const [, name = key, version] = /^(?:\/?((?:@[^/]+\/)?[a-z][^@/]*)[@/])?(\d[^(_]*)/i.exec(resolved) ?? [];
      return { name, version: semver.valid(version), direct: true };
    });
}

/** pnpm may put a document about its own version before the project's. */
function lastYamlDocument(text: string): unknown {
  const document = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false }).at(-1);
  if (document?.errors[0]) throw document.errors[0];
  return document?.toJS();
}

/** In both of Yarn's formats, an entry is an unindented list of requirements with an indented version below. */
export function readYarnLock(file: DependencyFile): Dependency[] {
  const text = readDependencyText(file);
  return text.split(/^(?=\S)/m).flatMap((entry) => {
    // "@pulumi/aws@^6.0.0", "@pulumi/aws@^6.1.0":
    const [, key, specifier = ''] = /^"?(@?[^@\s"]+)@([^",\r\n]*?)(?:[",]|:\s)/.exec(entry) ?? [];
    // `version "6.5.0"` or `version: 6.5.0`
    const version = semver.valid(/^ +version:? "?([^"\s]+)/m.exec(entry)?.[1]);
    if (!key || !version || LOCAL.test(specifier)) return [];
    return { name: /^npm:(@?[^@]+)@/.exec(specifier)?.[1] ?? key, version };
  });
}
