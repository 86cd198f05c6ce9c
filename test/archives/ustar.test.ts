import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { extract } from 'tar-stream';
import { expect, test } from 'vitest';
import { PlainFiles } from '../../src/archives/ustar.js';
import { tarball } from '../support/archives.js';

const described = ({ name, type, mode }, pieces) => `${type} ${name} ${mode} ${Buffer.concat(pieces).toString('hex')}`;

async function byParser(bytes) {
  const entries = [];
  const tar = extract();
  tar.end(bytes);
  for await (const entry of tar) entries.push(described(entry.header, await chunksOf(entry)));
  return entries;
}

async function chunksOf(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

function byShortcut(bytes, chunkSize) {
  const entries = [];
  const plain = new PlainFiles((header) => (pieces) => entries.push(described(header, pieces)));
  for (let at = 0; at < bytes.length; at += chunkSize) {
    const rest = plain.write(bytes.subarray(at, at + chunkSize));
    if (rest) return { entries, rest: Buffer.concat([rest, bytes.subarray(at + chunkSize)]) };
  }
  throw new Error('The closing blocks were not handed back');
}

test('the shortcut and then the parser read what the parser alone does, however the stream is cut', async () => {
  const path = fc.constantFrom('a', 'größe/b.js', 'x'.repeat(100), 'y'.repeat(101));
  const content = fc.constantFrom(0, 1, 511, 512, 513, 3000).map((size) => Buffer.alloc(size, 'ab\0'));
  const file = fc.record({ content, mode: fc.constantFrom(0o644, 0o755) });
  const odd = fc.constantFrom(['d/', ''], ['d', { type: 'directory' }], ['s', { type: 'symlink', linkname: 'a' }]);
  const files = fc.array(fc.oneof({ arbitrary: fc.tuple(path, file), weight: 5 }, { arbitrary: odd, weight: 1 }));
  let taken = 0;
  const property = fc.asyncProperty(files, fc.constantFrom(1, 100, 512, 700, 4096), async (list, chunkSize) => {
    const bytes = gunzipSync(tarball(list));
    const { entries, rest } = byShortcut(bytes, chunkSize);
    expect([...entries, ...(await byParser(rest))]).toEqual(await byParser(bytes));
    taken += entries.length;
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
  expect(taken).toBeGreaterThan(100);
});

test('a header with a wrong checksum is left to the parser', () => {
  const bytes = gunzipSync(tarball({ a: 'one' }));
  bytes.write('b');
  expect(byShortcut(bytes, 512)).toEqual({ entries: [], rest: bytes });
});
