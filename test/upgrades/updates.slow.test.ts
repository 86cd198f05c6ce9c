// Which updates `pr` sees. Each case is a project of one repository, so that the command runs once.
import { expect, test } from 'vitest';
import { wheelPackage } from '../compare/packages.js';
import { scratchFolder } from '../support/scratch.js';
import { branchOff, goProject, sdkWith, startWorld } from './world.js';

/** `size` goes in 1.2.0. Each major of `kit` needs the same major of `demo`. */
async function withReleases() {
  const world = await startWorld();
  for (const version of ['1.0.0', '1.1.0', '1.2.0', '2.0.0', '2.1.0']) {
    const inputs = version < '1.2' ? ['name', 'size'] : ['name'];
    world.publish('demo', version, inputs);
    world.registry.publish('pypi', 'pulumi-demo', version, wheelPackage(version, sdkWith(inputs, 'pypi')));
  }
  for (const version of ['1.0.0', '2.0.0']) {
    world.publish('kit', version, ['name'], { manifest: { dependencies: { '@pulumi/demo': `^${version}` } } });
  }
  return world;
}

const SIZE = `import * as demo from '@pulumi/demo';\nnew demo.Box('a', { size: 'x' });`;
const scoped = (prefix, packages, entry = (value) => value) =>
  Object.fromEntries(Object.entries(packages).map(([name, value]) => [`${prefix}@pulumi/${name}`, entry(value)]));
const node = (ranges, others = {}) => ({
  'Pulumi.yaml': 'runtime: nodejs',
  'index.ts': SIZE,
  'package.json': JSON.stringify({ dependencies: { ...scoped('', ranges), ...others } }),
});
const lock = (versions) => ({
  'package-lock.json': JSON.stringify({
    lockfileVersion: 3,
    packages: scoped('node_modules/', versions, (version) => ({ version })),
  }),
});
const pip = (...lines) => ({
  'Pulumi.yaml': 'runtime: python',
  '__main__.py': 'import pulumi_demo',
  'requirements.txt': lines.map((line) => `pulumi-demo${line}`).join('\n'),
});
const go = (...modules) => {
  const { './go.mod': goMod, ...rest } = goProject('.', '1.0.0');
  return { ...rest, 'go.mod': goMod + modules.map((module) => `require github.com/acme/${module}\n`).join('') };
};
const yamlWith = (version) => ({
  'Pulumi.yaml': `runtime: yaml\npackages: { demo: { source: terraform-provider, parameters: [a/demo, ${version}] } }
resources: { a: { type: 'demo:Box' } }`,
  'sdks/demo/demo.yaml': 'name: demo',
});
const setupPy = (version, other = 'six==1') => ({
  ...pip(),
  'setup.py': `setup(install_requires=[\n"pulumi-demo==${version}",\n"${other}"])`,
});
const dotnet = (version) => ({
  'Pulumi.yaml': 'runtime: dotnet',
  'app.csproj': '<Project><ProjectReference Include="lib/lib.csproj" /></Project>',
  'lib/lib.csproj': `<Project><PackageReference Include="Pulumi.Demo" Version="${version}" /></Project>`,
});
const gradle = (version) => ({
  'Pulumi.yaml': 'runtime: java',
  'build.gradle': `def v = "${version}"\nimplementation "com.pulumi:demo:$v"`,
});
const LOCKED = { ...node({ demo: '^1.0.0' }), ...lock({ demo: '1.1.0' }) };
const aliased = (version) => ({
  ...node({ demo: version }, { old: 'npm:@pulumi/demo@1.0.0' }),
  'index.ts': `import '@pulumi/demo';\n${SIZE.replace('@pulumi/demo', 'old')}`,
});

