// The quick part of bench/impact.ts.
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/scratch.js';
import { referee } from './referee.js';

/** The probes' values fit both the old and the new type of these, and the compiler accepts them too. */
const ALREADY_FITTING = [expect.stringContaining('Image.build'), expect.stringContaining('Image.registry')];

test.each([
  { registry: 'npm', name: '@pulumi/docker', from: '3.6.1', to: '4.2.4', failing: 111, unusedBreaks: ALREADY_FITTING },
  { registry: 'pypi', name: 'pulumi-tls', from: '4.11.4', to: '5.0.1', failing: 3, unusedBreaks: [] },
])(
  'every line that the compiler newly rejects is found, and no look-alike: $name',
  async ({ failing, unusedBreaks, ...pair }) => {
    const result = await referee(pair, scratchFolder());
    expect(result).toMatchObject({ failing, invalid: 0, missed: [], falseAlarms: [], unusedBreaks, unanalysed: [] });
    expect(result.lookAlikes).toBeGreaterThan(1000);
  },
);
