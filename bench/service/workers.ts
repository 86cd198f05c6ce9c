import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { MAIN } from '../../test/support/cli.js';
import { waitFor } from '../../test/support/ports.js';
import { npmTarball } from '../../test/support/releases.js';
import { createDatabase, query, startPostgres, startRedis } from '../../test/support/servers.js';
import { interleaved, median, seconds, timed, withRig } from './rig.js';

const BACKLOG = 40;

/** The most that the second core can give: a few of the same comparisons, with no service around them. */
function bare(cores) {
  const diff = [
    process.execPath,
    MAIN,
    'diff',
    ...['4.5.5', '4.6.0'].map((version) => npmTarball('@pulumi/docker', version)),
  ];
  const share = async (core) => {
    for (let done = 0; done < 12 / cores.length; done++)
      await promisify(execFile)('taskset', ['-c', String(core), ...diff]);
  };
  return timed(() => Promise.all(cores.map(share)));
}

export async function workers() {
  const [redis, postgres] = [await startRedis(), await startPostgres()];
  const packages = Array.from({ length: BACKLOG }, (_, index) => `@pulumi/copy${index}`);

  const clear = async (cores) => {
    const settings = {
      databaseUrl: await createDatabase(postgres.url),
      redisUrl: redis.url,
      poll: '1h',
      limits: { comparisons: 1 },
    };
    return withRig(packages, settings, async ({ registry, alerts, start, once }) => {
      const publishAll = (version) => {
        const archive = readFileSync(npmTarball('@pulumi/docker', version));
        for (const name of packages) registry.publish('npm', name, version, archive);
      };
      publishAll('4.5.5');
      await once();
      const startWorker = async (core) => {
        const { child } = await start('--role', 'worker');
        execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', String(core), String(child.pid)]);
      };
      await Promise.all([start('--role', 'scheduler,notifier'), ...cores.map(startWorker)]);
      publishAll('4.6.0');
      await query(settings.databaseUrl, 'update packages set next_try_at = 0');
      await waitFor('the first download', () => registry.requests.some(({ kind }) => kind === 'file'));
      return timed(() => waitFor('every alert', () => alerts().length === BACKLOG, 300_000));
    });
  };

  try {
    const variants = [clear, bare].flatMap((run) => [() => run([0]), () => run([0, 1])]);
    const [one, two, bareOne, bareTwo] = (await interleaved(variants)).map(median);
    const result = `${seconds(one)}, ${seconds(two)}: ${(one / two).toFixed(2)}×`;
    return [
      [`A backlog of ${BACKLOG} comparisons: one worker on one core, two on two`, result],
      ['The same ratio for bare `diff` processes', `${(bareOne / bareTwo).toFixed(2)}×`],
    ];
  } finally {
    await Promise.all([redis.stop(), postgres.stop()]);
  }
}
