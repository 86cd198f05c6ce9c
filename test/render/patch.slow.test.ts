import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { patchHeader, patchPieces } from '../../src/render/patch.js';
import { asFile, compare, npmPackage, sdistPackage } from '../compare/packages.js';
import { unpack } from '../support/archives.js';
import { npmTarball, sdist, wheel } from '../support/releases.js';
import { scratchFolder } from '../support/scratch.js';

function unpacked(archive) {
  const folder = scratchFolder();
  unpack(asFile(archive).path, folder);
  return folder;
}

function contentsOf(folder, prefix = '') {
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const [path, stats] = [join(folder, name), lstatSync(join(folder, name))];
      if (stats.isDirectory()) return contentsOf(path, `${prefix}${name}/`);
      return [
        [prefix + name, stats.isFile() ? [stats.mode & 0o100, readFileSync(path, 'latin1')] : readlinkSync(path)],
      ];
    });
}

function gitApply(folder, patch, ...flags) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CEILING_DIRECTORIES: join(folder, '..') };
  const { status, stderr } = spawnSync('git', ['apply', '--whitespace=nowarn', ...flags], {
    cwd: folder,
    input: patch,
    env,
  });
  expect(status, String(stderr)).toBe(0);
}

const patchBetween = async (from, to) => Buffer.concat([...patchPieces(await compare(from, to))]);

async function expectToApply(from, to) {
  const folder = unpacked(from);
  gitApply(folder, await patchBetween(from, to));
  expect(contentsOf(folder)).toEqual(contentsOf(unpacked(to)));
}

describe('git apply turns the old tree into the new', () => {
  it.each([
    ['npm tarballs', () => ['3.6.1', '4.6.0'].map((version) => npmTarball('@pulumi/docker', version))],
    ['wheels', () => ['4.5.5', '4.8.1'].map((version) => wheel('pulumi-docker', version))],
    ['an sdist and a wheel', () => [sdist('pulumi-docker', '4.5.5'), wheel('pulumi-docker', '4.8.1')]],
  ])('for published %s', (_, archives) => expectToApply(...archives()));

  const line = fc.constantFrom(
    'a\n',
    'b\n',
    'b\r\n',
    '\n',
    '\r',
    'end',
    '\xe9\xff\n',
    '-- a\n',
    '@@ x\n',
    '\\ x\n',
    '  }\n',
  );
  const text = fc.array(line, { maxLength: 30, size: 'max' }).map((lines) => Buffer.from(lines.join(''), 'latin1'));
  const binary = fc.uint8Array({ maxLength: 200, size: 'max' }).map((bytes) => Buffer.from([0, ...bytes]));
  const content = fc.oneof(text, text, binary, fc.constantFrom('', 'moved\n', '\0moved'));
  const file = fc.oneof(
    { weight: 9, arbitrary: fc.record({ content, mode: fc.constantFrom(0o644, 0o644, 0o755) }) },
    { weight: 1, arbitrary: fc.record({ type: fc.constant('symlink'), linkname: fc.constantFrom('a', 'b') }) },
  );
  const name = fc.constantFrom(
    'a',
    'b',
    'x/y/z',
    'two words',
    'x b/c',
    'end ',
    '"q"',
    'tab\t',
    'new\nline',
    'ü😀',
    'back\\slash',
  );
  const files = fc.dictionary(name, file, { maxKeys: 8, size: 'max' });
  const kind = fc.constantFrom(npmPackage, sdistPackage);

  it('for any files', async () => {
    const property = fc.asyncProperty(kind, files, files, (pack, from, to) =>
      expectToApply(pack('1.0.0', from), pack('2.0.0', to)),
    );
    await fc.assert(property, { seed: 1, numRuns: 80 });
  });

  it('and has nothing to do for a release against itself', async () => {
    const property = fc.asyncProperty(kind, files, async (pack, same) => {
      const comparison = await compare(pack('1.0.0', same), pack('1.0.0', same));
      expect(comparison.report).toMatchObject({ files: [], findings: [], verdict: 'no-breaks-found' });
      expect([...patchPieces(comparison)]).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('where a file becomes a folder, and a folder a file', () =>
    expectToApply(npmPackage('1.0.0', { a: '1', 'b/c': '2' }), npmPackage('1.0.0', { 'a/d': '3', b: '4' })));

  it('where a file moves into a folder of its own name, and out of one', () =>
    expectToApply(npmPackage('1.0.0', { a: '1', 'b/c': '2' }), npmPackage('1.0.0', { 'a/d': '1', b: '2' })));

  it('where a link moves to the place of a file', () => {
    const link = { type: 'symlink', linkname: 'c' };
    return expectToApply(npmPackage('1.0.0', { a: link, b: '' }), npmPackage('1.0.0', { b: link }));
  });

  it('from inside the top folder, with -p2', async () => {
    for (const pack of [npmPackage, sdistPackage]) {
      const from = pack('1.0.0', { a: '1\n', same: 'x', old: 'moved', gone: 'y' });
      const to = pack('2.0.0', { a: '2\n', same: 'x', new: 'moved', added: '\0' });
      const [folder, expected] = [unpacked(from), unpacked(to)].map((root) => join(root, readdirSync(root)[0]));
      gitApply(folder, await patchBetween(from, to), '-p2');
      expect(contentsOf(folder)).toEqual(contentsOf(expected));
    }
  });

  it('and back again', async () => {
    const [from, to] = [npmPackage('1.0.0', { a: '\0one', b: 'x' }), npmPackage('2.0.0', { a: '\0two' })];
    const folder = unpacked(to);
    gitApply(folder, await patchBetween(from, to), '--reverse');
    expect(contentsOf(folder)).toEqual(contentsOf(unpacked(from)));
  });
});

describe('patchHeader', () => {
  it('rebuilds the patch of text files from the report and the hunks', async () => {
    const comparison = await compare(
      sdistPackage('1', { a: '1', b: 'x', c: '' }),
      sdistPackage('2', { a: '2', b: 'x', d: '33' }),
    );
    const rebuilt = comparison.report.files.map((change, index) => patchHeader(change) + comparison.hunks(index));
    expect(rebuilt).toEqual([...patchPieces(comparison)].map(String));
  });

  it('says of a binary file only that it differs', () => {
    const change = { status: 'added', oldPath: null, newPath: 'x', added: 0, removed: 0, binary: true };
    expect(patchHeader(change)).toBe(
      'diff --git a/x b/x\nnew file mode 100644\nBinary files /dev/null and b/x differ\n',
    );
  });
});
