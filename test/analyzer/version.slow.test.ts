import { expect, test } from 'vitest';
import { analyseFixedPairs, readRecord } from './digests.js';

test('the same archives get the same reports for as long as the analyzer keeps its version', async () => {
  const remedy =
    'If reports are meant to change, run `npx tsx test/analyzer/record.ts`. It says if the version must rise';
  expect(await analyseFixedPairs(), remedy).toEqual(readRecord());
});
