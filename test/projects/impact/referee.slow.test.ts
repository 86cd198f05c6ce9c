// The quick part of bench/impact.ts.
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/scratch.js';
import { referee } from './referee.js';

test.each([
  { registry: 'npm', name: '@pulumi/docker', from: '3.6.1', to: '4.2.4', failing: 111 },
  { registry: 'pypi', name: 'pulumi-tls', from: '4.11.4', to: '5.0.1', failing: 3 },
])('every line that the compiler newly rejects is found, and no look-alike: $name', async ({ failing, ...pair }) => {
  const result = await referee(pair, scratchFolder());
  expect(result).toMatchObject({ failing, invalid: 0, missed: [], falseAlarms: [], unusedBreaks: [], unanalysed: [] });
  expect(result.lookAlikes).toBeGreaterThan(1000);
});
