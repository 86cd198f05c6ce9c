import { describe, expect, test } from 'vitest';
import { inventory, json, packageJson, packageLock, project, projectsOf, yarnLock } from './repository.js';

/** `a` has an old aws of its own. `b` gets a newer one through awsx. `c` uses a provider with an unusual name. */
const WORKSPACE = {
  'package.json': packageJson({}, { workspaces: ['infra/*'] }),
  ...project('infra/a', 'nodejs', ['@pulumi/aws'], {
    'package.json': packageJson({ '@pulumi/aws': '^5.1.0' }, { name: 'a' }),
  }),
  ...project('infra/b', 'nodejs', ['@pulumi/awsx'], { 'package.json': packageJson({ '@pulumi/awsx': '^2.0.0' }) }),
  ...project('infra/c', 'nodejs', ['@acme/cloud', '@pulumi/tls', 'lodash'], {
    'package.json': packageJson({ '@acme/cloud': '^1.0.0', lodash: '^4.0.0' }),
  }),
};

const CORE = { '@pulumi/pulumi': '^3.0.0' };
const LOCKS = {
  'package-lock.json': json({
    lockfileVersion: 3,
    packages: {
      'infra/a/node_modules/@pulumi/aws': { version: '5.4.0' },
      'node_modules/@pulumi/aws': { version: '6.5.0' },
      'node_modules/@pulumi/awsx': { version: '2.2.0', dependencies: { '@pulumi/aws': '^6.0.0' } },
      'node_modules/@pulumi/pulumi': { version: '3.9.0' },
      'node_modules/@pulumi/tls': { version: '5.0.1' },
      'node_modules/@acme/cloud': { version: '1.1.0', dependencies: { ...CORE, '@pulumi/tls': '^5.0.0' } },
      'node_modules/lodash': { version: '4.17.0' },
    },
  }),
  'pnpm-lock.yaml': `lockfileVersion: '9.0'
importers:
  .: {}
  infra/a:
    dependencies:
      '@pulumi/aws': { specifier: ^5.1.0, version: 5.4.0(typescript@5.4.0) }
  infra/b:
    dependencies:
      '@pulumi/awsx': { specifier: ^2.0.0, version: 2.2.0 }
  infra/c:
    dependencies:
      '@acme/cloud': { specifier: ^1.0.0, version: 1.1.0 }
      lodash: { specifier: ^4.0.0, version: 4.17.0 }
snapshots:
  '@acme/cloud@1.1.0':
    dependencies: { '@pulumi/pulumi': 3.9.0, '@pulumi/tls': 5.0.1 }
  '@pulumi/aws@6.5.0': {}
  '@pulumi/pulumi@3.9.0': {}
  '@pulumi/tls@5.0.1': {}
`,
  'yarn.lock': `__metadata:
  version: 8

"@acme/cloud@npm:^1.0.0":
  version: 1.1.0
  dependencies:
    "@pulumi/pulumi": "npm:^3.0.0"
    "@pulumi/tls": "npm:^5.0.0"

"a@workspace:infra/a":
  version: 0.0.0-use.local

${yarnLock({
  '@pulumi/aws@^5.1.0': '5.4.0',
  '@pulumi/aws@^6.0.0': '6.5.0',
  '@pulumi/awsx@^2.0.0': '2.2.0',
  '@pulumi/pulumi@^3.0.0': '3.9.0',
  '@pulumi/tls@^5.0.0': '5.0.1',
  'lodash@^4.0.0': '4.17.0',
})}`,
  'bun.lock': `{
  "lockfileVersion": 1,
  "workspaces": { "": {}, "infra/a": { "name": "a" }, },
  "packages": {
    "@acme/cloud": ["@acme/cloud@1.1.0", "", { "dependencies": ${json({ ...CORE, '@pulumi/tls': '^5.0.0' })} }, ""],
    "@pulumi/aws": ["@pulumi/aws@6.5.0", "", {}, ""],
    "@pulumi/awsx": ["@pulumi/awsx@2.2.0", "", {}, ""],
    "@pulumi/pulumi": ["@pulumi/pulumi@3.9.0", "", {}, ""],
    "@pulumi/tls": ["@pulumi/tls@5.0.1", "", {}, ""],
    "a": ["a@workspace:infra/a"],
    "a/@pulumi/aws": ["@pulumi/aws@5.4.0", "", {}, ""],
    "lodash": ["lodash@4.17.0", "", {}, ""],
  }
}`,
};

