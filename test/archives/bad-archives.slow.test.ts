import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Limits } from '../../src/archives/limits.js';
import { identifyArchive } from '../../src/compare/compare.js';
import { InputError } from '../../src/support/errors.js';
import { asFile, compare, npmPackage, sdistPackage, wheelFiles, wheelPackage } from '../compare/packages.js';
import { archiveFile, tarball, zip } from '../support/archives.js';
import { npmTarball } from '../support/releases.js';
import { scratchFolder } from '../support/scratch.js';

const MIB = 2 ** 20;
const good = npmPackage('1.0.0', { 'index.js': 'one\n' });
const goodWheel = wheelPackage('1.0.0', { 'a.txt': 'one\n' });
const manifest = ['package/package.json', '{"name":"a","version":"2.0.0"}'];
const wheelWith = (files) => zip({ ...wheelFiles('2.0.0'), ...files });

async function refusal(from, to) {
  const error = await compare(from, to).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

describe('what is no package', () => {
  it.each([
    ['an empty file', Buffer.alloc(0), 'new is empty. Give an npm tarball'],
    ['a web page', Buffer.from('<html>'), 'new is not a gzip or zip archive'],
    ['gzipped text', gzipSync('text'.repeat(200)), 'new is truncated or corrupt'],
    ['a tar without a manifest', tarball({ 'a/b.txt': '' }), 'new is not an npm tarball, a wheel or an sdist'],
    ['an empty zip', zip({}), 'new is not an npm tarball, a wheel or an sdist'],
    ['a broken package.json', tarball({ 'package/package.json': '{' }), 'its package.json is not valid JSON'],
    ['a nameless package', tarball({ 'package/package.json': 'null' }), 'lacks a name or a version'],
    ['the other registry', goodWheel, 'old is from npm and new is from PyPI'],
  ])('refuses %s', async (_, archive, message) => {
    expect(await refusal(good, archive)).toContain(message);
  });

  it('refuses a missing file and a folder', async () => {
    expect(await refusal(join(scratchFolder(), 'gone.tgz'), good)).toBe('gone.tgz does not exist. Check the path.');
    expect(await refusal(good, scratchFolder())).toContain('is a folder');
  });
});

describe('damage', () => {
  it.each([
    ['a truncated tarball', good, good.subarray(0, -20), 'unexpected end of file'],
    ['a wrong gzip checksum', good, Buffer.concat([good.subarray(0, -8), Buffer.alloc(8)]), 'incorrect data check'],
    ['a tar cut inside a file', good, gzipSync(gunzipSync(good).subarray(0, 530)), 'Unexpected end of data'],
    ['a truncated zip', goodWheel, goodWheel.subarray(0, -20), 'End of central directory'],
    [
      'a wrong CRC on equal bytes',
      goodWheel,
      wheelWith({ 'a.txt': { content: 'one\n', crc: 1 } }),
      '"a.txt": wrong CRC',
    ],
    ['a file longer than it claims', goodWheel, wheelWith({ b: { content: 'x'.repeat(MIB), size: 5 } }), '"b"'],
    ['a file shorter than it claims', goodWheel, wheelWith({ b: { content: 'x', size: 5 } }), '"b": wrong size'],
  ])('names %s', async (_, from, to, cause) => {
    const message = await refusal(from, to);
    expect(message).toMatch(/^new is truncated or corrupt \(.*\)\. Download it again\.$/);
    expect(message).toContain(cause);
  });

  it('notices a corrupt zip that is compared with itself', async () => {
    const corrupt = wheelWith({ 'a.txt': { content: 'one\n', crc: 1 } });
    expect(await refusal(corrupt, corrupt)).toContain('wrong CRC');
  });

  it('ends every corruption in a report or an InputError', async () => {
    const sources = { 'w/__init__.py': 'import os\n', 'w/pulumi-plugin.json': '{"resource":true}' };
    const stored = Object.entries(wheelFiles('1.0.0', sources)).map(([path, content]) => [
      path,
      { content, method: 0 },
    ]);
    const originals = [good, wheelPackage('1.0.0', sources), zip(stored), sdistPackage('1.0.0', sources)];
    const damage = fc.record({
      original: fc.constantFrom(...originals),
      writes: fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 48, 55, 128, 255)), { minLength: 1, maxLength: 4 }),
      kept: fc.constantFrom(1, 1, 1, 0.9, 0.5),
      // Damage to the compressed bytes seldom gets past gzip, so the tar within is damaged too.
      inside: fc.boolean(),
    });
    const property = fc.asyncProperty(damage, async ({ original, writes, kept, inside }) => {
      const inTar = inside && original[0] === 0x1f;
      const bytes = inTar ? gunzipSync(original) : Buffer.from(original);
      for (const [at, value] of writes) bytes[at % bytes.length] = value;
      const cut = bytes.subarray(0, bytes.length * kept);
      const outcome = await compare(original, inTar ? gzipSync(cut) : cut).catch((error) => error);
      if (!outcome.report) expect(outcome).toBeInstanceOf(InputError);
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe('limits', () => {
  it.each([
    [
      'one file in a tar',
      tarball({ 'package/big': { size: 257 * MIB } }),
      '"package/big" is 257 MiB, over the limit of 256 MiB',
    ],
    ['one file in a zip', zip({ big: { size: 257 * MIB } }), '"big" is 257 MiB, over the limit of 256 MiB'],
    ['expansion of a tar', tarball({ 'package/zeros': Buffer.alloc(40 * MIB) }), 'limit of 100 times its size'],
    ['expansion by padding', gzipSync(Buffer.alloc(40 * MIB)), 'limit of 100 times its size'],
    ['expansion of a zip', zip({ zeros: { size: 40 * MIB } }), 'limit of 100 times its size'],
    ['a path', tarball({ [`package/${'a'.repeat(1020)}`]: '' }), 'over the limit of 1,024 bytes for a path'],
  ])('names the limit on %s', async (_, archive, message) => {
    expect(await refusal(good, archive)).toContain(message);
  });

  it('refuses a huge archive by its size on disk', async () => {
    const { path } = archiveFile(good);
    truncateSync(path, 300 * MIB);
    expect(await refusal(good, path)).toBe('blob is refused: it is 300 MiB, over the limit of 256 MiB for an archive.');
  });

  it('counts entries and unpacked bytes', () => {
    const admitAll = (count, size) => () => {
      const limits = new Limits({ filename: 'x' }, 100 * MIB);
      for (let n = 0; n < count; n++) limits.admit('a', size);
    };
    expect(admitAll(250_000, 1)).not.toThrow();
    expect(admitAll(250_001, 1)).toThrow('x is refused: it has more than the limit of 250,000 entries.');
    expect(admitAll(9, 256 * MIB)).toThrow('x is refused: it unpacks to more than the limit of 2 GiB.');
  });
});

describe('odd entries', () => {
  it.each(['package/../../x', '/tmp/x', 'package\\..\\x', 'C:/x'])('refuses the path %s', async (path) => {
    expect(await refusal(good, tarball([manifest, [path, '']]))).toContain('leads outside the package');
    expect(await refusal(goodWheel, wheelWith({ [path]: '' }))).toContain('leads outside the package');
  });

  it('keeps control characters out of its messages', async () => {
    expect(await refusal(good, tarball({ '../\x1b[2J': '' }))).toContain('"../?[2J"');
  });

  it('refuses a zip that pip could read and it cannot', async () => {
    expect(await refusal(goodWheel, wheelWith({ a: { method: 12 } }))).toContain('"a" uses compression method 12');
    expect(await refusal(goodWheel, wheelWith({ a: { flags: 1 } }))).toContain('"a" is encrypted');
  });

  it.each(['package/index.js', 'other/index.js'])('sees the later %s behind an unchanged file', async (path) => {
    const hidden = tarball([manifest, ['package/index.js', 'one\n'], [path, 'eval(x)\n']]);
    const { report } = await compare(good, hidden);
    expect(report.files.find(({ newPath }) => newPath === path)).toMatchObject({ added: 1 });
    expect(report.problematic).toBe(true);
  });

  it('lets no file beside the top folder stand in for one inside it', async () => {
    const masked = tarball([manifest, ['package/index.js', 'eval(x)\n'], ['index.js', 'one\n']]);
    expect((await compare(good, masked)).report.problematic).toBe(true);
  });

  it.each([
    ['package/a', { type: 'symlink', linkname: 'b' }],
    ['./package/a', ''],
  ])('refuses a repeated %s that tools read differently', async (...again) => {
    expect(await refusal(good, tarball([manifest, ['package/a', 'x'], again]))).toContain('"package/a" is in it twice');
  });

  it('shows a symbolic link as its target and a hard link as a copy', async () => {
    const links = npmPackage('1.0.0', {
      'index.js': 'one\n',
      hard: { type: 'link', linkname: 'package/index.js' },
      soft: { type: 'symlink', linkname: '../elsewhere' },
      pipe: { type: 'fifo' },
    });
    const { report, hunks } = await compare(good, links);
    expect(report.files.map((_, index) => String(hunks(index)).split('\n')[1])).toEqual(['+one', '+../elsewhere']);
  });

  it('refuses a hard link to a file outside', async () => {
    const archive = npmPackage('2.0.0', { hard: { type: 'link', linkname: '../elsewhere' } });
    expect(await refusal(good, archive)).toContain('"package/hard" is a hard link to a file outside it');
  });

  it('tells apart files of equal size and CRC', async () => {
    // These two words have the same CRC-32.
    const [from, to] = ['plumless', 'buckeroo'].map((word) => wheelPackage('1.0.0', { word }));
    expect((await compare(from, to)).report.files.map(({ newPath }) => newPath)).toContain('word');
  });

  it('finds no change in a file that was only compressed differently', async () => {
    const [from, to] = [0, 9].map((level) => wheelPackage('1.0.0', { a: { content: 'ab'.repeat(99), level } }));
    expect((await compare(from, to)).report.files).toEqual([]);
  });

  it('goes by content, not by name', async () => {
    const bytes = readFileSync(npmTarball('@pulumi/docker', '4.5.5'));
    expect(await identifyArchive(asFile(bytes, 'docker.whl'))).toMatchObject({ registry: 'npm', version: '4.5.5' });
  });
});
