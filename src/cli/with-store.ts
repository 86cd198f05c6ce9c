import { loadConfig } from '../config/load.js';
import { locateConfig } from '../config/locate.js';
import { secretsOf } from '../config/requirements.js';
import type { Config } from '../config/schema.js';
import { openStore } from '../store/open.js';
import type { Db } from '../store/tables.js';
import { rememberSecrets } from '../support/secrets.js';

export interface CommonOptions {
  config?: string;
  json?: boolean;
}

export async function withStore(options: CommonOptions, use: (db: Db, config: Config) => Promise<void>): Promise<void> {
  const config = loadConfig(locateConfig(options.config));
  rememberSecrets(secretsOf(config));
  const db = await openStore(config);
  try {
    await use(db, config);
  } finally {
    await db.destroy();
  }
}
