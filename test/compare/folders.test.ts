// Two folders, each an SDK as `pulumi package add` generates it.
import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readArchive } from '../../src/archives/read.js';
import { dependenciesOf } from '../../src/compare/manifests/dependencies.js';
import { DISK } from '../../src/projects/source.js';
import { InputError } from '../../src/support/errors.js';
import { scratchFolder } from '../support/scratch.js';
import { generate } from './api/generator.js';
import { factsOf } from './api/trees.js';
import { asFile, compare, npmPackage } from './packages.js';

const pluginOf = (version) => ({
  resource: true,
  name: 'terraform-provider',
  version: '1.4.0',
  parameterization: { name: 'demo', version, value: btoa(JSON.stringify({ remote: { url: 'acme/demo', version } })) },
});

const PYTHON_MANIFESTS = {
  'pyproject.toml': (version, minimum) => `[project]
  name = "pulumi_demo"
  dependencies = ["pulumi>=${minimum},<4.0.0", "typing-extensions>=4.11; python_version < \\"3.11\\""]
  requires-python = ">=3.9"
  version = "${version}"
`,
  'setup.py': (version, minimum) => `from setuptools import setup, find_packages
VERSION = "${version}"
setup(name='pulumi_demo',
      python_requires='>=3.9',
      version=VERSION,
      install_requires=[
          'pulumi>=${minimum},<4.0.0',
          'typing-extensions>=4.11; python_version < "3.11"'
      ])
`,
};

function pythonSdk(manifest, version, outputs, more = {}) {
  return scratchFolder({
    ...generate('pypi', { resources: { Box: { inputs: {}, outputs } } }),
    'pulumi_demo/pulumi-plugin.json': JSON.stringify(pluginOf(version)),
    [manifest]: PYTHON_MANIFESTS[manifest](version, '3.165.0'),
    ...more,
  });
}

const nodeSdk = (version, more = {}) =>
  scratchFolder({
    'package.json': JSON.stringify({ name: '@pulumi/demo', version, main: 'bin/index.js', pulumi: pluginOf(version) }),
    'utilities.ts': 'export const version = 1;\n',
    ...more,
  });

const pathsIn = async (file) => (await readArchive(file)).entries.map(({ path }) => path);

test.each(Object.keys(PYTHON_MANIFESTS))('a Python SDK with a %s is compared like a release', async (manifest) => {
  const installed = { 'build/lib/pulumi_demo/_utilities.py': '', 'pulumi_demo.egg-info/PKG-INFO': '' };
  const before = pythonSdk(manifest, '1.0.0', { name: 'string', oldId: 'string' }, installed);
  const { report } = await compare(before, pythonSdk(manifest, '2.0.0', { name: 'string' }));
  expect(factsOf(report)).toEqual(['breaking property-removed output Box.oldId']);
  expect(report).toMatchObject({
    package: { registry: 'pypi', name: 'pulumi-demo', provider: 'demo' },
    from: { version: '1.0.0' },
    to: { version: '2.0.0' },
    unanalysed: [],
  });
  expect(report.files.filter(({ status }) => status !== 'changed')).toEqual([]);
  expect(await dependenciesOf(asFile(before))).toEqual({
    pulumi: '>=3.165.0,<4.0.0',
    'typing-extensions': '>=4.11; python_version < "3.11"',
  });
});

test('what was built from the sources is left out, and a module of the same name is not', async () => {
  const files = { 'bin/index.js': '', 'node_modules/a/index.js': '', 'build/index.ts': '', 'tools/bin/index.ts': '' };
  const paths = await pathsIn(asFile(nodeSdk('1.0.0', files)));
  expect(paths).toEqual(['build/index.ts', 'package.json', 'tools/bin/index.ts', 'utilities.ts']);
});

test('a link is never followed, and another source gives the same tree as the disk', async () => {
  const folder = nodeSdk('1.0.0');
  const outside = scratchFolder({ 'secret.txt': 'hunter2' });
  mkdirSync(join(folder, 'types'));
  symlinkSync(folder, join(folder, 'types/loop'));
  symlinkSync(join(outside, 'secret.txt'), join(folder, 'leak.ts'));
  symlinkSync('nowhere', join(folder, 'gone.ts'));
  const { entries, sha256 } = await readArchive(asFile(folder));
  const links = entries.filter(({ kind }) => kind === 'symlink').map(({ path }) => path);
  expect(links).toEqual(['gone.ts', 'leak.ts', 'types/loop']);
  expect(entries.map(({ content }) => content.read()).join()).not.toContain('hunter2');
  expect((await readArchive({ ...asFile(folder), source: DISK })).sha256).toBe(sha256);
});

test.each([
  ['no SDK', () => scratchFolder({ 'main.go': '' }), /is a folder without a package\.json/],
  ['an archive', () => npmPackage('1.0.0'), /Give two archives or two folders/],
  ['a broken pyproject.toml', () => scratchFolder({ 'pyproject.toml': '[project' }), /is not valid TOML/],
  ['a computed version', () => scratchFolder({ 'setup.py': 'setup(name="a", version=f())' }), /no name or no version/],
  [
    'a file past the limit',
    () => {
      const folder = nodeSdk('2.0.0', { 'huge.ts': '' });
      truncateSync(join(folder, 'huge.ts'), 2 ** 32);
      return folder;
    },
    /"huge\.ts" is 4,096 MiB, over the limit/,
  ],
])('a folder is not compared with %s', async (_, other, message) => {
  const error = await compare(nodeSdk('1.0.0'), other()).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
