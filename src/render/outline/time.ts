import type { Digest } from '../../alerts/message.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../support/units.js';
import { counted } from '../../support/words.js';

/** "40 minutes", "3 hours", "12 days". */
export function duration(ms: number): string {
  if (ms >= 2 * DAY) return counted(Math.round(ms / DAY), 'day');
  if (ms >= 2 * HOUR) return counted(Math.round(ms / HOUR), 'hour');
  return ms >= MINUTE ? counted(Math.round(ms / MINUTE), 'minute') : counted(Math.ceil(ms / SECOND), 'second');
}

export function publishedPhrase(ageMs: number): string {
  return ageMs < MINUTE ? 'just published' : `published ${duration(ageMs).replace(/minutes?/, 'min')} ago`;
}

/** "14 – 21 September"; with the time of day and its zone where the period is under two days. */
export function periodPhrase({ from, to, timezone }: Digest['period']): string {
  const clock =
    to - from < 2 * DAY ? ({ month: 'short', hour: '2-digit', minute: '2-digit', timeZoneName: 'short' } as const) : {};
  const format = new Intl.DateTimeFormat('en-GB', { timeZone: timezone, day: 'numeric', month: 'long', ...clock });
  return format.formatRange(from, to);
}
