import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ContentStore } from '../../src/archives/content-store.js';
import { OutageError } from '../../src/support/errors.js';
import { scratchFolder } from '../support/scratch.js';

test('gives back what it was given, from memory and from disk', () => {
  const store = new ContentStore(1000);
  const contents = [600, 600, 0, 700_000, 400, 0, 1].map((size) => randomBytes(size));
  const kept = contents.map((bytes) => store.append([bytes.subarray(0, 9), bytes.subarray(9)], bytes.length));
  expect(kept.map((content, index) => content.read().equals(contents[index]))).not.toContain(false);
});

test('needs the disk only beyond its budget, and calls a failure there an outage', () => {
  vi.stubEnv('TMPDIR', join(scratchFolder(), 'missing'));
  onTestFinished(() => vi.unstubAllEnvs());
  const store = new ContentStore(1);
  expect(
    store
      .append([Buffer.from('x')], 1)
      .read()
      .toString(),
  ).toBe('x');
  expect(() => store.append([Buffer.from('y')], 1)).toThrow(OutageError);
});
