import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalSpec } from '../../src/config/subscription.js';
import { providerKeyOf } from '../../src/ecosystems/package.js';
import { matchesPattern, parsePackageSpec } from '../../src/ecosystems/spec.js';
import { InputError } from '../../src/support/errors.js';

test.each([
  ['AWS_Native', 'aws-native'],
  ['@Pulumi/aws', 'npm:@pulumi/aws'],
  ['pulumi_aws', 'pypi:pulumi-aws'],
  ['PyPI: Pulumi.AWS', 'pypi:pulumi-aws'],
  ['npm:pulumi-aws', 'npm:pulumi-aws'],
  ['@pulumiverse/*', 'npm:@pulumiverse/*'],
  ['pulumi_*', 'pypi:pulumi-*'],
])('%s means %s', (written, meaning) => {
  expect(canonicalSpec(written)).toBe(meaning);
});

test.each(['', 'go:aws', '@pulumi', 'npm:../x', 'aws@7', 'aws*', 'npm:@*/aws', 'pypi:a b'])(
  '%j is no package',
  (written) => {
    expect(() => parsePackageSpec(written)).toThrow(InputError);
  },
);

test('a pattern matches what the same regular expression matches', () => {
  const word = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  const agrees = (pattern, text) =>
    matchesPattern(pattern, text) === new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(text);
  fc.assert(fc.property(word('a', 'b', '*'), word('a', 'b'), agrees), { seed: 1, numRuns: 2000 });
});

test('twins pair by name or by the map, which also unpairs', () => {
  const twins = { '@three14/pulumi-argocd': 'pulumi-argocd' };
  const families = ['@pulumi/azure_x', '@three14/pulumi-argocd', '@pulumi/argocd', 'pulumi-aws'].map((name) =>
    providerKeyOf({ registry: 'npm', name }, twins),
  );
  expect(families).toEqual(['pulumi-azure-x', 'pulumi-argocd', 'npm:@pulumi/argocd', 'npm:pulumi-aws']);
});
