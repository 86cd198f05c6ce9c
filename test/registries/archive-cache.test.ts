import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname } from 'node:path';
import { expect, test } from 'vitest';
import { createArchiveCache, HashMismatchError } from '../../src/registries/archive-cache.js';
import { OutageError } from '../../src/support/errors.js';
import { scratchFolder } from '../support/scratch.js';
import { ARCHIVE, failureOf, oneRelease } from './peers.js';

async function setUp(maxBytes) {
  const { fake, name, registry } = await oneRelease('npm');
  const [file] = (await registry.list(name)).releases[0].files;
  const folder = scratchFolder();
  // Each call has a cache of its own, as separate processes do.
  const fetch = async (filename = file.filename, source = registry) =>
    (await createArchiveCache(folder, maxBytes).fetch(source, name, { ...file, filename })).path;
  const downloads = () => fake.requests.filter(({ kind }) => kind === 'file').length;
  return { fake, folder, fetch, downloads };
}

const age = (path, hours) => utimesSync(path, new Date(), new Date(Date.now() - hours * 3_600_000));

test('an archive wanted by many at once is downloaded once, and again only if the copy is damaged', async () => {
  const { fetch, downloads } = await setUp();
  const [path] = await Promise.all([fetch(), fetch(), fetch()]);
  await fetch();
  expect(downloads()).toBe(1);
  writeFileSync(path, 'damaged');
  expect(readFileSync(await fetch())).toEqual(ARCHIVE);
});

test.each([
  ['wrong-hash', HashMismatchError],
  ['missing-file', OutageError],
  ['cut', OutageError],
  ['login-page', OutageError],
])('a bad download (%s) leaves nothing behind, and the next try works', async (fault, kind) => {
  const { fake, folder, fetch } = await setUp();
  const mend = fake.fail(fault);
  expect(await failureOf(fetch())).toBeInstanceOf(kind);
  expect(readdirSync(folder)).toEqual([]);
  mend();
  expect(readFileSync(await fetch())).toEqual(ARCHIVE);
});

test('an endless download stops at the limit', async () => {
  const { folder, fetch } = await setUp();
  const open = async () => [ARCHIVE, Buffer.alloc(256 * 2 ** 20)];
  await expect(fetch('big.tgz', { name: 'npm', open })).rejects.toThrow('limit of 256 MiB');
  expect(readdirSync(folder)).toEqual([]);
});

test("a registry's filename is never a path", async () => {
  const { folder, fetch } = await setUp();
  expect(dirname(await fetch('../escape.tgz'))).toBe(folder);
});

test('the least recently used archive goes first, and those in use stay', async () => {
  const { fetch } = await setUp(2 * ARCHIVE.length);
  const [a, b, c] = [await fetch('a'), await fetch('b'), await fetch('c')];
  expect([a, b, c].map(existsSync)).toEqual([true, true, true]);
  for (const path of [a, b, c]) age(path, 1);
  await fetch('a');
  await fetch('d');
  expect([a, b, c].map(existsSync)).toEqual([true, false, false]);
});

test("a killed process's lock and partial file are cleared, and other files are left alone", async () => {
  const { folder, fetch } = await setUp();
  const path = await fetch();
  rmSync(path);
  writeFileSync(`${path}.lock`, `${spawnSync(process.execPath, ['-v']).pid} ${hostname()}`);
  for (const leftover of [`${path}.1.partial`, `${folder}/notes`]) {
    writeFileSync(leftover, '');
    age(leftover, 1);
  }
  await fetch();
  expect(readdirSync(folder).sort()).toEqual([basename(path), 'notes']);
});

test('a full disk is an outage that frees the archives not in use', async () => {
  const { folder, fetch } = await setUp();
  const [old, recent] = [await fetch('old'), await fetch('recent')];
  age(old, 1);
  const open = () => Promise.reject(Object.assign(new Error('no space left on device'), { code: 'ENOSPC' }));
  const error = await failureOf(fetch('new', { name: 'npm', open }));
  expect(error).toBeInstanceOf(OutageError);
  expect(error.message).toContain('is full');
  expect(readdirSync(folder)).toEqual([basename(recent)]);
});
