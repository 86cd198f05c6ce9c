import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseBaseline } from '../../src/ecosystems/baseline.js';
import { ECOSYSTEMS } from '../../src/ecosystems/ecosystems.js';
import { isDowngrade, transitionBetween } from '../../src/ecosystems/transition.js';
import {
  findVersion,
  parseAnyVersion,
  parseVersion,
  sortByVersion,
  spellVersion,
} from '../../src/ecosystems/version.js';

const sorted = (registry, versions) =>
  sortByVersion(
    registry,
    versions.map((version) => ({ version })),
  );

test.each([
  ['1.5.0-alpha.1723008282+699a10d', '1.5.0a1723008282'],
  ['1.5.0-alpha', '1.5.0a0'],
  ['1.5.0-beta.2', '1.5.0b2'],
  ['1.5.0-rc1', '1.5.0c1'],
  ['1.5.0-dev.20', '1.5.0.dev20'],
  ['v1.5.0', '1.5'],
])("npm's %s is PyPI's %s", (npm, pypi) => {
  expect(parseVersion('npm', npm)).toEqual(parseVersion('pypi', pypi));
  expect(parseAnyVersion(npm)).toEqual(parseAnyVersion(pypi));
  expect(findVersion('pypi', [{ version: '0.1' }, { version: pypi }], npm)).toEqual({ version: pypi });
});

test.each([
  ['npm', ['1.0.0-alpha.2', '1.0.0-alpha.12', '1.0.0-beta.1', '1.0.0-dev.1', '1.0.0', '1.9.0', '1.10.0']],
  ['pypi', ['1.0.dev1', '1.0a2.dev1', '1.0a2', '1.0a12', '1.0b1', '1.0rc1', '1.0', '1.0.post1', '1.10', '1!0.1']],
])('%s orders by its own rules, whatever the order given', (registry, versions) => {
  const shuffled = fc.shuffledSubarray([...versions, 'not a version'], { minLength: versions.length + 1 });
  const ordersRight = (given) => void expect(sorted(registry, given).map(({ version }) => version)).toEqual(versions);
  fc.assert(fc.property(shuffled, ordersRight), { seed: 1, numRuns: 30 });
});

// A trailing ! marks a release that is yanked or gone.
test.each([
  ['1.0.1', '1.0.0 1.1.0-alpha.1 2.0.0', '1.0.0', null, null],
  ['1.1.0', '1.0.0 1.0.1 1.1.0-alpha.1 1.1.0-alpha.2', '1.0.1', null, '1.1.0-alpha.2'],
  ['1.2.0', '1.0.0 1.1.0-alpha.1', '1.0.0', null, '1.1.0-alpha.1'],
  ['1.1.1', '1.1.0-alpha.1 1.1.0', '1.1.0', null, null],
  ['1.1.0', '1.0.0 1.1.0-alpha.1 1.1.0-alpha.2!', '1.0.0', null, '1.1.0-alpha.1'],
  ['1.2.0', '1.0.0 1.1.0!', '1.0.0', '1.1.0', null],
  ['1.0.0', '1.0.0-beta.1 1.0.0-rc.1', '1.0.0-rc.1', null, '1.0.0-rc.1'],
  ['1.1.0-alpha.2', '1.0.0 1.1.0-alpha.1', '1.1.0-alpha.1', null, null],
  ['1.0.0', '2.0.0', null, null, null],
])('%s among %s is compared with %s', (version, others, baseline, passedOver, prerelease) => {
  const all = sorted('npm', [version, ...others.replaceAll('!', '').split(' ')]);
  const position = all.findIndex((release) => release.version === version);
  const below = all
    .slice(0, position)
    .map((release) => ({ ...release, available: !others.includes(`${release.version}!`) }));
  const choice = chooseBaseline(all[position].parsed, below.reverse());
  expect(Object.values(choice).map((release) => release?.version ?? null)).toEqual([baseline, passedOver, prerelease]);
});

test.each([
  ['4.5.5', '4.6.0', 'stable-to-stable', 'minor'],
  ['4.8.0a1750280940', '4.8.1', 'prerelease-to-stable', 'patch'],
  ['4.6.0a1', '4.6.0a2', 'prerelease-to-prerelease', 'none'],
  ['4.11.2', '5.0.0rc1', 'stable-to-prerelease', 'major'],
])('%s → %s is %s, %s', (from, to, kind, bump) => {
  expect(transitionBetween('pypi', from, to)).toEqual({ kind, bump });
});

test.each([
  ['npm', 'v1.5.0', '1.5.0'],
  ['npm', '1.5.0-alpha.17+699a10d', '1.5.0-alpha.17'],
  ['npm', '1.5.0-rc1', '1.5.0-rc1'],
  ['npm', '1.5.0a17', '1.5.0-alpha.17'],
  ['pypi', '1.5.0-alpha.17', '1.5.0a17'],
  ['pypi', '1.5', '1.5'],
  ['pypi', 'nightly', 'nightly'],
])('%s spells %s as %s', (registry, text, spelled) => {
  expect(spellVersion(registry, text)).toBe(spelled);
});

test.each([
  ['npm', '^6.0.0', '6.83.0', true],
  ['npm', '^6.0.0', '7.0.0', false],
  ['npm', 'workspace:*', '7.0.0', true],
  ['pypi', '(>=6.0,<7) ; python_version < "3.9"', '6.83.0', true],
  ['pypi', '(>=6.0,<7) ; python_version < "3.9"', '7.0.0', false],
  ['pypi', '', '7.0.0', true],
  ['pypi', '@ file:///sdk', '7.0.0', true],
])('on %s, the range "%s" allows %s: %s', (registry, range, version, allowed) => {
  expect(ECOSYSTEMS[registry].versions.allows(range, version)).toBe(allowed);
});

test.each([
  ['1.10.0', '1.9.0', true],
  ['1.5.0', '1.5.0-alpha.1', true],
  ['1.5.0-alpha.1', '1.5.0', false],
  ['1.5.0', 'v1.5.0', false],
  ['1.5.0', 'nightly', false],
])('%s → %s is a downgrade: %s', (from, to, expected) => {
  expect(isDowngrade('npm', from, to)).toBe(expected);
});
