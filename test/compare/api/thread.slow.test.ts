import { expect, test } from 'vitest';
import { readArchivePair } from '../../../src/archives/read.js';
import { analyseApi } from '../../../src/compare/api/analyse.js';
import { analyseApiBeside } from '../../../src/compare/api/thread.js';
import { releaseOf, treePair } from '../../../src/compare/release.js';
import { InputError } from '../../../src/support/errors.js';
import { zip } from '../../support/archives.js';
import { npmTarball, wheel } from '../../support/releases.js';
import { asFile, wheelFiles, wheelPackage } from '../packages.js';

async function taskOf(oldArchive, newArchive) {
  const [from, to] = (await readArchivePair(asFile(oldArchive), asFile(newArchive))).map(releaseOf);
  const trees = treePair(from, to);
  return { trees, task: { registry: to.registry, before: from.files, after: to.files, changed: trees.changed } };
}

test.each([
  ['@pulumi/docker', npmTarball],
  ['pulumi-docker', wheel],
])('a thread finds in %s what the main thread does', async (name, fetch) => {
  const { task, trees } = await taskOf(fetch(name, '4.5.5'), fetch(name, '4.6.0'));
  const [here, there] = await analyseApiBeside(task, () => analyseApi(task.registry, trees));
  expect(there.findings.length).toBeGreaterThan(0);
  expect(there).toEqual(here);
});

test("a corrupt file that only the thread reads is the archive's fault, unless the main thread failed too", async () => {
  const corrupt = zip({ ...wheelFiles('2.0.0'), 'w/a.py': { content: 'a = 1\n', crc: 1 } });
  const { task } = await taskOf(wheelPackage('1.0.0'), corrupt);
  const error = await analyseApiBeside(task, async () => {}).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain('"w/a.py": wrong CRC');
  await expect(analyseApiBeside(task, () => Promise.reject(new Error('first')))).rejects.toThrow('first');
});
