import { expect, test } from 'vitest';
import { RECORDINGS, readRecorded, upgradeFrom } from './recordings.js';
import { readSurface } from './surface.js';

test.each(RECORDINGS)('every flag, key, route, metric and field of %s is still there', async (recording) => {
  const promised = readRecorded(recording, 'surface.txt').trimEnd().split('\n');
  const today = await readSurface(await upgradeFrom(recording));
  expect(promised.filter((line) => !today.includes(line))).toEqual([]);
});
