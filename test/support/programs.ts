// Finds the real programs that tests run against, and installs those that are missing.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CACHE } from './releases.js';
import { refuseInFastTier } from './tier.js';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

function find(program, extraFolders = []) {
  const debian = existsSync(DEBIAN_POSTGRES)
    ? readdirSync(DEBIAN_POSTGRES).map((v) => join(DEBIAN_POSTGRES, v, 'bin'))
    : [];
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...debian, ...extraFolders];
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

function run(command, args) {
  console.error(`Installing for the tests: ${command} ${args.join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const { status, stderr } = spawnSync(command, args, { env, encoding: 'utf8', stdio: ['ignore', 'ignore', 'pipe'] });
  if (status !== 0) console.error(stderr);
}

/**
 * The path of `program`: from PATH, else from the Debian package (as root), else from the conda-forge package (with
 * micromamba, into the cache folder). Throws where it cannot be had, saying what to install.
 */
export function requireProgram(program, { debian, conda, aliases = [] }) {
  refuseInFastTier(`the program "${program}"`);
  const prefix = join(CACHE, 'programs', conda ?? program);
  const found = () => [program, ...aliases].map((name) => find(name, [join(prefix, 'bin')])).find(Boolean);
  if (!found() && debian && find('apt-get') && process.getuid?.() === 0) {
    run('apt-get', ['update']);
    run('apt-get', ['install', '--yes', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=300', debian]);
  }
  if (!found() && conda && find('micromamba')) {
    run('micromamba', [
      'create',
      '--yes',
      '--prefix',
      prefix,
      '--override-channels',
      '--channel',
      'conda-forge',
      conda,
    ]);
  }
  const packages = [debian && `Debian: ${debian}`, conda && `conda-forge: ${conda}`].filter(Boolean).join('; ');
  if (!found()) throw new Error(`The tests need ${program} on PATH. Install it (${packages}) and run them again.`);
  return found();
}
