import { expect, test } from 'vitest';
import { chooseFiles } from '../../src/registries/artifacts.js';
import { packagePageUrl } from '../../src/registries/links.js';
import { requireRelease } from '../../src/registries/lookup.js';

const releases = ['4.6.0', '4.5.5', '4.10.0', '5.0.0-alpha.7', '4.11.0'].map((version) => ({
  version,
  withdrawal: version === '4.11.0' ? { how: 'deprecated', reason: null } : null,
}));
const find = (wanted) => requireRelease('npm', 'demo', releases, wanted).version;

test.each([
  ['v4.5.5', '4.5.5'],
  ['4.6', '4.6.0'],
  ['5.0.0a7', '5.0.0-alpha.7'],
  ['Latest', '4.10.0'],
])('%s names %s', (wanted, version) => expect(find(wanted)).toBe(version));

test.each([
  ['4.5.9', '4.5.5 and 4.6.0'],
  ['4.7', '4.6.0 and 4.10.0'],
  ['5.0.0a1', '4.11.0 and 5.0.0-alpha.7'],
  ['newest', '4.10.0 and 4.11.0'],
])('the unknown version %s is answered with its neighbours', (wanted, neighbours) => {
  expect(() => find(wanted)).toThrow(`demo has no version ${wanted} on npm. The nearest are ${neighbours}.`);
});

const files = (kinds) => kinds.split('+').map((artifact) => ({ artifact, filename: `the ${artifact}` }));

test.each([
  ['sdist+wheel', 'wheel+sdist', undefined, ['wheel', 'wheel']],
  ['sdist', 'wheel+sdist', undefined, ['sdist', 'sdist']],
  ['sdist', 'wheel', undefined, ['sdist', 'wheel']],
  ['tarball', 'tarball', undefined, ['tarball', 'tarball']],
  ['wheel+sdist', 'wheel+sdist', 'sdist', ['sdist', 'sdist']],
])('%s against %s, wanting %s, compares %j', (from, to, wanted, chosen) => {
  const registry = from === 'tarball' ? 'npm' : 'pypi';
  expect(chooseFiles(registry, files(from), files(to), wanted).map(({ artifact }) => artifact)).toEqual(chosen);
});

test('a wanted artifact that one release lacks is an error', () => {
  expect(() => chooseFiles('pypi', files('wheel'), files('sdist'), 'wheel')).toThrow(
    'There is no wheel beside the sdist',
  );
});

test("a release's page is linked, unless its version could break out of the link", () => {
  expect(packagePageUrl({ registry: 'npm', name: '@pulumi/aws' }, '7.0.0')).toMatch(
    /^https:.*\/@pulumi\/aws\/v\/7\.0\.0$/,
  );
  expect(packagePageUrl({ registry: 'pypi', name: 'pulumi-aws' }, '7.0.0')).toMatch(
    /^https:.*\/pulumi-aws\/7\.0\.0\/$/,
  );
  expect(packagePageUrl({ registry: 'npm', name: '@pulumi/aws' }, '1|x>')).toBeNull();
});
