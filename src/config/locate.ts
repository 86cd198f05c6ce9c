import { existsSync } from 'node:fs';
import { InputError } from '../support/errors.js';

const DEFAULT_FILE = 'provider-watch.yaml';

/** The config file to read, or null where none was named and the default one does not exist. */
export function locateConfig(flag: string | undefined): string | null {
  const named = flag ?? (process.env.PROVIDER_WATCH_CONFIG || undefined);
  if (named === undefined) return existsSync(DEFAULT_FILE) ? DEFAULT_FILE : null;
  if (existsSync(named)) return named;
  throw new InputError(
    `The config file ${named} does not exist. Check ${flag ? '--config' : 'PROVIDER_WATCH_CONFIG'}.`,
  );
}