describe.each(Object.entries(LOCKS))("a workspace's %s", (name, text) => {
  const files = { ...WORKSPACE, [name]: text };

  test('gives each member its own versions, of what it asks for or imports', async () => {
    expect(await inventory(files)).toEqual([
      `infra/a @pulumi/aws 5.4.0 ${name}`,
      `infra/b @pulumi/awsx 2.2.0 ${name}`,
      `infra/c @acme/cloud 1.1.0 ${name}`,
      `infra/c @pulumi/tls 5.0.1 ${name}`,
    ]);
  });

  test("counts from a member's folder, with the core SDK and what holds a provider", async () => {
    const [{ core, packages }] = await projectsOf(files, 'infra/c');
    expect(core).toEqual({ version: '3.9.0', exact: true });
    const range = name === 'pnpm-lock.yaml' ? null : '^5.0.0';
    expect(packages[1]).toMatchObject({
      source: `../../${name}`,
      requiredBy: [{ ref: { name: '@acme/cloud' }, version: '1.1.0', range }],
    });
  });

  test('is not believed where a manifest has moved on', async () => {
    const [{ packages }] = await projectsOf({
      ...files,
      'infra/a/package.json': packageJson({ '@pulumi/aws': '^7.1.0' }),
    });
    expect(packages).toMatchObject([{ current: '7.1.0', exact: false, note: expect.stringContaining('out of date') }]);
  });

  test('is a gap when it is cut short or in conflict', async () => {
    for (const broken of [
      `${text.slice(0, text.lastIndexOf('\n"') + 3 || 40)}`.concat('\n}['),
      `<<<<<<< HEAD\n${text}`,
    ]) {
      const lines = await inventory({ ...files, [name]: broken }, 'infra/a');
      expect(lines).toEqual(['. @pulumi/aws ~5.1.0 package.json', `. gap ../../${name}`]);
    }
  });
});

const aws = (range, files = {}, manifest = {}) =>
  project('.', 'nodejs', ['@pulumi/aws'], {
    'package.json': packageJson({ '@pulumi/aws': range }, manifest),
    ...files,
  });
const TWO_LOCKS = {
  'package-lock.json': packageLock({ '@pulumi/aws': '6.1.0' }),
  'yarn.lock': yarnLock({ '@pulumi/aws@^6.0.0': '6.9.0' }),
};

