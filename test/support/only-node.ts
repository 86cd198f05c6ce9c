// Loaded before each file of the fast tier: starting any program but Node fails the test.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { refuseInFastTier } from './tier.js';

function guard(owner, method, programOf) {
  const original = owner[method];
  owner[method] = function (...args) {
    const program = programOf(...args);
    if (program !== process.execPath) refuseInFastTier(`the program "${program}"`);
    return original.apply(this, args);
  };
}

// `spawn`, `exec`, `execFile` and `fork` all end in this one method.
guard(childProcess.ChildProcess.prototype, 'spawn', ({ file }) => file);
for (const method of ['spawnSync', 'execSync', 'execFileSync']) guard(childProcess, method, (program) => program);
syncBuiltinESMExports();
