// The command and the child process of a comparison run from dist/, so every run of the tests builds it first.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { PROJECT_ROOT } from './releases.js';

function build() {
  return spawnSync(process.execPath, [join(PROJECT_ROOT, 'scripts/build.mjs')], { stdio: 'inherit' }).status === 0;
}

export default function setUp(project) {
  if (!build()) throw new Error('The build failed, so no test was run.');
  // Watch mode carries on after a type error: the compiler has printed it, and has written dist/ all the same.
  project.onTestsRerun(() => void build());
}
