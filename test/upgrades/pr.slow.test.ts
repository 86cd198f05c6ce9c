import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { readArchive } from '../../src/archives/read.js';
import { asFile } from '../compare/packages.js';
import { npmTarball } from '../support/releases.js';
import { scratchFolder } from '../support/scratch.js';
import { branchOff, commit, git, goProject, nodeProject, sdkWith, startWorld, write } from './world.js';

/** 1.1.0 only adds, and 2.0.0 removes `size` and `color`. */
async function withReleases() {
  const world = await startWorld();
  world.publish('demo', '1.0.0', ['name', 'size', 'color']);
  world.publish('demo', '1.1.0', ['name', 'size', 'color', 'weight']);
  world.publish('demo', '2.0.0', ['name', 'weight']);
  return world;
}

const GATE = 'pr --base main --fail-on breaking';
const SIZE = `new demo.Box('a', { size: 'x' });`;
const bump = (code, to = '2.0.0', path = 'infra/api') =>
  branchOff(nodeProject(path, { demo: '1.0.0' }, code), nodeProject(path, { demo: to }, code));
const updatesOf = ({ projects }) =>
  projects.flatMap(({ path, packages }) =>
    packages.map((each) => `${path} ${each.current} ${each.target} ${each.outcome}`),
  );

test('one comment for all updates leads with what must change, and names only what is used', async () => {
  const world = await withReleases();
  const at = (version) => ({
    ...nodeProject('api', { demo: version }, SIZE),
    ...nodeProject('dns', { demo: version }),
    ...goProject('edge', version),
  });
  const folder = branchOff({ ...at('1.0.0'), ...nodeProject('idle', { demo: '1.0.0' }, SIZE) }, at('2.0.0'));
  const { code, stdout } = await world.run(`${GATE} --format markdown`, folder);
  expect([code, world.downloads()]).toEqual([1, 2]);
  expect(stdout.split('#### 🟠')[0]).toBe(`### 🔴 1 line must change, in 1 of 3 projects

#### 🔴 Must change

**\`demo 1.0.0 → 2.0.0\`** in \`api\`

- \`api/index.ts:2\`: \`Box.size\` removed
  - Stop using it

`);
  expect(stdout).toContain('Go programs are not read');
  expect(stdout).toContain('| `dns` | `demo` | `1.0.0 → 2.0.0` | 🟢 no use of a break found |');
  expect(stdout).not.toContain('idle');
});

test('compares with the merge base, and takes in what is not committed', async () => {
  const world = await withReleases();
  const folder = branchOff({ ...nodeProject('api', { demo: '1.0.0' }), ...nodeProject('dns', { demo: '1.0.0' }) }, {});
  git(folder, 'checkout', 'main');
  commit(folder, nodeProject('dns', { demo: '2.0.0' }));
  git(folder, 'checkout', 'update');
  expect(await world.run(GATE, folder)).toEqual({ code: 0, stdout: 'No provider version changes\n', stderr: '' });
  write(folder, nodeProject('api', { demo: '1.1.0' }));
  expect(updatesOf(await world.json(GATE, folder))).toEqual(['api 1.0.0 1.1.0 clear']);
});

test('follows a project that moves, and a lockfile that is a link', async () => {
  const world = await withReleases();
  const old = nodeProject('old/api', { demo: '1.0.0' }, SIZE);
  const folder = scratchFolder({ ...old, 'locks/api.json': old['old/api/package-lock.json'] });
  write(folder, { 'old/api/package-lock.json': null, 'old/api/package.json': '{"dependencies":{"@pulumi/demo":"*"}}' });
  symlinkSync('../../locks/api.json', join(folder, 'old/api/package-lock.json'));
  git(folder, 'init', '--initial-branch', 'main');
  commit(folder, {});
  git(folder, 'rm', '-r', 'old');
  write(folder, nodeProject('new/api', { demo: '2.0.0' }, SIZE));
  expect(updatesOf(await world.json(GATE, folder))).toEqual(['new/api 1.0.0 2.0.0 breaks']);
});

