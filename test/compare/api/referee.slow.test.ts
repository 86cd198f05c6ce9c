// The compiler referees the severities: a program that is fine with the old SDK must fail with the new one
// wherever the finding is breaking, and must still pass wherever it is info.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { npmTarball, PROJECT_ROOT } from '../../support/releases.js';
import { scratchFolder } from '../../support/scratch.js';
import { generate } from './generator.js';
import { analyse } from './trees.js';

const box = (resource, rest = {}) => ({ resources: { Box: resource }, ...rest });
const input = (size, rest = {}) => box({ inputs: { size } }, rest);
const output = (size) => box({ outputs: { size } });
const create = (args) => `import { Box } from './box'; new Box('b', ${args});`;
const read = (use) => `import { Box } from './box'; declare const box: Box; box.size.apply((size) => ${use});`;

// biome-ignore format: one case to a line
const CASES = [
  ['breaking resource-removed', box({}), {}, create('{}')],
  ['breaking function-removed', { functions: { getBox: {} } }, {}, `import { getBox } from './getBox'; getBox({});`],
  ['breaking property-removed', box({ inputs: { size: 'string', b: 'string?' } }), box({ inputs: { b: 'string?' } }), create(`{ size: 'a' }`)],
  ['breaking property-removed', output('string'), box({}), read('size')],
  ['breaking enum-value-removed', { enums: { Tier: { A: 'a', B: 'b' } } }, { enums: { Tier: { A: 'a' } } }, `import { Tier } from './types/enums'; Tier.B;`],
  ['breaking became-required', input('string?'), input('string'), create('{}')],
  ['breaking property-added', box({}), input('string'), create('{}')],
  ['breaking type-changed', input('string'), input('number'), create(`{ size: 'a' }`)],
  ['breaking type-changed', input('map<any>'), input('map<string>'), create('{ size: { a: 1 } }')],
  ['breaking type-changed', input('string'), input({ type: 'string', plain: true }), create(`{ size: Promise.resolve('a') }`)],
  ['breaking type-changed', output('string'), output('string | number'), read('size.length')],
  ['warning type-changed', output('map<any>'), output('map<string>'), read('size.a * 2')],
  ['warning became-optional', output('string'), output('string?'), read('size.length')],
  ['info type-changed', input('string'), input('string | number'), create(`{ size: 'a' }`)],
  ['info type-changed', output('string | number'), output('string'), read('size.toString()')],
  ['info became-optional', input('string'), input('string?'), create(`{ size: 'a' }`)],
  ['info became-required', output('string?'), output('string'), read('size?.length')],
  ['info property-added', box({}), input('string?'), create('{}')],
].map(([finding, before, after, program]) => ({ finding, before: generate('npm', before), after: generate('npm', after), program }));

const forwarding = input('string?');
const rewritten = generate('npm', forwarding);
rewritten['box.d.ts'] = rewritten['box.d.ts'].replace('Input<string>', 'Input<string | undefined>');
CASES.push({
  finding: 'warning generator-rewrite',
  before: generate('npm', forwarding),
  after: rewritten,
  program: `import * as pulumi from '@pulumi/pulumi'; import { BoxArgs } from './box';
    declare const args: BoxArgs; const size: pulumi.Input<string> | undefined = args.size;`,
});

test('programs stop compiling exactly where a finding is more than info', async () => {
  const files = {};
  for (const [index, { program, ...releases }] of CASES.entries()) {
    for (const release of ['before', 'after']) {
      for (const [path, text] of Object.entries({ ...releases[release], 'program.ts': program })) {
        files[`${release}-${index}/${path}`] = text;
      }
    }
  }
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: 'nodenext', types: [] };
  const folder = scratchFolder({ ...files, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  const pulumi = join(folder, 'node_modules/@pulumi/pulumi');
  mkdirSync(pulumi, { recursive: true });
  execFileSync('tar', ['-xzf', npmTarball('@pulumi/pulumi', '3.279.0'), '-C', pulumi, '--strip-components=1']);

  const tsc = join(PROJECT_ROOT, 'node_modules/.bin/tsc');
  const { stdout } = spawnSync(tsc, ['--pretty', 'false'], { cwd: folder, encoding: 'utf8' });
  const failing = new Set(stdout.match(/^\w+-\d+(?=\/program\.ts)/gm));
  const expected = CASES.flatMap(({ finding }, index) => (finding.startsWith('info') ? [] : [`after-${index}`]));
  expect([...failing].sort()).toEqual(expected.sort());

  for (const { finding, before, after } of CASES) {
    const { findings } = await analyse('npm', before, after);
    expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual([finding]);
  }
});
