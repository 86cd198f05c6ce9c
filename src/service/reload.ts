import { isDeepStrictEqual } from 'node:util';
import { loadConfig } from '../config/load.js';
import { requireChannels } from '../config/requirements.js';
import type { Config } from '../config/schema.js';
import { configure, type Service } from '../pipeline/service.js';
import { pause } from '../support/abort.js';
import { messageOf } from '../support/errors.js';
import { readTextFile } from '../support/text-file.js';
import { SECOND } from '../support/units.js';

/** What is opened once, at the start. */
const NEEDS_RESTART: Record<string, (config: Config) => unknown> = {
  dataDir: ({ dataDir }) => dataDir,
  databaseUrl: ({ databaseUrl }) => databaseUrl,
  redisUrl: ({ redisUrl }) => redisUrl,
  'web.listen': ({ web }) => web.listen,
  'limits.comparisons': ({ limits }) => limits.comparisons,
};

/**
 * Applies changes to the config file until the service stops. The file is read rather than watched: editors replace
 * it, and Kubernetes swaps a symlink two levels above it.
 */
export async function followConfig(service: Service, file: string): Promise<void> {
  const started = service.config;
  let seen: string | null | undefined;
  let handled: string | null | undefined;
  do {
    const text = contentOf(file);
    // A text is applied only once it has read the same twice, since a half-written file can be valid and would drop subscriptions.
    if (text === seen && text !== handled) {
      handled = text;
      if (text?.trim() === '')
        service.log.error({ file }, 'The config file is empty, so the previous one stays in force');
      else reload(service, file, started);
    }
    seen = text;
  } while (await pause(SECOND / 2, service.stopping));
}

function contentOf(file: string): string | null {
  try {
    return readTextFile(file);
  } catch {
    return null;
  }
}

/** `started` is the config with which the process began. */
function reload(service: Service, file: string, started: Config): void {
  const { log } = service;
  try {
    const written = loadConfig(file);
    requireChannels(file, written);
    // The archive cache is rebuilt from the config, and must stay in the same folder as the open store.
    const config = { ...written, dataDir: started.dataDir };
    if (!isDeepStrictEqual(config, service.config)) {
      Object.assign(service, configure(config));
      log.info({ file }, 'Applied the changed config');
    }
    const keys = Object.entries(NEEDS_RESTART).flatMap(([key, read]) =>
      isDeepStrictEqual(read(written), read(started)) ? [] : [key],
    );
    if (keys.length > 0) log.warn({ keys }, 'These keys take effect only after a restart');
  } catch (error) {
    log.error({ reason: messageOf(error) }, 'The changed config is not valid, so the previous one stays in force');
  }
}
