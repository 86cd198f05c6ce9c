import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createArchiveCache } from '../../src/registries/archive-cache.js';
import { requireReleases } from '../../src/registries/lookup.js';
import { createRegistries } from '../../src/registries/registries.js';
import { startPythonIndex } from '../support/python-index.js';
import { npmTarball, wheel } from '../support/releases.js';
import { scratchFolder } from '../support/scratch.js';
import { startVerdaccio } from '../support/verdaccio.js';

describe.each([
  {
    server: 'Verdaccio',
    start: startVerdaccio,
    kind: 'npm',
    name: '@pulumi/docker',
    versions: ['4.5.5', '4.6.0'],
    archive: npmTarball,
    pattern: '@pulumi/*',
    typo: '@pulumi/dokcer',
    dated: true,
  },
  {
    server: 'pypiserver',
    start: startPythonIndex,
    kind: 'pypi',
    name: 'pulumi-docker',
    versions: ['4.5.5', '4.6.0'],
    archive: wheel,
    pattern: 'pulumi-*',
    typo: 'pulumi-dokcer',
    dated: false,
  },
])('$server', ({ start, kind, name, versions, archive, pattern, typo, dated }) => {
  let server;
  let registry;
  beforeAll(async () => {
    server = await start();
    registry = createRegistries({ [kind]: { url: server.url } })[kind];
    await server.publish(archive(name, versions[0]));
  });
  afterAll(() => server?.stop());

  test('a listing is unchanged until a release is published', async () => {
    const { cursor } = await registry.list(name);
    expect(await registry.list(name, cursor)).toEqual({ state: 'unchanged' });
    await server.publish(archive(name, versions[1]));
    const { releases } = await registry.list(name, cursor);
    expect(releases.map(({ version }) => version).sort()).toEqual(versions);
    expect(releases.map(({ publishedAt }) => publishedAt !== null)).toEqual([dated, dated]);
  });

  test('a download is the published archive', async () => {
    const [file] = (await requireReleases(registry, name)).find(({ version }) => version === versions[0]).files;
    expect(file.hash).not.toBeNull();
    const { path } = await createArchiveCache(scratchFolder()).fetch(registry, name, file);
    expect(readFileSync(path).equals(readFileSync(archive(name, versions[0])))).toBe(true);
  });

  test('a pattern finds the package', async () => {
    expect(await registry.search(pattern)).toEqual([name]);
    expect(await registry.search(pattern.replace('pulumi', 'other'))).toEqual([]);
  });

  test('a misspelt name is unknown, and the right one is suggested', async () => {
    expect(await registry.list(typo)).toEqual({ state: 'unknown' });
    await expect(requireReleases(registry, typo)).rejects.toThrow(`Did you mean ${name}?`);
  });
});
