// Installs the everyday tools that `npm test` needs and a fresh Debian machine lacks. It runs before the dependencies
// are installed, since SQLite may have to be compiled. Servers and Chromium come later: see test/support/programs.ts.
import { spawnSync } from 'node:child_process';

/** Debian's package, and a command that succeeds where the tool is there. */
const TOOLS = {
  'python3-pip': ['python3', '-m', 'pip', '--version'],
  git: ['git', '--version'],
  openssl: ['openssl', 'version'],
  make: ['make', '--version'],
  'g++': ['c++', '--version'],
};

const works = ([program, ...args]) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;
const findMissing = () => Object.keys(TOOLS).filter((name) => !works(TOOLS[name]));

function aptGet(...args) {
  spawnSync('apt-get', args, { stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

let missing = findMissing();
if (missing.length > 0 && process.getuid?.() === 0 && works(['apt-get', '--version'])) {
  aptGet('update');
  aptGet('install', '--yes', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=300', ...missing);
  missing = findMissing();
}
if (missing.length > 0) {
  console.error(`The tests need more tools. On Debian: sudo apt-get install ${missing.join(' ')}`);
  console.error('npm run test:fast runs the tests that need none.');
  process.exitCode = 1;
}
