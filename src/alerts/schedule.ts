import { Cron } from 'croner';
import { InputError } from '../support/errors.js';

export const IMMEDIATE = 'immediate';

const NAMED = new Map([
  ['hourly', '0 * * * *'],
  ['daily', '0 9 * * *'],
  ['weekly', '0 9 * * 1'],
]);

/** When digests go out: a name or a cron expression, read in a time zone. */
export interface Schedule {
  digest: string;
  timezone: string;
}

/** The first time after `after`, in epoch milliseconds. */
export function nextDigestTime({ digest, timezone }: Schedule, after: number): number {
  const cron = new Cron(NAMED.get(digest) ?? digest, { timezone });
  // In the hour that repeats when clocks go back, the next wall-clock match can lie in the past.
  const next = cron.nextRuns(4, new Date(after)).find((run) => run.getTime() > after);
  return next?.getTime() ?? nextDigestTime({ digest, timezone }, after + 3_600_000);
}

export function parseDigest(text: string): string {
  const digest = text.toLowerCase().replace(/\s+/g, ' ');
  if (digest === IMMEDIATE || NAMED.has(digest) || isRecurringCron(digest)) return digest;
  throw new InputError(
    `"${text}" is not a schedule. Use immediate, hourly, daily, weekly, or a cron expression such as "0 9 * * 1-5".`,
  );
}

function isRecurringCron(text: string): boolean {
  try {
    // A seventh field is a year, which would let the schedule run out.
    return text.split(' ').length < 7 && new Cron(text, { timezone: 'UTC' }).nextRuns(2).length === 2;
  } catch {
    return false;
  }
}

export function parseTimezone(text: string): string {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions();
    // Intl may answer with an older alias (Asia/Calcutta); it is only wanted for the letter case.
    return timeZone.toLowerCase() === text.toLowerCase() ? timeZone : text;
  } catch {
    throw new InputError(`"${text}" is not a time zone. Use an IANA name such as Europe/Berlin, or UTC.`);
  }
}

/** How a schedule is stored: `Europe/Berlin weekly`. */
export function scheduleId({ digest, timezone }: Schedule): string {
  return `${timezone} ${digest}`;
}

export function scheduleFromId(id: string): Schedule {
  const [timezone = 'UTC', ...digest] = id.split(' ');
  return { timezone, digest: digest.join(' ') };
}
