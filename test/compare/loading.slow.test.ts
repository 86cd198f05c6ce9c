import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readArchive } from '../../src/archives/read.js';
import { diffLines } from '../../src/compare/files/line-diff.js';
import { releaseOf } from '../../src/compare/formats.js';
import { pythonModules } from '../../src/compare/packaging/loading/python/modules.js';
import { withoutShortcuts } from '../../src/sdk/shortcuts/switch.js';
import { npmTarball, sdist, wheel } from '../support/releases.js';
import { asFile, compare } from './packages.js';

test('a generated file with a syntax error comes first, with or without shortcuts', async () => {
  const pair = [sdist('pulumi-newrelic', '5.1.0'), sdist('pulumi-newrelic', '5.2.0')];
  const { report } = await compare(...pair);
  expect(report.findings[0]).toMatchObject({
    rule: 'does-not-load',
    sites: [{ file: 'pulumi_newrelic-5.2.0/pulumi_newrelic/provider.py', line: 277 }],
  });
  expect((await withoutShortcuts(() => compare(...pair))).report.findings[0]).toEqual(report.findings[0]);
});

test('a type that is named and not shipped is news, then still present, then gone', async () => {
  const releases = ['3.1.0', '3.2.0', '3.3.1', '3.4.0'].map((version) => npmTarball('@pulumi/awsx', version));
  const faultsUpTo = async (index) =>
    (await compare(releases[index - 1], releases[index])).report.findings
      .filter(({ rule }) => rule === 'does-not-load')
      .map(({ after, stillPresent }) => [after, stillPresent]);
  expect(await faultsUpTo(1)).toEqual([['inputs.ec2.VpcEndpointSpecArgs', undefined]]);
  expect(await faultsUpTo(2)).toEqual([['inputs.ec2.VpcEndpointSpecArgs', true]]);
  expect(await faultsUpTo(3)).toEqual([]);
});

test('a published test file that nothing loads is not problematic', async () => {
  const { report } = await compare(npmTarball('@pulumi/eks', '2.3.0'), npmTarball('@pulumi/eks', '2.7.5'));
  expect(report.problematic).toBe(false);
});

const COMPILES = `
import json, sys, warnings
warnings.simplefilter("ignore")
def verdict(source):
    try:
        compile(source, "", "exec")
        return "valid"
    except SyntaxError as error:
        return error.msg
json.dump([verdict(source) for source in json.load(sys.stdin.buffer)], sys.stdout)`;

test('looking only at the shapes of what changed, a damaged file gets the verdict of CPython', async () => {
  const release = releaseOf(await readArchive(asFile(wheel('pulumi-docker', '4.8.1'))));
  const paths = ['get_network.py', 'secret.py', 'tag.py'].map((name) => `pulumi_docker/${name}`);
  const extras = ['"""', '\n', '\n\n', '    ', '\\x', '\\', ',', ':', '#', 'if', 'opts', 'name', ' = None', 'else:'];
  const damage = fc.record({ file: fc.nat(), at: fc.nat(), other: fc.nat(), removed: fc.nat(1), how: fc.nat(3) });
  const cases = fc.sample(fc.noBias(damage), { seed: 1, numRuns: 2000 }).map(({ file, at, other, removed, how }) => {
    const path = paths[file % paths.length];
    const before = release.tree.read(path);
    const parts = String(before).match(how === 0 ? /.*\n/g : /\w+| +|./gs);
    const added = [parts[other % parts.length], parts[other % parts.length], extras[other % extras.length], ''][how];
    return { path, before, source: parts.toSpliced(at % parts.length, removed, added).join('') };
  });
  const input = JSON.stringify(cases.map(({ source }) => source));
  const verdicts = JSON.parse(execFileSync('python3', ['-c', COMPILES], { input, encoding: 'utf8' }));

  let current;
  const modules = pythonModules({ ...release, tree: { ...release.tree, read: () => current } });
  const disagreements = cases.flatMap(({ path, before, source }, index) => {
    current = Buffer.from(source);
    const spans = diffLines(before, current).flatMap(({ written }) => written);
    const isRejected = modules.faultsIn(path, spans).some(({ kind }) => kind === 'syntax');
    // The parser leaves to the compiler where a statement may stand.
    const isJudged = !/outside function|only allowed at module level/.test(verdicts[index]);
    return isJudged && isRejected !== (verdicts[index] !== 'valid') ? [`${index}: ${verdicts[index]}`] : [];
  });
  expect(verdicts.filter((verdict) => verdict !== 'valid').length).toBeGreaterThan(500);
  expect(disagreements).toEqual([]);
});

test('a release that needs a later pulumi than it accepts names the true minimum', async () => {
  const { report } = await compare(wheel('pulumiverse-grafana', '0.8.0'), wheel('pulumiverse-grafana', '0.9.0'));
  expect(report.findings).toContainEqual(
    expect.objectContaining({ rule: 'minimum-understated', before: '3.0.0', after: '3.141.0' }),
  );
});
