import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { compareArchives } from '../../../src/compare/compare.js';
import { RULES } from '../../../src/report/rules.js';
import { npmTarball, sdist, wheel } from '../../support/releases.js';
import { factsOf } from './trees.js';

const BEFORE_WHEELS = new Set(['pulumi-docker 3.6.1', 'pulumi-postgresql 3.6.0']);

async function compare(name, from, to) {
  const fetch = name.startsWith('@') ? npmTarball : BEFORE_WHEELS.has(`${name} ${from}`) ? sdist : wheel;
  const [before, after] = [from, to]
    .map((version) => fetch(name, version))
    .map((path) => ({ path, filename: basename(path) }));
  const { report } = await compareArchives(before, after);
  const findings = report.findings.filter(({ rule }) => RULES[rule].area === 'api');
  return { ...report, findings, lines: findings.map(({ severity, summary }) => `${severity}: ${summary}`) };
}

test('docker 4.6.0 narrows its maps, in two findings', async () => {
  const { lines, unanalysed } = await compare('@pulumi/docker', '4.5.5', '4.6.0');
  const names = '(Container.logOpts, Container.storageOpts, Container.sysctls, …)';
  expect(lines).toEqual([
    `breaking: Type changed: map<any> → map<string> on 11 inputs ${names}`,
    `warning: Type changed: map<any> → map<string> on 13 outputs ${names}`,
  ]);
  expect(unanalysed).toEqual([]);
});

test('aws 7.30.0 is one rewrite and five new resources', async () => {
  const { findings, verdict } = await compare('@pulumi/aws', '7.29.0', '7.30.0');
  const [rewrite, ...others] = findings;
  expect(rewrite).toMatchObject({ rule: 'generator-rewrite', before: 'Input<T>', after: 'Input<T | undefined>' });
  expect([verdict, rewrite.count, rewrite.sites.length]).toEqual(['warning', 25_805, 10]);
  expect(others.map(({ rule, count }) => `${rule} ${count}`)).toEqual([
    'resource-added 5',
    'property-added 3',
    'property-added 1',
  ]);
});

test('cloudflare 6.21.0 breaks in a minor, and names what a user writes', async () => {
  const { findings, lines, verdict, transition } = await compare('@pulumi/cloudflare', '6.20.0', '6.21.0');
  expect([verdict, transition.bump]).toEqual(['breaking', 'minor']);
  expect(lines).toContain(
    'breaking: Type changed: GetWorkflowsResultInstances → map<number> on output getWorkflows.results[].instances',
  );
  const nested = findings.flatMap(({ sites }) => sites).filter(({ ownerKind }) => ownerKind === 'type');
  expect(nested.filter(({ paths }) => paths.length === 0)).toEqual([]);
});

test.each(['@pulumi/docker', 'pulumi-docker'])('%s 4 gives the old advice for what it removed', async (name) => {
  const { lines } = await compare(name, '3.6.1', '4.2.4');
  expect(lines).toContain(
    'breaking: Output removed: RemoteImage.latest → repoDigest. Was deprecated: Use repo_digest instead',
  );
  expect(lines).toContain('breaking: Kind changed: component → custom resource on Image');
});

test('_builtins.str for builtins.str is no change', async () => {
  const { findings, unanalysed, files } = await compare('pulumi-docker', '4.8.0', '4.8.2');
  expect(files.reduce((sum, { added }) => sum + added, 0)).toBeGreaterThan(5000);
  expect([findings, unanalysed]).toEqual([[], []]);
});

test('typed dictionaries arrive as one rewrite', async () => {
  const { lines } = await compare('pulumi-cloudinit', '1.4.4', '1.4.5');
  expect(lines).toEqual([
    'info: Nested inputs now also take typed dictionaries, on 2 properties. Programs run as before',
  ]);
});

test('a new argument shifts the positional ones of a Python lookup', async () => {
  expect(factsOf(await compare('pulumi-github', '5.26.0', '6.7.3'))).toContain(
    'warning parameter-moved input getOrganization.name',
  );
});

