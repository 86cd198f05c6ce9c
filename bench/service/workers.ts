import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { waitFor } from '../../test/support/ports.js';
import { npmTarball } from '../../test/support/releases.js';
import { createDatabase, query, startPostgres, startRedis } from '../../test/support/servers.js';
import { interleaved, median, seconds, timed, withRig } from './rig.js';

const BACKLOG = 20;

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
    const [one, two] = (await interleaved([() => clear([0]), () => clear([0, 1])])).map(median);
    const result = `${seconds(one)}, ${seconds(two)}: ${(one / two).toFixed(2)}×`;
    return [[`A backlog of ${BACKLOG} comparisons: one worker on one core, two on two`, result]];
  } finally {
    await Promise.all([redis.stop(), postgres.stop()]);
  }
}