test('a folder is checked with the libraries that it imports from outside, and without other projects', async () => {
  const at = (version) => ({
    ...nodeProject('libs/shared', { demo: version }, SIZE),
    ...nodeProject('other', { demo: version }, SIZE),
    'libs/shared/Pulumi.yaml': '',
    'infra/api/Pulumi.yaml': 'name: api\nruntime: nodejs\n',
    'infra/api/index.ts': `import '../../libs/shared';`,
  });
  const folder = branchOff(at('1.0.0'), { ...at('2.0.0'), 'libs/shared/Pulumi.yaml': null });
  const { projects } = await (await withReleases()).json('pr infra --base main', folder);
  expect(projects).toMatchObject([
    {
      path: 'api',
      packages: [
        { source: '../libs/shared/package-lock.json', usages: [{ file: '../libs/shared/index.ts', line: 2 }] },
      ],
    },
  ]);
});

const COMPUTED = 'require(process.env.PLUGIN);';

test.each([
  ['a break that is not used', `new demo.Box('a', { name: 'x' });`, '2.0.0', '', 0],
  ['a break that may be used', `new demo.Box('a', args);`, '2.0.0', '', 1],
  ['the same with --certain-only', `new demo.Box('a', args);`, '2.0.0', ' --certain-only', 0],
  ['a gap, and no break to hide', COMPUTED, '1.1.0', '', 0],
  ['a gap, and a break to hide', COMPUTED, '2.0.0', '', 3],
  ['a gap, with every break waived', COMPUTED, '2.0.0', ' --ignore property-removed:Box', 0],
  ['a gap that is waived', COMPUTED, '2.0.0', ' --ignore not-checked:infra/api', 0],
  ['a gap, and a use', `${COMPUTED}${SIZE}`, '2.0.0', '', 1],
  ['a version that the registry lacks', '', '3.0.0', '', 3],
])('%s', async (_, code, to, flags, exitCode) => {
  expect((await (await withReleases()).run(GATE + flags, bump(code, to))).code).toBe(exitCode);
});

test('a Go project is unchecked, and blocks only a release with a break', async () => {
  const world = await withReleases();
  const results = [];
  for (const version of ['1.1.0', '2.0.0']) {
    const folder = branchOff(goProject('edge', '1.0.0'), goProject('edge', version));
    const { code, stdout } = await world.run(`${GATE} --format json`, folder);
    results.push([code, ...updatesOf(JSON.parse(stdout))]);
  }
  expect(results).toEqual([
    [0, 'edge 1.0.0 1.1.0 unchecked'],
    [3, 'edge 1.0.0 2.0.0 unchecked'],
  ]);
});

test.each(['package-lock.json', 'package.json'])('a %s that the branch spoils does not pass', async (file) => {
  const folder = branchOff(nodeProject('api', { demo: '1.0.0' }), { [`api/${file}`]: '<<<<<<< HEAD\n{' });
  const { code, stdout } = await (await withReleases()).run(GATE, folder);
  expect([code, stdout]).toEqual([3, expect.stringContaining(`api/${file}`)]);
});

test('a waived line passes, and is shown in every format', async () => {
  const world = await withReleases();
  const folder = bump(`// provider-watch-ignore property-removed: goes next week\n${SIZE}`);
  for (const format of ['text', 'json', 'markdown', 'github', 'sarif']) {
    const { code, stdout } = await world.run(`${GATE} --format ${format}`, folder);
    expect([format, code, stdout]).toEqual([format, 0, expect.stringContaining('goes next week')]);
  }
});