/** The base, the branch's changes, and what is reported. `?` marks a guess. */
const CASES = {
  'a range moves': [node({ demo: '^1.0.0' }), node({ demo: '^2.0.0' }), 'demo 1.0.0? 2.0.0? breaks'],
  'a range narrows': [node({ demo: '^1.0.0' }), node({ demo: '^1.1.0' }), 'demo 1.0.0? 1.1.0? clear'],
  'a range widens': [node({ demo: '^1.0.0' }), node({ demo: '^1.1.0 || ^2' }), 'demo 1.0.0? 2.1.0? breaks'],
  'an upper bound rises': [pip('>=1.0.0,<2'), pip('>=1.0.0,<3'), 'demo 1.0.0? 2.1.0? clear'],
  'an upper bound rises alone': [pip('<2'), pip('<3'), 'demo null? null? unchecked'],
  'a range is respelled': [pip('>=1.0.0,<2'), pip('<2,>=1.0'), undefined],
  'a pin goes': [node({ demo: '1.0.0' }), node({ demo: '>=1.0.0' }), 'demo 1.0.0 2.1.0? breaks'],
  'a pin comes': [node({ demo: 'latest' }), node({ demo: '2.0.0' }), 'demo null? 2.0.0 unchecked'],
  'a marker adds a version': [
    pip('==1.0.0'),
    pip('==1.0.0; os_name == "nt"', '==2.0.0; os_name != "nt"'),
    'demo 1.0.0 2.0.0? clear',
  ],
  'a URL changes': [
    pip(' @ git+https://example.com/a@v1'),
    pip(' @ git+https://example.com/a@v2'),
    'demo null? null? unchecked',
  ],
  'an archive changes': [node({ demo: 'file:1.tgz' }), node({ demo: 'file:2.tgz' }), 'demo null? null? unchecked'],
  'the lockfile goes': [LOCKED, { 'package-lock.json': null }, 'demo 1.1.0 1.2.0? breaks'],
  'only the lockfile moves': [LOCKED, lock({ demo: '2.0.0' }), 'demo 1.1.0 2.0.0? breaks'],
  'only the manifest moves': [LOCKED, node({ demo: '^2.0.0' }), 'demo 1.1.0 2.0.0? breaks'],
  'a lockfile is mended': [{ ...LOCKED, 'package-lock.json': '{' }, lock({ demo: '1.0.0' }), undefined],
  'what brings it in moves': [
    node({ kit: '1.0.0' }),
    node({ kit: '2.0.0' }),
    'demo 1.0.0? 2.0.0? breaks, kit 1.0.0 2.0.0 clear',
  ],
  'what brings it in moves, and the lockfile stays': [
    { ...node({ kit: '1.0.0' }), ...lock({ kit: '1.0.0', demo: '1.1.0' }) },
    node({ kit: '2.0.0' }),
    'demo 1.1.0 2.0.0? breaks, kit 1.0.0 2.0.0 clear',
  ],
  'an alias stays behind': [aliased('1.1.0'), aliased('2.0.0'), 'demo 1.1.0 2.0.0 may-break'],
  'a Go provider without a twin moves': [go('pulumi-a/sdk v1.0.0'), go('pulumi-a/sdk v1.1.0'), 'unknown'],
  'a Go library moves': [go('pulumi-a/sdk v1.0.0', 'b v1.0.0'), go('pulumi-a/sdk v1.0.0', 'b v1.1.0'), undefined],
  'setup.py moves': [setupPy('1.0.0'), setupPy('2.0.0'), 'unknown'],
  'setup.py moves another package': [setupPy('1.0.0'), setupPy('1.0.0', 'six==2'), undefined],
  'a .NET library moves': [dotnet('1.0.0'), dotnet('2.0.0'), 'unknown'],
  'a Gradle variable moves': [gradle('1.0.0'), gradle('2.0.0'), 'unknown'],
  'a Gradle property moves': [gradle('$p'), { 'gradle.properties': 'p=2.0.0' }, 'unknown'],
  'a YAML package stays': [yamlWith('1.0.0'), {}, undefined],
  'a YAML package moves': [yamlWith('1.0.0'), yamlWith('2.0.0'), 'demo 1.0.0 2.0.0 unchecked'],
};

function inFolders(projects) {
  const inFolder = ([folder, files]) => Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]);
  return Object.fromEntries(projects.flatMap(inFolder));
}

const filesOf = (side) => inFolders(Object.entries(CASES).map(([name, sides]) => [name, sides[side]]));

function summaryOf({ packages, unchecked }) {
  const label = (version, exact) => `${version}${exact ? '' : '?'}`;
  const updates = packages.map(
    ({ package: id, current, exact, target, targetExact, outcome }) =>
      `${id.split(/[-/]/).at(-1)} ${label(current, exact)} ${label(target, targetExact)} ${outcome}`,
  );
  return [...updates, ...(unchecked ? ['unknown'] : [])].join(', ');
}

test('every way to change a version is seen, and nothing else', async () => {
  const world = await withReleases();
  const folder = branchOff(filesOf(0), filesOf(1));
  const { projects } = await world.json('pr --base main', folder);
  expect(Object.fromEntries(projects.map((project) => [project.path, summaryOf(project)]))).toEqual(
    Object.fromEntries(Object.entries(CASES).map(([name, [, , expected]]) => [name, expected])),
  );
});

test('outdated marks each guess, derives an indirect version, and names what it leaves out', async () => {
  const world = await withReleases();
  const projects = {
    held: node({ kit: '^1.0.0', demo: '^1.1.0' }),
    indirect: node({ kit: '2.0.0' }),
    edge: go('pulumi-a/sdk v1.0.0'),
  };
  const { stdout } = await world.run('outdated', scratchFolder(inFolders(Object.entries(projects))));
  const table = stdout.replace(/ +/g, ' ');
  expect(table).toContain('held demo 1.1.0 (guess) 2.1.0 1.1.0 (guess) kit 1.0.0 (guess) needs demo ^1.0.0');
  expect(table).toContain('indirect demo 2.0.0 (guess) 2.1.0 2.1.0');
  expect(table).toContain('edge not checked edge/go.mod: github.com/acme/pulumi-a/sdk is left out');
});
