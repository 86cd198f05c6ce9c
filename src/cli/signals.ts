import { SECOND } from '../support/units.js';
import { EXIT } from './exit-codes.js';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM'];

/** Inside Kubernetes' default of 30 s. What is cut short then is taken over when its claim lapses. */
const GRACE = 25 * SECOND;

/** Aborts on SIGINT or SIGTERM, and ends the process if it has not ended by itself in time. */
export function stopOnSignals(): AbortController {
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) {
    // Further signals change nothing: under `npm start`, one Ctrl-C arrives twice.
    process.on(signal, () => {
      if (stop.signal.aborted) return;
      stop.abort();
      setTimeout(() => process.exit(EXIT.unfinished), GRACE).unref();
    });
  }
  return stop;
}
