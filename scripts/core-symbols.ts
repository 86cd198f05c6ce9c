// Writes the table of when each name came to Pulumi's core SDKs: `npx tsx scripts/core-symbols.ts`.
// It bisects the published releases, so it fetches only those around a change. They are kept in .cache/.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, posix } from 'node:path';
import { parseSync } from 'oxc-parser';
import semver from 'semver';
import { readArchive } from '../src/archives/read.js';
import type { PackageTree } from '../src/archives/tree.js';
import { releaseOf } from '../src/compare/formats.js';
import { checkPython } from '../src/syntax/python/parse.js';
import { npmTarball, wheel } from '../test/support/releases.js';

const TABLE = new URL('../src/compare/packaging/minimum/core-symbols.ts', import.meta.url);
/** Of `runtime`, SDKs use only the calls to the engine. The rest is the core's own, and changes in most releases. */
const ENGINE_CALL = /^(?:invoke|call|register)/;

interface Core {
  /** The releases to look at. No provider that still publishes accepts a core before 3.0.0. */
  range: string;
  versions(): string[];
  fetch(version: string): string;
  /** The names that a module exports. The module is `""` or `runtime/`. */
  exportsOf(tree: PackageTree, module: string): string[];
}

const run = (command: string, ...args: string[]) => execFileSync(command, args, { encoding: 'utf8' });

const CORES: Record<string, Core> = {
  npm: {
    range: '>=3.0.0',
    versions: () => JSON.parse(run('npm', 'view', '@pulumi/pulumi', 'versions', '--json')),
    fetch: (version) => npmTarball('@pulumi/pulumi', version),
    exportsOf: (tree, module) => declaredExports(tree, `${module}index.d.ts`),
  },
  pypi: {
    // The wheel of 3.0.0 was built in late 2022, and has names that the releases after it lack.
    range: '>3.0.0',
    versions: () =>
      /Available versions: (.*)/.exec(run('python3', '-m', 'pip', 'index', 'versions', 'pulumi'))?.[1]?.split(', ') ??
      [],
    fetch: (version) => wheel('pulumi', version),
    exportsOf: (tree, module) =>
      checkPython(String(tree.read(`pulumi/${module}__init__.py`))).flatMap((statement) =>
        statement.type === 'ImportFrom' ? statement.names.map(({ name, asname }) => asname ?? name) : [],
      ),
  },
};

function declaredExports(tree: PackageTree, path: string): string[] {
  const { staticExports } = parseSync(path, String(tree.read(path))).module;
  return staticExports
    .flatMap(({ entries }) => entries)
    .flatMap(({ exportName, moduleRequest }) => {
      if (exportName.name) return [exportName.name];
      const target = posix.join(posix.dirname(path), moduleRequest?.value ?? '');
      const file = [`${target}.d.ts`, `${target}/index.d.ts`].find((each) => tree.paths.includes(each));
      return moduleRequest && file ? declaredExports(tree, file) : [];
    });
}

interface Sample {
  version: string;
  names: Set<string>;
}

/** The release nearest to the start of the list that can be had. Those that cannot are taken off the list. */
async function sampleOf(core: Core, versions: string[]): Promise<Sample | undefined> {
  for (let version = versions.shift(); version; version = versions.shift()) {
    let path: string;
    try {
      path = core.fetch(version);
    } catch {
      console.error(`${version} is not served`);
      continue;
    }
    const { tree } = releaseOf(await readArchive({ path, filename: basename(path) }));
    const calls = core.exportsOf(tree, 'runtime/').filter((name) => ENGINE_CALL.test(name));
    const names = [...core.exportsOf(tree, ''), ...calls.map((name) => `runtime.${name}`)];
    return { version, names: new Set(names.filter((name) => !name.startsWith('_'))) };
  }
  return undefined;
}

interface Arrival {
  lastWithout: string;
  firstWith: string;
  names: string[];
}

async function arrivals(core: Core, low: Sample, between: string[], high: Sample): Promise<Arrival[]> {
  const names = [...high.names].filter((name) => !low.names.has(name)).sort();
  if (names.length === 0) return [];
  if (between.length === 0) return [{ lastWithout: low.version, firstWith: high.version, names }];
  const half = Math.floor(between.length / 2);
  const [lower, upper] = [between.slice(0, half), between.slice(half)];
  const middle = await sampleOf(core, upper);
  if (!middle) return arrivals(core, low, lower, high);
  // A name that came and went again is of no interest, and neither is one that the lower end has already.
  middle.names = new Set([...low.names, ...names.filter((name) => middle.names.has(name))]);
  return [...(await arrivals(core, low, lower, middle)), ...(await arrivals(core, middle, upper, high))];
}

async function historyOf(core: Core): Promise<{ upTo: string; arrivals: Arrival[] }> {
  const versions = semver.sort(core.versions().filter((version) => semver.satisfies(version, core.range)));
  const oldest = await sampleOf(core, versions);
  const newest = await sampleOf(core, versions.reverse());
  if (!oldest || !newest) throw new Error('Fewer than two releases of the core SDK could be fetched.');
  return { upTo: newest.version, arrivals: await arrivals(core, oldest, versions.reverse(), newest) };
}

const histories = await Promise.all(
  Object.entries(CORES).map(async ([name, core]) => ({ name, ...(await historyOf(core)) })),
);
const rows = histories.map(
  ({ name, upTo, arrivals }) => `// Up to ${upTo}.\n${name}: [${arrivals.map((each) => JSON.stringify(each))}],`,
);
writeFileSync(
  TABLE,
  `// Written by scripts/core-symbols.ts from the published core SDKs. Do not edit.
import type { RegistryName } from '../../../ecosystems/ecosystems.js';

/** Names of \`pulumi\` that came together. Any release between the two versions could not be had, and may have them. */
export interface Arrival {
  lastWithout: string;
  firstWith: string;
  names: string[];
}

/** Oldest first. */
export const CORE_SYMBOLS: Record<RegistryName, Arrival[]> = {
${rows.join('\n')}
};
`,
);
run('npx', 'biome', 'format', '--write', TABLE.pathname);
