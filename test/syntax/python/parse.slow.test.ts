import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readArchive } from '../../../src/archives/read.js';
import { asFile } from '../../compare/packages.js';
import { wheel } from '../../support/releases.js';
import { python, referee } from './cpython.js';
import { INVALID, VALID, VALID_SINCE } from './snippets.js';

const library = python('import sysconfig; print(sysconfig.get_path("stdlib"))');
const libraryFiles = readdirSync(library)
  .filter((name) => name.endsWith('.py'))
  .sort()
  .map((name) => readFileSync(join(library, name), 'utf8'));

/** Equal nodes at equal offsets where Python accepts a source, and an equal line where it does not. */
function expectAgreement(verdicts) {
  for (const { source, ours, theirs } of verdicts) {
    expect(ours.line ?? ours.nodes, source.slice(0, 200)).toEqual(theirs.line ?? theirs.nodes);
  }
}

test('CPython accepts the valid snippets, and builds the same trees', () => {
  const minor = Number(python('import sys; print(sys.version_info.minor)'));
  const verdicts = referee([...VALID, ...VALID_SINCE.flatMap(([since, code]) => (since <= minor ? [code] : []))]);
  expect(verdicts.filter(({ theirs }) => theirs.line)).toEqual([]);
  expectAgreement(verdicts);
});

test('CPython rejects the invalid snippets, at the same lines', () => {
  const verdicts = referee(INVALID);
  expect(verdicts.filter(({ theirs }) => !theirs.line)).toEqual([]);
  expectAgreement(verdicts);
});

test("the trees of CPython's own library are the same", () => {
  expect(libraryFiles.length).toBeGreaterThan(100);
  expectAgreement(referee(libraryFiles));
});

test('so are those of a published SDK', async () => {
  const { entries } = await readArchive(asFile(wheel('pulumi-docker', '4.8.1')));
  const files = entries.filter(({ path }) => path.endsWith('.py'));
  expect(files.length).toBeGreaterThan(20);
  expectAgreement(referee(files.map(({ content }) => content.read().toString())));
});

test('functions with one token dropped, doubled or replaced get the same verdict', () => {
  const functions = libraryFiles.flatMap((text) => text.match(/^def .*\n(?: .*\n|\n){1,20}(?=\S)/gm) ?? []);
  const mutation = fc.record({ from: fc.nat(), at: fc.nat(), other: fc.nat(), removed: fc.nat(1), added: fc.nat(1) });
  const sources = fc
    .sample(fc.noBias(mutation), { seed: 1, numRuns: 4000 })
    .map(({ from, at, other, removed, added }) => {
      const tokens = functions[from % functions.length].match(/\w+| +|./gs);
      return tokens.toSpliced(at % tokens.length, removed, added ? tokens[other % tokens.length] : '').join('');
    });
  // An older Python rejects some f-strings that the newest takes.
  const verdicts = referee(sources.filter((source) => !/\bf["']/.test(source)));
  expect(verdicts.filter(({ ours, theirs }) => !ours.line !== !theirs.line)).toEqual([]);

  // With an open string or bracket, CPython may blame the line where that shows rather than the first mistake.
  const rejected = verdicts.filter(({ theirs }) => theirs.line);
  expect(rejected.length).toBeGreaterThan(500);
  expect(rejected.filter(({ ours, theirs }) => ours.line === theirs.line).length / rejected.length).toBeGreaterThan(
    0.95,
  );
});
