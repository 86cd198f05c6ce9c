import { once } from 'node:events';
import { loadConfig } from '../config/load.js';
import { locateConfig } from '../config/locate.js';
import { requireChannels } from '../config/requirements.js';
import type { Config } from '../config/schema.js';
import type { Service } from '../pipeline/service.js';
import { startStage } from '../pipeline/stages.js';
import type { Stage } from '../queue/queue.js';
import { runOnce } from '../service/once.js';
import { closeService, openService } from '../service/open.js';
import { followConfig } from '../service/reload.js';
import { runScheduler } from '../service/scheduler.js';
import { listSubscriptions } from '../subscriptions/subscriptions.js';
import { pause } from '../support/abort.js';
import { InputError, OutageError } from '../support/errors.js';
import { createLogger, type Logger } from '../support/log.js';
import { SECOND } from '../support/units.js';
import { counted } from '../support/words.js';
import { EXIT } from './exit-codes.js';
import { STOP_SIGNALS } from './signals.js';

const STAGES_OF_ROLE: Record<string, Stage[]> = {
  scheduler: ['discover', 'poll'],
  worker: ['compare', 'compare-large', 'browse'],
  notifier: ['route', 'deliver'],
  web: [],
};
const ALL_ROLES = Object.keys(STAGES_OF_ROLE);

export async function run(
  options: { config?: string; once?: boolean; role?: string[] },
  stop: AbortController,
): Promise<void> {
  const file = locateConfig(options.config);
  const config = loadConfig(file);
  requireChannels(file, config);
  const roles = chooseRoles(options.role ?? ALL_ROLES, config);
  const log = await createLogger();
  for (const signal of STOP_SIGNALS) process.once(signal, () => log.info({ signal }, 'Stopping'));
  if (options.once) await runAndExit(await openService(config, log, stop.signal), stop);
  else await serve(file, config, roles, log, stop.signal);
  // Requests that were abandoned on the way out would keep the process alive until they time out.
  process.stdout.write('', () => process.exit());
}

function chooseRoles(named: string[], { databaseUrl, redisUrl }: Config): string[] {
  const roles = [...new Set(named.map((role) => role.toLowerCase()))];
  const unknown = roles.find((role) => !ALL_ROLES.includes(role));
  if (unknown !== undefined) throw new InputError(`"${unknown}" is not a role. Use any of ${ALL_ROLES.join(', ')}.`);
  if (roles.length < ALL_ROLES.length && !(databaseUrl && redisUrl)) {
    throw new InputError(
      'Roles in separate processes need both databaseUrl and redisUrl. Set them, or leave out --role.',
    );
  }
  return roles;
}

async function runAndExit(service: Service, stop: AbortController): Promise<void> {
  try {
    await warnIfIdle(service);
    const failures = await runOnce(service);
    for (const { subject, problem, reason } of failures) service.log.error({ reason }, `${subject} ${problem}`);
    if (failures.length > 0) {
      service.log.error(`Finished with ${counted(failures.length, 'failure')}; see provider-watch status`);
      process.exitCode = EXIT.unfinished;
    }
  } finally {
    stop.abort();
    await closeService(service);
  }
}

async function serve(
  file: string | null,
  config: Config,
  roles: string[],
  log: Logger,
  stopping: AbortSignal,
): Promise<void> {
  const server = await (await import('../web/server.js')).listen(config.web.listen, log);
  try {
    const service = await openPatiently(config, log, stopping);
    if (!service) return;
    for (const stage of roles.flatMap((role) => STAGES_OF_ROLE[role] ?? [])) startStage(service, stage);
    await server.serve(service, { site: roles.includes('web') });
    log.info({ roles: roles.join(','), url: server.url }, 'Running');
    await Promise.all([
      stopping.aborted || once(stopping, 'abort'),
      file && followConfig(service, file),
      roles.includes('scheduler') && runScheduler(service),
      // Only advice, so an outage at this moment is left to those who depend on the database.
      warnIfIdle(service).catch(() => {}),
    ]);
    await closeService(service);
  } finally {
    await server.close();
  }
}

/** In a cluster the database may well start after the service. */
async function openPatiently(config: Config, log: Logger, stopping: AbortSignal): Promise<Service | null> {
  do {
    try {
      return await openService(config, log, stopping);
    } catch (error) {
      if (!(error instanceof OutageError)) throw error;
      log.error({ reason: error.message }, 'Cannot start yet; trying again');
    }
  } while (await pause(2 * SECOND, stopping));
  return null;
}

async function warnIfIdle({ db, config, log }: Service): Promise<void> {
  if ((await listSubscriptions(db, config.subscriptions)).length > 0) return;
  log.warn('There are no subscriptions. Add one with: provider-watch subscribe docker --to console');
}