test.each([
  ['command', '1.0.0', '1.2.1', 'warning default-changed input local.Command.addPreviousOutputInEnv true → none'],
  ['postgresql', '3.6.0', '3.10.0', 'warning secret-changed output Role.password plain → secret'],
  ['tls', '4.11.4', '5.0.1', 'breaking property-removed input CertRequest.keyAlgorithm'],
  ['awsx', '2.22.0', '3.0.0', 'breaking property-removed input ecs.EC2TaskDefinition.inferenceAccelerators'],
])('npm and PyPI agree on %s %s → %s', async (provider, from, to, fact) => {
  // awsx has its hand-written `classic` module on npm only.
  const inOneLanguage = /generator-rewrite|parameter-moved| classic\./;
  const shared = async (name) => factsOf(await compare(name, from, to)).filter((line) => !inOneLanguage.test(line));
  const npm = await shared(`@pulumi/${provider}`);
  expect(npm).toContain(fact);
  expect(await shared(`pulumi-${provider}`)).toEqual(npm);
});

test('a hand-written SDK that becomes a generated one says what could not be read', async () => {
  const report = await compare('@pulumi/eks', '2.8.1', '3.9.1');
  expect(factsOf(report)).toContain('breaking resource-removed VpcCni');
  expect(factsOf(report)).toContain('warning function-removed createDashboard');
  expect(factsOf(report).filter((fact) => / Cluster\.(?:provider|createNodeGroup)$/.test(fact))).toEqual([]);
  expect(report.unanalysed.map(({ file }) => file)).toContain('package/addon.d.ts');
});

test.each([
  ['@pulumi/awsx', '3.3.1', '3.4.0'],
  ['@pulumi/eks', '2.3.0', '2.7.5'],
])('%s %s → %s only respells and extends what is hand-written', async (...pair) => {
  expect((await compare(...pair)).verdict).toBe('no-breaks-found');
});

test('kubernetes has no lookup state to pass over, and overlays that only grow', async () => {
  const { findings, unanalysed } = await compare('@pulumi/kubernetes', '4.18.0', '4.23.0');
  const paths = findings.flatMap(({ sites }) => sites.flatMap((site) => site.paths));
  expect(paths).toContain('StatefulSet.spec.serviceName');
  expect(paths).toContain('DeploymentList.items[].status.terminatingReplicas');
  expect(unanalysed).toEqual([]);
});

test("Python's Literal constants are one rewrite, and the real break leads", async () => {
  const { findings, lines } = await compare('pulumi-kubernetes', '4.33.0', '4.34.0');
  expect(lines.filter((line) => line.startsWith('breaking'))).toEqual([
    expect.stringMatching(/Now required: 17 inputs .*apps\.v1\.Deployment\.spec/),
  ]);
  expect(findings.filter(({ rule }) => rule === 'generator-rewrite')).toMatchObject([
    { severity: 'info', count: 2733 },
  ]);
});

test('two reshaped resources get a line each, with every site', async () => {
  const { findings, lines } = await compare('pulumi-datadog', '5.10.0', '5.11.0');
  expect(lines.slice(0, 2)).toEqual([
    expect.stringMatching(/^breaking: Type changed on 26 properties inside DashboardV2, /),
    expect.stringMatching(/^breaking: Type changed on 17 properties inside PowerpackV2, /),
  ]);
  const retyped = findings.filter(({ rule }) => rule === 'type-changed').flatMap(({ sites }) => sites);
  expect([findings.length, retyped.filter(({ before, after }) => before && after).length]).toEqual([11, 782]);
});

test('lost placeholder ids follow the other breaks', async () => {
  const { lines } = await compare('@pulumi/cloudflare', '6.18.0', '6.19.0');
  expect(lines.findLastIndex((line) => line.startsWith('breaking'))).toBe(2);
  expect(lines[2]).toMatch(/^breaking: 213 functions lost their placeholder id: /);
});

test.each(['@pulumi/command', 'pulumi-command'])('%s 0.10.0 fills in a new input', async (name) => {
  expect(factsOf(await compare(name, '0.9.2', '0.10.0'))).toContain(
    'warning default-changed input local.Command.addPreviousOutputInEnv none → true',
  );
});
