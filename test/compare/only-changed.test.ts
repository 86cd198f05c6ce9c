import { expect, test } from 'vitest';
import { compare, npmPackage, sdistPackage, wheelPackage } from './packages.js';

/** It is asked only where nothing else has been found. */
async function onlyChanged(from, to) {
  const { report } = await compare(from, to);
  expect([...report.findings, ...report.unanalysed]).toEqual([]);
  return report.onlyChanged;
}

const resource = (name) =>
  `import * as pulumi from "@pulumi/pulumi";\nexport declare class ${name} extends pulumi.CustomResource {}`;
const declarations = { 'a.d.ts': resource('A'), 'b.d.ts': resource('B') };
const python = (docs, value = '1') => ({
  'pulumi_widget/_utilities.py': `def size():\n    """\n    ${docs}\n    """\n    return ${value}  # ${docs}\n`,
});

test.each([
  ['version', {}, {}],
  ['version', { 'a.js': 'exports.v = "1.0.0";' }, { 'a.js': 'exports.v = "1.0.1";' }],
  ['docs', { 'README.md': 'Old' }, { 'README.md': 'New', 'CHANGELOG.md': 'New' }],
  [
    'docs',
    { 'a.js': '/** Old */\nrun();', 'a.js.map': '1' },
    { 'a.js': '/**\n * New\n */\nrun(); // Now', 'a.js.map': '2' },
  ],
  [undefined, { 'a.js': 'run(1);' }, { 'a.js': 'run(2);' }],
  [undefined, { 'a.js': 'run("/* old */");' }, { 'a.js': 'run("/* new */");' }],
  [undefined, { 'a.js': 'run();' }, { 'b.js': 'run();' }],
  [undefined, { 'data.json': '1' }, { 'data.json': '2' }],
  [undefined, {}, { 'a.js': 'run();' }],
])('on npm, what alone changed is %s: %j → %j', async (expected, before, after) => {
  expect(
    await onlyChanged(
      npmPackage('1.0.0', { ...declarations, ...before }),
      npmPackage('1.0.1', { ...declarations, ...after }),
    ),
  ).toBe(expected);
});

test.each([
  ['version', python('Old'), python('Old')],
  ['version', { 'build/WHEEL': 'Generator: setuptools (80)' }, { 'build/WHEEL': 'Generator: setuptools (82)' }],
  ['docs', python('Old'), python('New')],
  [undefined, python('Old'), python('Old', '2')],
  [undefined, python('Old', '(\n"""a""")'), python('Old', '(\n"""b""")')],
  [undefined, python('Old', 'f"a{size}"'), python('Old', 'f"b{size}"')],
])('on PyPI, what alone changed is %s: %#', async (expected, before, after) => {
  for (const pack of [wheelPackage, sdistPackage]) {
    expect(await onlyChanged(pack('1.0.0', before), pack('1.0.1', after))).toBe(expected);
  }
});

test('nothing is claimed of a release against itself', async () => {
  expect(await onlyChanged(npmPackage('1.0.0'), npmPackage('1.0.0'))).toBeUndefined();
});
