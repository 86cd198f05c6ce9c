import { expect, test } from 'vitest';
import { brokenPromises, faultRun } from './run.js';

// Most of a run is waiting for claims to lapse, so the two share the time.
test.concurrent.each(['cluster', 'embedded'])(
  '%s: through every kind of fault, no alert is lost or repeated, and nobody has to step in',
  async (setup) => {
    const run = await faultRun({ setup, seed: 1, releases: 24, rounds: 1, pace: 1200 });
    expect(brokenPromises(run)).toEqual([]);
  },
  400_000,
);
