import { type Logger, pino } from 'pino';
import { InputError } from './errors.js';
import { redact } from './secrets.js';

export type { Logger };

/** To stderr: readable on a terminal, JSON otherwise. */
export async function createLogger(): Promise<Logger> {
  const level = process.env.PROVIDER_WATCH_LOG_LEVEL?.toLowerCase() || 'info';
  if (level !== 'silent' && !(level in pino.levels.values)) {
    throw new InputError(
      `PROVIDER_WATCH_LOG_LEVEL: "${level}" is not a level. Use debug, info, warn, error or silent.`,
    );
  }
  const destination = process.stderr.isTTY
    ? (await import('pino-pretty')).default({
        destination: 2,
        sync: true,
        singleLine: true,
        translateTime: 'SYS:HH:MM:ss',
      })
    : pino.destination({ dest: 2, sync: true });
  return pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // JSON escapes the ASCII controls only. Terminals also act on DEL, the C1 controls and marks of text direction.
      hooks: { streamWrite: (line) => redact(line).replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, ' ') },
    },
    destination,
  );
}
