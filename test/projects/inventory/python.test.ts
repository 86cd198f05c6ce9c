import { expect, test } from 'vitest';
import { pythonRequirement } from '../../../src/projects/manifests/python/constraints.js';
import { inventory, json, project } from './repository.js';

const pyproject = (...requirements) => `[project]\nname = "a"\ndependencies = ${json(requirements)}\n`;
const lock = (version) => `version = 1\n[[package]]\nname = "pulumi-aws"\nversion = "${version}"\n`;
const RANGE = { 'pyproject.toml': pyproject('pulumi-aws>=6,<7') };
const POETRY = { 'pyproject.toml': '[tool.poetry.dependencies]\npulumi-aws = "^6.1"\n' };
const toolchain = (name) => ({ 'Pulumi.yaml': `runtime: { name: python, options: { toolchain: ${name} } }` });

test.each([
  ['a range', RANGE, ['~6.0.0 pyproject.toml']],
  ['a bound that is itself ruled out', { 'requirements.txt': 'pulumi-aws>6.1.0' }, ['~6.1.0 requirements.txt']],
  [
    'a constraint that rules out the range',
    { 'requirements.txt': '-c pins.txt\npulumi-aws>=7', 'pins.txt': 'pulumi-aws==6.5.0' },
    ['~7.0.0 pins.txt', 'pins.txt'],
  ],
  ['uv', { ...RANGE, 'uv.lock': lock('6.5.0') }, ['6.5.0 uv.lock']],
  ['PDM', { ...RANGE, 'pdm.lock': lock('6.5.0') }, ['6.5.0 pdm.lock']],
  ['Poetry', { ...POETRY, 'poetry.lock': lock('6.5.0') }, ['6.5.0 poetry.lock']],
  ['Poetry out of date', { ...POETRY, 'poetry.lock': lock('5.9.0') }, ['~6.1.0 pyproject.toml']],
  [
    'Pipenv',
    {
      Pipfile: '[packages]\npulumi_aws = "*"\n',
      'Pipfile.lock': json({ _meta: {}, default: { 'pulumi-aws': { version: '==6.5.0' } } }),
    },
    ['6.5.0 Pipfile.lock'],
  ],
  [
    'requirements beside a pyproject',
    { ...RANGE, 'requirements.txt': 'pulumi-aws==6.5.0' },
    ['6.5.0 requirements.txt'],
  ],
  [
    'a pyproject that only sets up tools',
    { 'pyproject.toml': '[tool.ruff]\n', 'requirements.txt': 'pulumi-aws>=6.5' },
    ['~6.5.0 requirements.txt'],
  ],
  [
    'includes and constraints',
    {
      'requirements.txt': '-r deps/base.txt',
      'deps/base.txt': '-c pins.txt\npulumi-aws',
      'deps/pins.txt': 'pulumi_aws==6.5.0',
    },
    ['6.5.0 deps/pins.txt'],
  ],
  ['a folder of requirements', { 'requirements/prod.txt': 'pulumi-aws==6.5.0' }, ['6.5.0 requirements/prod.txt']],
  [
    'pins that markers choose from',
    { 'requirements.txt': 'pulumi-aws==6.5.0; os_name == "nt"\npulumi-aws==7.0.0; os_name != "nt"' },
    ['~6.5.0 requirements.txt'],
  ],
  ['an import that nothing lists', { 'requirements.txt': 'pulumi' }, ['~null']],
  [
    'a pin outside the range',
    { ...RANGE, 'requirements.txt': 'pulumi-aws==7.0.0' },
    ['~7.0.0 requirements.txt', 'pyproject.toml'],
  ],
  [
    'an export that disagrees with the lockfile',
    { ...RANGE, 'uv.lock': lock('6.5.0'), 'requirements.txt': 'pulumi-aws==6.1.0' },
    ['~6.1.0 requirements.txt', 'uv.lock'],
  ],
  [
    'a named toolchain',
    { ...RANGE, 'uv.lock': lock('6.5.0'), 'requirements.txt': 'pulumi-aws==6.1.0', ...toolchain('uv') },
    ['6.5.0 uv.lock'],
  ],
  ['a broken lockfile', { ...RANGE, 'uv.lock': '[[package' }, ['~6.0.0 pyproject.toml', 'uv.lock']],
])('%s', async (_, files, [version, gap]) => {
  const expected = [`. pulumi-aws ${version}`, ...(gap ? [`. gap ${gap}`] : [])];
  expect(await inventory(project('.', 'python', ['pulumi_aws'], files))).toEqual(expected);
});

test('of the requirements that a project includes from above, only those that it imports count', async () => {
  const files = {
    'requirements.txt': 'pulumi-aws==6.5.0\npulumi-gcp==8.0.0',
    'pins.txt': 'pulumi-tls==5.0.0',
    ...project('a', 'python', ['pulumi_aws'], {
      'requirements.txt': '-r ../requirements.txt\n-c ../pins.txt\npulumi-tls',
    }),
  };
  expect(await inventory(files)).toEqual(['a pulumi-aws 6.5.0 requirements.txt', 'a pulumi-tls 5.0.0 pins.txt']);
});

test("an application's manifest beside the program does not hide the program's own above", async () => {
  const files = {
    'requirements.txt': 'pulumi-aws==6.5.0',
    ...project('a', 'python', ['pulumi_aws'], { 'pyproject.toml': pyproject('flask') }),
  };
  expect(await inventory(files)).toEqual(['a pulumi-aws 6.5.0 requirements.txt']);
});

test('the members of a uv workspace share its lockfile, and an excluded folder does not', async () => {
  const files = {
    'pyproject.toml': '[tool.uv.workspace]\nmembers = ["infra/*"]\nexclude = ["infra/c"]\n',
    'uv.lock': `${lock('6.5.0')}[[package]]\nname = "acme-cloud"\nversion = "1.0.0"\ndependencies = [{ name = "pulumi" }]\n`,
    ...project('infra/a', 'python', [], RANGE),
    ...project('infra/b', 'python', ['pulumi_aws'], { 'pyproject.toml': pyproject('acme-cloud') }),
    ...project('infra/c', 'python', [], RANGE),
  };
  expect(await inventory(files)).toEqual([
    'infra/a pulumi-aws 6.5.0 uv.lock',
    'infra/b acme-cloud 1.0.0 uv.lock',
    'infra/b pulumi-aws 6.5.0 uv.lock',
    'infra/c pulumi-aws ~6.0.0 infra/c/pyproject.toml',
  ]);
});

test.each([
  ['^6.1', ['6.1.0', '6.9.0'], ['6.0.9', '7.0.0']],
  ['^0.2.3', ['0.2.9'], ['0.3.0']],
  ['~6.1.2', ['6.1.9'], ['6.2.0']],
  ['~=6.1', ['6.9.0'], ['7.0.0']],
  ['5.2 || >=6.5,!=6.6.0', ['5.2.0', '7.0.0a1'], ['6.0.0', '6.6.0']],
  ['*', ['0.0.1'], []],
])('%s allows %j and not %j', (constraint, allowed, refused) => {
  const { allows } = pythonRequirement('a', constraint);
  expect([...allowed, ...refused].filter((version) => allows(version))).toEqual(allowed);
});