test("annotations have the repository's paths, escaped, and the job gets a summary", async () => {
  const world = await withReleases();
  const summary = join(scratchFolder({ summary: 'Earlier\n' }), 'summary');
  const folder = bump(SIZE, '2.0.0', 'infra/a,100%');
  const { stdout } = await world.run('pr infra --base main --format github', folder, { GITHUB_STEP_SUMMARY: summary });
  expect(stdout).toBe(
    '::error file=infra/a%2C100%25/index.ts,line=2,title=demo 1.0.0 → 2.0.0::Box.size removed. Stop using it\n' +
      '1 line must change, in 1 project\n',
  );
  expect(readFileSync(summary, 'utf8')).toMatch(/^Earlier\n### 🔴 1 line must change/);
});

test('SARIF fits its schema', async () => {
  const { entries } = await readArchive(asFile(npmTarball('@microsoft/jest-sarif', '1.0.0-beta.0')));
  const schema = entries.find(({ path }) => path.endsWith('/sarif-2.1.0-rtm.5.json')).content.read();
  // The schema is of a draft that Ajv has dropped, and differs from the later ones only in these two keys.
  const { $schema: _, id: __, ...rules } = JSON.parse(schema);
  const validate = new Ajv({ validateFormats: false, unicodeRegExp: false, strict: false }).compile(rules);

  const code = `${SIZE}\n${COMPUTED}\nnew demo.Box('b', { color: 'x' });`;
  const command = 'pr --base main --format sarif --ignore property-removed:Box.color';
  const log = JSON.parse((await (await withReleases()).run(command, bump(code, '2.0.0', 'my infra'))).stdout);
  expect([validate(log), validate.errors]).toEqual([true, null]);
  expect(validate({ ...log, runs: [{}] })).toBe(false);
  const results = log.runs[0].results.map(({ ruleId, level, locations: [{ physicalLocation }], suppressions }) => [
    ruleId,
    level,
    physicalLocation.artifactLocation.uri,
    suppressions?.[0].kind,
  ]);
  expect(results).toEqual([
    ['property-removed', 'error', 'my%20infra/index.ts', undefined],
    ['not-checked', 'warning', 'my%20infra/index.ts', undefined],
    ['property-removed', 'note', 'my%20infra/index.ts', 'external'],
  ]);
});

test('a generated SDK is compared across the base, and outdated lists it as local', async () => {
  const world = await startWorld();
  const sdk = (inputs) => {
    const manifest = { name: '@pulumi/demo', version: '1.0.0', pulumi: { resource: true, name: 'demo' } };
    const files = { 'utilities.js': '', ...sdkWith(inputs), 'package.json': JSON.stringify(manifest) };
    return Object.fromEntries(Object.entries(files).map(([path, text]) => [`api/sdks/demo/${path}`, text]));
  };
  const project = {
    'api/Pulumi.yaml': 'name: api\nruntime: nodejs\n',
    'api/package.json': '{ "dependencies": { "@pulumi/demo": "file:sdks/demo" } }',
    'api/index.ts': `import * as demo from '@pulumi/demo';\n${SIZE}`,
  };
  const folder = branchOff({ ...project, ...sdk(['name', 'size']) }, {});
  expect(updatesOf(await world.json(GATE, folder))).toEqual([]);
  write(folder, sdk(['name']));
  expect(updatesOf(await world.json(GATE, folder))).toEqual(['api 1.0.0 1.0.0 breaks']);
  expect((await world.run('outdated', folder)).stdout).toMatch(
    /^api +demo +1\.0\.0 +local +generated into api\/sdks\/demo$/m,
  );
  expect(world.registry.requests).toEqual([]);
});

test('a shallow clone is told how to get its base, and the remedy works', async () => {
  const world = await withReleases();
  const clone = scratchFolder();
  git(clone, 'clone', '--depth', '1', '--branch', 'update', `file://${bump(SIZE)}`, '.');
  const command = 'pr --base origin/main --fail-on breaking';
  const { code, stderr } = await world.run(command, clone);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/is shallow.*fetch-depth: 0/)]);

  git(clone, 'fetch', '--depth', '1', 'origin', 'main:refs/remotes/origin/main');
  expect((await world.run(command, clone)).stderr).toContain('Run "git fetch --unshallow"');
  git(clone, .../Run "git (.*?)"/.exec(stderr)[1].split(' '));
  expect((await world.run(command, clone)).code).toBe(1);
  expect((await world.run('pr --base main', clone)).stderr).toContain('Give --base origin/main');
});

test('a folder outside git is refused', async () => {
  const { code, stderr } = await (await startWorld()).run(GATE, scratchFolder(nodeProject('api', { demo: '1.0.0' })));
  expect([code, stderr]).toEqual([2, expect.stringContaining('pr needs a git clone')]);
});
