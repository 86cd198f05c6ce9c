// The one place that says what an HTTP status means. What to do about it is up to the caller.
import { HOUR, SECOND } from '../units.js';

export type StatusMeaning =
  | { kind: 'success' }
  | { kind: 'redirect' }
  /** The server wants credentials, or other ones. */
  | { kind: 'denied' }
  /** The server did nothing, and asks for a pause before the next request. */
  | { kind: 'rate-limited'; pauseMs: number }
  /** The server failed, perhaps after doing what was asked. The same request may succeed later. */
  | { kind: 'temporary'; pauseMs?: number }
  /** The server will not do this, and asking again changes nothing. */
  | { kind: 'rejected' };

const REDIRECTS = [301, 302, 303, 307, 308];
/** 420 is not standard, but is an older way to say 429. */
const RATE_LIMITS = [420, 429];
const REQUEST_TIMEOUT = 408;

/** Rate limiters also send `Retry-After: 0`, which would allow a tight loop. */
const SHORTEST_PAUSE = SECOND;
/** A wrong date in `Retry-After` must not stop all requests for days. */
const LONGEST_PAUSE = HOUR;

export function classifyStatus(status: number, retryAfter?: string): StatusMeaning {
  if (status >= 200 && status < 300) return { kind: 'success' };
  if (REDIRECTS.includes(status)) return { kind: 'redirect' };
  if (status === 401 || status === 403) return { kind: 'denied' };
  if (RATE_LIMITS.includes(status)) return { kind: 'rate-limited', pauseMs: pauseFor(retryAfter ?? '0') };
  if (status !== REQUEST_TIMEOUT && status < 500) return { kind: 'rejected' };
  return retryAfter ? { kind: 'temporary', pauseMs: pauseFor(retryAfter) } : { kind: 'temporary' };
}

/** `Retry-After` is a number of seconds, such as `120`, or a date. */
function pauseFor(retryAfter: string): number {
  const ms = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * SECOND : Date.parse(retryAfter) - Date.now();
  return Math.min(Math.max(ms || 0, SHORTEST_PAUSE), LONGEST_PAUSE);
}