test.each([
  ['a pin', aws('6.1.0'), ['. @pulumi/aws 6.1.0 package.json']],
  ['a range', aws('^6.1.0'), ['. @pulumi/aws ~6.1.0 package.json']],
  ['a tag', aws('latest'), ['. @pulumi/aws ~null package.json']],
  ['a packed archive', aws('file:vendor/aws.tgz'), ['. @pulumi/aws ~null package.json']],
  [
    "Bun's binary lockfile",
    aws('^6.1.0', { 'bun.lockb': '\0' }),
    ['. @pulumi/aws ~6.1.0 package.json', '. gap bun.lockb'],
  ],
  ['lockfiles that disagree', aws('^6.0.0', TWO_LOCKS), ['. @pulumi/aws ~6.1.0 package-lock.json', '. gap yarn.lock']],
  ['a lockfile left behind', aws('^6.5.0', TWO_LOCKS), ['. @pulumi/aws 6.9.0 yarn.lock']],
  [
    'a named package manager',
    aws('^6.0.0', TWO_LOCKS, { packageManager: 'yarn@1.22.0' }),
    ['. @pulumi/aws 6.9.0 yarn.lock'],
  ],
  [
    "Pulumi's package manager",
    aws('^6.0.0', { ...TWO_LOCKS, 'Pulumi.yaml': 'runtime: { name: nodejs, options: { packagemanager: yarn } }' }),
    ['. @pulumi/aws 6.9.0 yarn.lock'],
  ],
  [
    'an override',
    aws(
      '^7.0.0',
      { 'yarn.lock': yarnLock({ '@pulumi/aws@6.9.0': '6.9.0' }) },
      { resolutions: { '**/@pulumi/aws': '6.9.0' } },
    ),
    ['. @pulumi/aws 6.9.0 yarn.lock'],
  ],
  [
    'a catalog',
    aws('catalog:new', {
      'pnpm-workspace.yaml': "catalog: { '@pulumi/aws': 6.0.0 }\ncatalogs:\n  new: { '@pulumi/aws': ^7.1.0 }",
    }),
    ['. @pulumi/aws ~7.1.0 package.json'],
  ],
  [
    'an alias',
    project('.', 'nodejs', [], {
      'package.json': packageJson({ '@pulumi/aws': '7.0.0', aws6: 'npm:@pulumi/aws@6.1.0' }),
    }),
    ['. @pulumi/aws 7.0.0 package.json', '. @pulumi/aws 6.1.0 package.json'],
  ],
  [
    'an installed provider with an unusual name',
    project('.', 'nodejs', ['cloud'], {
      'package.json': packageJson({ cloud: '1.0.0' }),
      'node_modules/cloud/package.json': json({ name: 'cloud', pulumi: { resource: true } }),
      'node_modules/cloud/utilities.js': '',
    }),
    ['. cloud 1.0.0 package.json'],
  ],
])('%s', async (_, files, expected) => {
  expect(await inventory(files)).toEqual(expected);
});

test('what an out-of-date lockfile brings in indirectly is a guess', async () => {
  const files = project('.', 'nodejs', ['@pulumi/aws'], {
    'package.json': packageJson({ '@pulumi/awsx': '3.0.0' }),
    'package-lock.json': LOCKS['package-lock.json'],
  });
  expect(await inventory(files)).toEqual([
    '. @pulumi/aws ~6.5.0 package-lock.json',
    '. @pulumi/awsx 3.0.0 package.json',
  ]);
});

test.each([
  [['infra/**'], '6.9.0'],
  [['./{infra,apps}/*/'], '6.9.0'],
  [{ packages: ['infra/a'] }, '6.9.0'],
  [['*'], '6.0.0'],
  [['infra/*', '!infra/a'], '6.0.0'],
  [undefined, '6.0.0'],
])("with the workspaces %j, the root's lockfile gives %s", async (workspaces, current) => {
  const own = project('infra/a', 'nodejs', [], { 'package.json': packageJson({ '@pulumi/aws': '^6.0.0' }) });
  const projects = await projectsOf({
    'package.json': json({ workspaces }),
    'yarn.lock': TWO_LOCKS['yarn.lock'],
    ...own,
  });
  expect(projects).toMatchObject([{ packages: [{ current }] }]);
});

test("a workspace's library is no provider, and its code uses its own copy of one", async () => {
  const files = {
    'package.json': json({ workspaces: ['*'] }),
    'yarn.lock': yarnLock({ '@pulumi/aws@^6.0.0': '6.9.0', '@pulumi/aws@^7.0.0': '7.2.0' }),
    'lib/package.json': packageJson({ '@pulumi/aws': '^6.0.0' }, { name: '@acme/pulumi-lib' }),
    'lib/index.ts': 'import "@pulumi/aws";',
    ...project('a', 'nodejs', ['@acme/pulumi-lib'], {
      'package.json': packageJson({ '@pulumi/aws': '^7.0.0', '@acme/pulumi-lib': '1.0.0' }),
    }),
  };
  expect(await inventory(files)).toEqual(['a @pulumi/aws 7.2.0 yarn.lock', 'a @pulumi/aws 6.9.0 yarn.lock']);
});
