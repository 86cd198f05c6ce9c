import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { cli } from '../../support/cli.js';
import { startFakeRegistry } from '../../support/fake-registry.js';
import { scratchFolder } from '../../support/scratch.js';
import { releases } from './marked.js';

let registry;
beforeAll(async () => {
  registry = await startFakeRegistry();
  for (const [kind, name] of [
    ['npm', '@acme/widget'],
    ['pypi', 'pulumi-widget'],
  ]) {
    for (const [index, archive] of releases(kind).entries()) registry.publish(kind, name, `${index + 1}.0.0`, archive);
  }
});
afterAll(() => registry.stop());

function diff(command, files) {
  const home = scratchFolder({
    'config.yaml': `registries: { npm: { url: "${registry.npmUrl}" }, pypi: { url: "${registry.pypiUrl}" } }`,
  });
  const env = { PROVIDER_WATCH_CONFIG: join(home, 'config.yaml'), PROVIDER_WATCH_DATA_DIR: home };
  return cli(['diff', ...command.split(' '), ...(files ? ['--project', scratchFolder(files)] : [])], { env });
}

const GATE = '@acme/widget 1.0.0 2.0.0 --fail-on breaking';
const using = (code) => ({ 'index.ts': `import * as sdk from '@acme/widget';\n${code}` });

test('a Python project with a provider name compares its own PyPI version with the latest', async () => {
  const { code, stdout } = await diff('widget current latest --format json --fail-on breaking', {
    'requirements.txt': 'pulumi_widget==1.0.0',
    'app/page.js': 'alert(1)',
    'stacks/main.py': 'import pulumi_demo  # from pulumi_widget\npulumi_demo.Barrel("a")',
  });
  const { from, to, findings, project } = JSON.parse(stdout);
  expect([code, from.version, to.version, project]).toEqual([1, '1.0.0', '2.0.0', { files: 1, unanalysed: [] }]);
  expect(findings.flatMap(({ usages }) => usages)).toEqual([
    { file: 'stacks/main.py', line: 2, certainty: 'certain', symbols: ['Barrel'], source: 'pulumi_demo.Barrel("a")' },
  ]);
});

test.each([
  ['breaks that it does not use', 0, using(`new sdk.Box('a', { name: 'n' });`), ''],
  ['a warning that it uses', 0, using(`new sdk.Bag('a');`), ''],
  ['a break that it may use', 1, using(`new sdk.Box('a', args);`), ''],
  ['a break, beside a file that does not parse', 1, { ...using(`new sdk.Barrel('a');`), 'b.ts': 'let (' }, ''],
  ['a file that does not parse', 3, { ...using(''), 'b.ts': 'let (' }, '1 project file could not be analysed'],
  ['a program in another language', 3, { 'main.go': '' }, 'the project could not be analysed'],
])('--fail-on breaking with %s exits %i', async (_, expected, files, message) => {
  const { code, stderr } = await diff(GATE, files);
  expect([code, stderr]).toEqual([expected, message && `provider-watch: ${message}, so --fail-on cannot pass.\n`]);
});

test.each([
  ['@acme/widget current latest', 'Add --project DIR'],
  ['@acme/widget 1.0.0 2.0.0 --certain-only', 'Add --project DIR'],
  ['@acme/widget 1.0.0 2.0.0 --project package.json', 'package.json is not a folder'],
])('diff %s is refused', async (command, message) => {
  const { code, stderr } = await diff(command);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
});

test.each([
  ['a flag', ' --ignore resource-removed:Barrel', '', '--ignore resource-removed:Barrel'],
  ['a comment', '', ' // provider-watch-ignore resource-removed: soon', 'soon'],
])('a use that %s waives passes, and is shown', async (_, flags, comment, reason) => {
  const { code, stdout } = await diff(GATE + flags, using(`new sdk.Barrel('a');${comment}`));
  expect([code, stdout]).toEqual([0, expect.stringContaining(`index.ts:2  Barrel; waived: ${reason}`)]);
});
