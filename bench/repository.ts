// Times `pr` on a monorepo in which six providers are bumped, against installing and type-checking its projects.
// Usage: npm run build && npx tsx bench/repository.ts [--no-compiler]
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { MAIN } from '../test/support/cli.js';
import { startFakeRegistry } from '../test/support/fake-registry.js';
import { npmTarball, PROJECT_ROOT } from '../test/support/releases.js';
import { commit, git, nodeProject, write } from '../test/upgrades/world.js';
import { medianOf } from './diff/measure.js';

const PROJECTS = 15;
const FILES_PER_PROJECT = 10;
const BLOCKS_PER_FILE = 10;
const RUNS = 3;

/** The two versions, and code that uses the provider. `N` makes each block's names its own. */
const PROVIDERS = {
  aws: {
    versions: ['7.47.0', '7.48.0'],
    code: `const bucketN = new aws.s3.Bucket('bN', { tags: { team: 'a' } });
const queueN = new aws.sqs.Queue('qN', { delaySeconds: 5, tags: { bucket: bucketN.bucket } });
export const arnN = queueN.arn.apply((arn) => arn.toLowerCase());`,
  },
  cloudflare: {
    versions: ['6.18.0', '6.19.0'],
    code: `new cloudflare.DnsRecord('rN', { zoneId: 'z', name: 'www', type: 'CNAME', ttl: 1, content: arnN });`,
  },
  datadog: {
    versions: ['5.5.1', '5.6.0'],
    code: `new datadog.Monitor('mN', { name: 'm', type: 'metric alert', query: 'q', message: arnN });`,
  },
  docker: {
    versions: ['4.5.5', '4.6.0'],
    code: `new docker.Container('cN', { image: 'nginx', envs: [arnN], logOpts: { size: 10 } });`,
  },
  random: { versions: ['4.18.4', '4.19.2'], code: `new random.RandomPet('pN', { keepers: { arn: arnN } });` },
  tls: { versions: ['5.2.2', '5.2.3'], code: `new tls.PrivateKey('kN', { algorithm: 'RSA' });` },
};
const OTHERS = Object.keys(PROVIDERS).filter((name) => name !== 'aws');

/** Each project uses aws and one other provider. No two have the same code. */
function projectFiles(index, side) {
  const path = `infra/p${index}`;
  const names = ['aws', OTHERS[index % OTHERS.length]];
  const files = nodeProject(path, Object.fromEntries(names.map((name) => [name, PROVIDERS[name].versions[side]])));
  const block = names.map((name) => PROVIDERS[name].code).join('\n');
  for (let file = 0; file < FILES_PER_PROJECT; file++) {
    const blocks = Array.from({ length: BLOCKS_PER_FILE }, (_, at) =>
      block.replace(/(?<=[a-z])N\b/g, `${index}_${at}`),
    );
    files[`${path}/part${file}.ts`] = files[`${path}/index.ts`] + blocks.join('\n');
  }
  return files;
}

function repositoryOf(count) {
  const folder = mkdtempSync(join(scratch, 'repository-'));
  const at = (side) => Object.assign({}, ...Array.from({ length: count }, (_, index) => projectFiles(index, side)));
  git(folder, 'init', '--initial-branch', 'main');
  commit(folder, at(0));
  write(folder, at(1));
  return folder;
}

/** Asynchronous, because the registry answers from this process. Exit code 1 means that a break was found. */
async function timed(command, cwd, env = {}) {
  const times = join(scratch, 'times');
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 30 };
  await promisify(execFile)('time', ['-q', '-f', '%e %U %S %M', '-o', times, ...command], options).catch((error) => {
    if (error.code !== 1) throw error;
  });
  const [wall, user, system, kibibytes] = readFileSync(times, 'utf8').split(' ').map(Number);
  return { wall, cpu: user + system, memory: kibibytes / 1024 };
}

function print(label, { wall, cpu, memory }) {
  console.log(`| ${label} | ${wall.toFixed(1)} s | ${cpu.toFixed(1)} s | ${Math.round(memory)} MiB |`);
}

async function timePr(count) {
  const folder = repositoryOf(count);
  const env = { PROVIDER_WATCH_CONFIG: join(scratch, 'config.yaml'), PROVIDER_WATCH_DATA_DIR: scratch };
  const run = () => timed([process.execPath, MAIN, 'pr', '--base', 'main', '--fail-on', 'breaking'], folder, env);
  await run();
  const [first, again] = [[], []];
  for (let round = 0; round < RUNS; round++) {
    rmSync(join(scratch, 'results'), { recursive: true });
    first.push(await run());
    again.push(await run());
  }
  print(`\`pr\`, ${count} projects`, medianOf(first));
  print('The same again', medianOf(again));
}

/** With every archive in npm's cache, no install scripts, and the native compiler. Each project is removed afterwards. */
async function timeCompiler() {
  const folder = repositoryOf(PROJECTS);
  const install = 'npm install --prefer-offline --ignore-scripts --no-audit --no-fund';
  const check = `${join(PROJECT_ROOT, 'node_modules/.bin/tsc')} --noEmit --strict --skipLibCheck --module node16 *.ts`;
  const total = { wall: 0, cpu: 0, memory: 0 };
  for (let index = 0; index < PROJECTS; index++) {
    const project = join(folder, `infra/p${index}`);
    const pinned = readFileSync(join(project, 'package.json'), 'utf8').replaceAll('^', '');
    write(project, { 'package.json': pinned, 'package-lock.json': null });
    await promisify(execFile)('sh', ['-c', `${install} --package-lock-only`], { cwd: project });
    const { wall, cpu, memory } = await timed(['sh', '-c', `${install} || exit 9; ${check} || exit 1`], project);
    Object.assign(total, { wall: total.wall + wall, cpu: total.cpu + cpu, memory: Math.max(total.memory, memory) });
    rmSync(project, { recursive: true });
  }
  print(`\`npm install\` and \`tsc\`, ${PROJECTS} projects`, total);
}

const scratch = mkdtempSync(join(tmpdir(), 'provider-watch-bench-'));
const registry = await startFakeRegistry();
try {
  for (const [provider, { versions }] of Object.entries(PROVIDERS)) {
    const name = `@pulumi/${provider}`;
    for (const version of versions) registry.publish('npm', name, version, readFileSync(npmTarball(name, version)));
  }
  write(scratch, { 'config.yaml': `registries: { npm: { url: "${registry.npmUrl}" } }` });
  console.log('| Run | Time | CPU | Memory |\n| --- | ---: | --: | -----: |');
  await timePr(PROJECTS);
  await timePr(PROJECTS * 10);
  if (!process.argv.includes('--no-compiler')) await timeCompiler();
} finally {
  await registry.stop();
  rmSync(scratch, { recursive: true });
}
