import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { readArchive } from '../../src/archives/read.js';
import { releaseOf } from '../../src/compare/formats.js';
import { openSdk } from '../../src/sdk/sdk.js';
import { withoutShortcuts } from '../../src/sdk/shortcuts/switch.js';
import { locateDefaults } from '../../src/sdk/typescript/nested.js';
import { withoutBoilerplate } from '../../src/sdk/typescript/shortcuts/boilerplate.js';
import { defaultsByLayout } from '../../src/sdk/typescript/shortcuts/default-spans.js';
import { readGeneratedDeclarations } from '../../src/sdk/typescript/shortcuts/generated.js';
import { undecoded } from '../../src/syntax/undecoded.js';
import { compare } from '../compare/packages.js';
import { npmTarball, wheel } from '../support/releases.js';

test.each([
  ['@pulumi/docker', '3.6.1', '4.2.4'],
  ['@pulumi/command', '1.0.0', '1.2.1'],
  ['@pulumi/cloudflare', '6.20.0', '6.21.0'],
  ['@pulumi/kubernetes', '4.18.0', '4.23.0'],
  ['@pulumi/eks', '2.8.1', '3.9.1'],
  ['pulumi-command', '1.0.0', '1.2.1'],
  ['pulumi-github', '5.26.0', '6.7.3'],
  ['pulumi-awsx', '2.22.0', '3.0.0'],
  ['pulumi-kubernetes', '4.33.0', '4.34.0'],
])('%s %s → %s gets the same report without shortcuts', async (name, ...versions) => {
  const [from, to] = versions.map((version) => (name.startsWith('@') ? npmTarball : wheel)(name, version));
  const { report } = await compare(from, to);
  expect(report.findings.length).toBeGreaterThan(0);
  expect((await withoutShortcuts(() => compare(from, to))).report).toEqual(report);
});

/** Offsets count bytes on the short way and characters on the long, and only their lines are ever used. */
const comparable = (declaration) =>
  JSON.parse(
    JSON.stringify(declaration, (key, part) => {
      if (key === 'offset') return declaration.lineAt(part);
      return part instanceof Map ? [...part] : part;
    }),
  );

test.each([
  ['@pulumi/docker', '3.6.1', 15],
  ['@pulumi/cloudflare', '6.21.0', 600],
  ['@pulumi/kubernetes', '4.23.0', 50],
])('the shortcut reads %s %s as the parser does', async (name, version, atLeast) => {
  const path = npmTarball(name, version);
  const { tree } = releaseOf(await readArchive({ path, filename: basename(path) }));
  const { reader } = await openSdk('typescript', tree);
  const files = reader.files.filter((file) => {
    const scope = { role: file.holds === 'enums' ? 'enums' : 'code', inputName: String, codeOf: () => ({}) };
    return readGeneratedDeclarations({ ...scope, text: undecoded(tree.read(file.path)).raw });
  });
  const read = async () => files.flatMap((file) => reader.declarations(file).map(comparable));
  expect(files.length).toBeGreaterThan(atLeast);
  expect(await read()).toEqual(await withoutShortcuts(read));
});

const compiled = (name, version, path) =>
  String(execFileSync('tar', ['-xzOf', npmTarball(name, version), `package/${path}`], { maxBuffer: 2 ** 26 }));

test('a resource is the same without its boilerplate, whichever compiler wrote it', () => {
  const [older, newer] = ['7.2.0', '7.48.0'].map((version) => compiled('@pulumi/aws', version, 'sqs/queuePolicy.js'));
  expect([older, newer].map((code) => code.includes('static __pulumiType'))).toEqual([false, true]);
  expect(withoutBoilerplate(newer)).toBe(withoutBoilerplate(older));

  const edits = [
    ['aws:sqs/', 'aws:other/'],
    ['args?.policy;', 'args?.policy ?? "none";'],
    ['exports.QueuePolicy = QueuePolicy;', 'exports.QueuePolicy = QueuePolicy; QueuePolicy.__pulumiType = "a";'],
  ];
  for (const [from, to] of edits) {
    expect(withoutBoilerplate(newer.replaceAll(from, to))).not.toBe(withoutBoilerplate(newer));
  }
});

test.each([
  ['@pulumi/azure-native', '3.27.0'],
  ['@pulumi/command', '0.11.1'],
])('the defaults of nested types in %s %s are located as the parser does', async (name, version) => {
  const code = compiled(name, version, 'types/input.js');
  const located = defaultsByLayout(code);
  expect(located.length).toBeGreaterThan(1);
  expect(located).toEqual(await withoutShortcuts(async () => locateDefaults(code)));
});
