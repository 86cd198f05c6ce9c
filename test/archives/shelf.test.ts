import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createShelf, Shelver, take } from '../../src/archives/shelf.js';
import { OutageError } from '../../src/support/errors.js';
import { scratchFolder } from '../support/scratch.js';

test('gives back what it was given, from memory and from disk, also as another thread would see it', () => {
  const shelver = new Shelver(createShelf(1000));
  const contents = [600, 600, 0, 700_000, 400, 0, 1].map((size) => randomBytes(size));
  const kept = contents.map((bytes) => shelver.put([bytes.subarray(0, 9), bytes.subarray(9)], bytes.length));
  shelver.flush();
  for (const places of [kept, structuredClone(kept)]) {
    expect(places.map(take).map((bytes, index) => bytes.equals(contents[index]))).not.toContain(false);
  }
});

test('calls a disk failure an outage', () => {
  vi.stubEnv('TMPDIR', join(scratchFolder(), 'missing'));
  onTestFinished(() => vi.unstubAllEnvs());
  const shelver = new Shelver(createShelf(0));
  shelver.put([Buffer.from('x')], 1);
  expect(() => shelver.flush()).toThrow(OutageError);
});
