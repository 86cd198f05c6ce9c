import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { compareArchives } from '../../../../src/compare/compare.js';
import { symbolOf } from '../../../../src/report/summary.js';
import { withoutShortcuts } from '../../../../src/sdk/shortcuts/switch.js';
import { npmTarball, wheel } from '../../../support/releases.js';

async function compare(name, ...versions) {
  const paths = versions.map((version) => (name.startsWith('@') ? npmTarball : wheel)(name, version));
  const [before, after] = paths.map((path) => ({ path, filename: basename(path) }));
  return (await compareArchives(before, after)).report;
}

const sitesOf = ({ findings }, rule) => findings.flatMap((finding) => (finding.rule === rule ? finding.sites : []));

function successorsIn(report, rule) {
  const sites = sitesOf(report, rule).filter(({ successor }) => successor);
  const lines = sites.map((site) => [`${symbolOf(site)} → ${site.successor}`, site.successorNote].filter(Boolean));
  return [...new Set(lines.map((parts) => parts.join(', ')))].sort();
}

test('tailscale 0.29.1 makes lists of three properties', async () => {
  const report = await compare('pulumi-tailscale', '0.29.0', '0.29.1');
  expect(successorsIn(report, 'property-removed')).toEqual([
    'Contacts.account → accounts, now a list',
    'Contacts.security → securities, now a list',
    'Contacts.support → supports, now a list',
  ]);
});

test('gitlab 9.3.0 deprecates a resource in its doc comment, with or without shortcuts', async () => {
  const report = await compare('pulumi-gitlab', '9.2.1', '9.3.0');
  expect(sitesOf(report, 'deprecated-in-docs').map((site) => [symbolOf(site), site.note])).toEqual([
    [
      'DeployToken',
      'This resource is deprecated and will be removed in 19.0. Use `ProjectDeployToken` or `GroupDeployToken` instead!',
    ],
  ]);
  expect(await withoutShortcuts(() => compare('pulumi-gitlab', '9.2.1', '9.3.0'))).toEqual(report);
});

test('vault 7 renames by an alias, by advice and by a respelling, with or without shortcuts', async () => {
  const report = await compare('@pulumi/vault', '5.6.0', '7.8.0');
  expect(successorsIn(report, 'resource-removed')).toEqual([
    'approle.AuthBackendRoleSecretID → approle.AuthBackendRoleSecretId, with an alias that keeps the state',
  ]);
  expect(successorsIn(report, 'property-removed')).toEqual(
    expect.arrayContaining([
      'CertAuthBackendRole.allowedOrganizationUnits → allowedOrganizationalUnits',
      'transit.SecretBackendKey.autoRotateInterval → autoRotatePeriod',
    ]),
  );
  expect(await withoutShortcuts(() => compare('@pulumi/vault', '5.6.0', '7.8.0'))).toEqual(report);
});
