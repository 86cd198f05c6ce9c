import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { identifyArchive } from '../../src/compare/compare.js';
import { categoryOf } from '../../src/compare/files/category.js';
import { tarball, zip } from '../support/archives.js';
import { npmTarball, sdist, wheel } from '../support/releases.js';
import { asFile, compare, npmPackage, sdistPackage, wheelPackage } from './packages.js';

async function listing(from, to) {
  const { files } = (await compare(from, to)).report;
  return files.map(
    (file) =>
      `${file.status} ${file.oldPath} ${file.newPath} ${file.binary ? 'binary' : `+${file.added} -${file.removed}`}`,
  );
}

describe('published releases', () => {
  it('describes two npm tarballs, with the totals that git gives', async () => {
    const to = npmTarball('@pulumi/docker', '4.6.0');
    const { report } = await compare(npmTarball('@pulumi/docker', '4.5.5'), to);
    const sha256 = createHash('sha256').update(readFileSync(to)).digest('hex');
    expect(report).toMatchObject({
      package: { registry: 'npm', name: '@pulumi/docker', provider: 'docker' },
      to: { version: '4.6.0', artifact: 'tarball', filename: 'pulumi-docker-4.6.0.tgz', sha256 },
      transition: { kind: 'stable-to-stable', bump: 'minor' },
      verdict: 'breaking',
      problematic: false,
    });
    const total = (key) => report.files.reduce((sum, file) => sum + file[key], 0);
    expect([report.files.length, total('added'), total('removed')]).toEqual([26, 128, 94]);
  });

  it('finds the same code in a wheel and its sdist', async () => {
    const { report } = await compare(wheel('pulumi-docker', '4.5.5'), sdist('pulumi-docker', '4.5.5'));
    expect(report).toMatchObject({ from: { artifact: 'wheel' }, to: { artifact: 'sdist' }, findings: [] });
    const sources = report.files.filter(({ newPath }) => newPath?.endsWith('.py'));
    expect(new Set(sources.map(({ status, added, removed }) => `${status} ${added + removed}`))).toEqual(
      new Set(['renamed 0']),
    );
  });

  it.each([
    [() => npmTarball('@pulumi/docker', '4.2.4'), { name: '@pulumi/docker', version: '4.2.4', provider: 'docker' }],
    [() => npmTarball('@sst-provider/neon', '0.13.0'), { provider: 'neon' }],
    [() => npmTarball('@checkly/pulumi', '1.0.0'), { provider: 'checkly' }],
    [
      () => wheel('pulumi-docker', '4.5.5'),
      {
        registry: 'pypi',
        name: 'pulumi-docker',
        provider: 'docker',
        repository: 'https://github.com/pulumi/pulumi-docker',
      },
    ],
  ])('identifies published archive %#', async (archive, identity) => {
    expect(await identifyArchive(asFile(archive()))).toMatchObject(identity);
  });
});

describe('identity', () => {
  const identify = (archive) => identifyArchive(asFile(archive));

  it('names no provider for another kind of package', async () => {
    expect((await identify(npmPackage('1.0.0', {}, { pulumi: undefined }))).provider).toBeNull();
    expect(await identify(wheelPackage('1.0rc1'))).toEqual({
      registry: 'pypi',
      name: 'pulumi-widget',
      version: '1.0rc1',
      provider: null,
      repository: null,
    });
  });

  it('knows an old Python SDK by its provider class', async () => {
    const files = { 'pulumi_widget/provider.py': 'class Provider(pulumi.ProviderResource): pass' };
    expect((await identify(sdistPackage('1.0.0', files))).provider).toBe('widget');
  });

  it('reads a top folder of any name, and an sdist that ships a package.json', async () => {
    expect((await identify(tarball({ 'x/package.json': '\ufeff{"name":"x","version":"1.0.0"}' }))).registry).toBe(
      'npm',
    );
    expect((await identify(sdistPackage('1.0.0', { 'package.json': '{}' }))).registry).toBe('pypi');
  });

  it.each([
    [{ url: 'git+https://user:secret@example.com/a/b.git' }, 'https://example.com/a/b'],
    ['git@example.com:a/b.git', 'https://example.com/a/b'],
    ['github:a/b', 'https://github.com/a/b'],
    ['javascript:alert(1)', null],
    [7, null],
  ])('reads the repository %j', async (repository, url) => {
    expect((await identify(npmPackage('1.0.0', {}, { repository }))).repository).toBe(url);
  });
});

describe('the file list', () => {
  it('pairs the versioned folder of a wheel, RECORD included', async () => {
    expect(await listing(wheelPackage('1', { a: 'same' }), wheelPackage('2', { a: 'same' }))).toEqual([
      'renamed pulumi_widget-1.dist-info/METADATA pulumi_widget-2.dist-info/METADATA +1 -1',
      'renamed pulumi_widget-1.dist-info/RECORD pulumi_widget-2.dist-info/RECORD +2 -2',
    ]);
  });

  it('pairs the top folder of an sdist, zipped or not', async () => {
    expect(await listing(sdistPackage('1', { a: 'same' }, { pack: zip }), sdistPackage('2', { a: 'same' }))).toEqual([
      'renamed pulumi_widget-1/PKG-INFO pulumi_widget-2/PKG-INFO +1 -1',
      'renamed pulumi_widget-1/a pulumi_widget-2/a +0 -0',
    ]);
  });

  it('follows moved files, namesakes first, but not empty ones', async () => {
    const from = npmPackage('1.0.0', { a: 'same', b: 'same', c: 'one', empty: '' });
    const to = npmPackage('1.0.0', { 'x/b': 'same', 'x/z': 'same', 'x/c': 'two', 'x/empty': '', 'x/zero': '\0' });
    expect(await listing(from, to)).toEqual([
      'removed package/c null +0 -1',
      'removed package/empty null +0 -0',
      'renamed package/b package/x/b +0 -0',
      'added null package/x/c +1 -0',
      'added null package/x/empty +0 -0',
      'renamed package/a package/x/z +0 -0',
      'added null package/x/zero binary',
    ]);
  });

  it.each([
    ['api', ['package/types/input.d.ts', 'pulumi_aws/s3/bucket.py', 'pulumi_aws/config/__init__.pyi']],
    ['code', ['package/bucket.js', 'package/readme.js', 'pulumi_aws/_utilities.py', 'x-1/setup.py', 'package/tool']],
    ['docs', ['package/README.md', 'package/LICENSE']],
    ['generated', ['package/tsconfig.tsbuildinfo', 'x-1.dist-info/RECORD', 'package/yarn.lock']],
    ['metadata', ['package/package.json.bak', 'x-1.dist-info/METADATA', 'x-1/PKG-INFO', 'x/pulumi-plugin.json']],
    ['sourcemap', ['package/bucket.js.map', 'package/bucket.d.ts.map']],
  ])('knows %s files', (category, paths) => {
    expect(paths.map(categoryOf)).toEqual(paths.map(() => category));
  });
});
