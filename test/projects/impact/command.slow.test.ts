import { execFile, execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { MAIN } from '../../support/cli.js';
import { startFakeRegistry } from '../../support/fake-registry.js';
import { PROJECT_ROOT } from '../../support/releases.js';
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

function run(program, args, cwd, variables = {}) {
  const home = scratchFolder({
    'config.yaml': `registries: { npm: { url: "${registry.npmUrl}" }, pypi: { url: "${registry.pypiUrl}" } }`,
  });
  const env = { ...process.env, PROVIDER_WATCH_CONFIG: join(home, 'config.yaml'), PROVIDER_WATCH_DATA_DIR: home };
  return new Promise((resolve) => {
    execFile(program, args, { cwd, env: { ...env, ...variables } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

function diff(command, files) {
  const args = ['diff', ...command.split(' '), ...(files ? ['--project', scratchFolder(files)] : [])];
  return run(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', ...args], PROJECT_ROOT);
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
  ['@acme/widget 1.0.0 2.0.0 --project package.json', 'package.json is not a folder'],
])('diff %s is refused', async (command, message) => {
  const { code, stderr } = await diff(command);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
});

test.each([
  ['a break that the project uses', '2.0.0', `new sdk.Barrel('a');`, 1, expect.stringContaining('`index.ts:2`')],
  ['breaks that it does not use', '2.0.0', '', 0, expect.stringContaining('No use of a breaking change')],
  ['an update of another package', '1.0.0', `new sdk.Barrel('a');`, 0, null],
])("the manual's CI step, given %s", async (_, version, program, expectedCode, expectedComment) => {
  const [, workflow] = /```yaml\n(.*?)```/s.exec(readFileSync(join(PROJECT_ROOT, 'docs/impact.md'), 'utf8'));
  const step = parse(workflow).jobs.provider.steps.find(({ name }) => name === 'Check the update');
  const repository = scratchFolder({
    'infra/index.ts': using(program)['index.ts'],
    'infra/package.json': '{ "dependencies": { "@acme/widget": "*" } }',
  });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: repository });
  const commitLock = (locked) => {
    const lock = { lockfileVersion: 3, packages: { 'node_modules/@acme/widget': { version: locked } } };
    writeFileSync(join(repository, 'infra/package-lock.json'), JSON.stringify(lock));
    git('add', '.');
    git('commit', '--allow-empty', '--no-gpg-sign', '--message', locked);
  };
  git('init', '--quiet');
  commitLock('1.0.0');
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  commitLock(version);

  const script = `provider-watch() { node "$MAIN" "$@"; }\n${step.run}`;
  const variables = { MAIN, PACKAGE: '@acme/widget', GITHUB_BASE_REF: 'main' };
  const { code, stderr } = await run('bash', ['-ec', script], repository, variables);
  const comment = join(repository, 'impact.md');
  expect([code, stderr]).toEqual([expectedCode, '']);
  expect(existsSync(comment) ? readFileSync(comment, 'utf8') : null).toEqual(expectedComment);
});
