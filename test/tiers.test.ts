import { execFile, execFileSync, execSync, spawn, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { requireProgram } from './support/programs.js';
import { npmTarball } from './support/releases.js';

test.each([
  ['spawn', () => spawn('git', ['--version'])],
  ['spawnSync', () => spawnSync('git', ['--version'])],
  ['execFile', () => execFile('git', ['--version'])],
  ['execFileSync', () => execFileSync('git', ['--version'])],
  ['execSync', () => execSync('git --version')],
  ['a program that is installed', () => requireProgram('sh', {})],
  ['a published archive, cached or not', () => npmTarball('@pulumi/docker', '4.5.5')],
])('the fast tier refuses %s', (_, reach) => {
  expect(reach).toThrow('Move the test to a file named NAME.slow.test.ts');
});

test('the fast tier may start Node', () => {
  expect(execFileSync(process.execPath, ['--print', '1 + 1'], { encoding: 'utf8' })).toBe('2\n');
});
