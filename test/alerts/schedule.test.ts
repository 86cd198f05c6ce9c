import { expect, test } from 'vitest';
import { nextDigestTime } from '../../src/alerts/schedule.js';

function runs(digest, timezone, start, count) {
  let time = Date.parse(start);
  return Array.from({ length: count }, () => {
    time = nextDigestTime({ digest, timezone }, time);
    return new Date(time).toISOString().slice(5, 16);
  });
}

test.each([
  ['weekly', 'UTC', '2030-01-07T09:00Z', ['01-14T09:00', '01-21T09:00']],
  ['daily', 'Asia/Kolkata', '2030-01-07T00:00Z', ['01-07T03:30', '01-08T03:30']],
  ['daily', 'America/New_York', '2030-03-09T00:00Z', ['03-09T14:00', '03-10T13:00']],
  ['daily', 'America/New_York', '2030-11-02T00:00Z', ['11-02T13:00', '11-03T14:00']],
  // 02:30 does not exist on 31 March in Berlin, so that day's digest goes at 03:00.
  ['30 2 * * *', 'Europe/Berlin', '2030-03-30T12:00Z', ['03-31T01:00', '04-01T00:30']],
])('%s in %s after %s', (digest, timezone, start, expected) => {
  expect(runs(digest, timezone, start, expected.length)).toEqual(expected);
});

test.each([
  ['America/New_York', '30 1 * * *', '2030-11-02T12:00Z', ['11-03', '11-04']],
  ['Europe/Berlin', '30 2 * * *', '2030-10-26T12:00Z', ['10-27', '10-28']],
])('a time that comes twice in %s gives one digest', (timezone, digest, start, days) => {
  expect(runs(digest, timezone, start, 2).map((run) => run.slice(0, 5))).toEqual(days);
});

test.each(['hourly', '*/5 * * * *'])('%s always lies ahead, and soon, while the clocks go back', (digest) => {
  for (const [timezone, start] of [
    ['America/New_York', '2030-11-03T04:00Z'],
    ['Europe/Berlin', '2030-10-26T23:00Z'],
  ]) {
    for (let minutes = 0; minutes < 240; minutes += 7) {
      const now = Date.parse(start) + minutes * 60_000;
      const wait = (nextDigestTime({ digest, timezone }, now) - now) / 60_000;
      expect(wait).toBeGreaterThan(0);
      expect(wait).toBeLessThanOrEqual(120);
    }
  }
});
