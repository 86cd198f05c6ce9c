// Every parser of ours, fed damaged copies of real input: it answers or refuses, and never crashes or hangs.
// Damaged archives themselves are in archives/bad-archives.slow.test.ts.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDestination } from '../src/channels/destination.js';
import { compareArchives } from '../src/compare/compare.js';
import { readDocument } from '../src/config/document.js';
import { configSchema, parseListen } from '../src/config/schema.js';
import { parsePackageSpec } from '../src/ecosystems/spec.js';
import { compareVersions, parseAnyVersion } from '../src/ecosystems/version.js';
import { providersInFile } from '../src/projects/inventory/named-file.js';
import { listProject } from '../src/projects/program/files.js';
import { groupReleases } from '../src/registries/pypi/releases.js';
import { InputError } from '../src/support/errors.js';
import { parseDuration, parseSize } from '../src/support/units.js';
import { withUsages } from './projects/impact/with-usages.js';
import { archiveFile, repack, tarball, zip } from './support/archives.js';
import { npmTarball, wheel } from './support/releases.js';
import { scratchFolder } from './support/scratch.js';

const SPLINTERS = [
  ...'"\'`\\{}[]()<>:;,.=*#@$&|!?/-\n\r\t 0',
  '"""',
  '/*',
  '*/',
  '${',
  '\0',
  '\ufeff',
  'é',
  '__proto__',
  'constructor',
];

/** `text` with a few stretches cut out, replaced by a splinter of syntax, or repeated. */
function damaged(text) {
  const edit = fc.tuple(fc.noBias(fc.nat(text.length)), fc.nat(20), fc.option(fc.constantFrom('', ...SPLINTERS)));
  const apply = (result, [at, length, insert]) =>
    result.slice(0, at) + (insert ?? result.slice(at, at + length).repeat(2)) + result.slice(at + length);
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) => edits.reduce(apply, text));
}

/** Returns how many inputs were answered rather than refused. */
async function fuzz(inputs, parse, numRuns) {
  let answered = 0;
  const survives = async (input) => {
    try {
      await parse(input);
      answered++;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  };
  await fc.assert(fc.asyncProperty(inputs, survives), { seed: 1, numRuns, endOnFailure: true });
  return answered;
}

const CONFIG = `poll: \${POLL:-5m}
twins: { "@a/b": pulumi-b }
web: { listen: "[::1]:80", publicUrl: "https://example.com" }
subscriptions:
  - &one
    name: one
    packages: [docker, "npm:@pulumiverse/*"]
    to: ["slack:C01", "email:a@example.com"]
    digest: 0 9 * * 1-5
    timezone: Europe/Berlin
    pins: { docker: 4.5.5 }
    ranges: { docker: 4.x }
    ignore: [{ rule: deprecated, symbol: "Container.*", until: 2027-03-01 }]
  - { <<: *one, name: two }
`;

const asFile = (filename) => ({ files: [{ filename, url: 'file', hashes: {} }], base: new URL('http://127.0.0.1/') });

test.each([
  ['a config', CONFIG, (text) => readDocument('file', text, {}).parse(configSchema)],
  ['a package', 'npm:@pulumiverse/esxi-native*', parsePackageSpec],
  ['a destination', 'email:first.last+tag@example.com', parseDestination],
  ['an address', '[::ffff:127.0.0.1]:8080', parseListen],
  ['a quantity', '1h30m', (text) => [parseDuration(text), parseSize(text)]],
  [
    'a version',
    'v1.5.0-alpha.1723008282+699a10d',
    (text) => [parseAnyVersion(text), compareVersions('npm', text, '1.0.0'), compareVersions('pypi', text, '1')],
  ],
  ['a file name', 'pulumi_aws-7.1.0a1-1-py3-none-any.whl', (text) => groupReleases('pulumi-aws', asFile(text))],
])('%s', async (_, text, parse) => {
  expect(await fuzz(damaged(text), parse, 400)).toBeGreaterThan(0);
});

test.each([
  [
    'requirements.txt',
    'pulumi-aws[x]==7.1.0 ; python_version > "3" \\\n  --hash=sha256:00  # why\n-e ./sdk\npulumi_gcp>=9,<10\n',
  ],
  [
    'pyproject.toml',
    '[project]\ndependencies = ["pulumi-aws~=7.1"]\n[tool.poetry.dependencies]\npulumi-gcp = { version = "^9" }\n',
  ],
  ['package.json', '{ "dependencies": { "@pulumi/aws": "^7.1.0", "old": "npm:@pulumi/gcp@8" } }'],
  ['yarn.lock', '# yarn lockfile v1\n\n"@pulumi/aws@^7.0.0", "@pulumi/aws@^7.1.0":\n  version "7.1.0"\n'],
])('%s', async (name, text) => {
  const path = join(scratchFolder(), name);
  const read = (content) => {
    writeFileSync(path, content);
    return providersInFile(path);
  };
  expect(await fuzz(damaged(text), read, 200)).toBeGreaterThan(0);
});

test.each([
  ['a tarball', () => npmTarball('@pulumi/tls', '5.0.1'), tarball, /\.(d\.ts|js|json)$/],
  ['a wheel', () => wheel('pulumi-tls', '5.0.1'), zip, /\.(pyi?|json)$|METADATA|RECORD/],
])('the sources and manifests in %s', async (_, release, pack, read) => {
  let files;
  repack(release(), (unpacked) => {
    files = unpacked;
  });
  const original = { path: release(), filename: 'original' };
  const inputs = fc
    .constantFrom(...Object.keys(files).filter((path) => read.test(path)))
    .chain((path) => damaged(String(files[path])).map((content) => ({ [path]: content })));
  const compare = (changes) => compareArchives(original, archiveFile(pack({ ...files, ...changes })));
  expect(await fuzz(inputs, compare, 120)).toBeGreaterThan(60);
});

test.each([
  [
    'index.ts',
    (version) => npmTarball('@pulumi/tls', version),
    'import * as tls from "@pulumi/tls";\nconst { CertRequest: R } = tls;\nexport const r = new R("r", { ...rest, keyAlgorithm: `${a}` });\nr.subject.apply(async ({ x }) => (await x)?.y);\n',
  ],
  [
    '__main__.py',
    (version) => wheel('pulumi-tls', version),
    'import pulumi_tls as tls\nclass A:\n    def f(self, *a, **k):\n        self.r = tls.CertRequest("r", key_algorithm=f"{a[0]}", **k)\n        return [s for s in self.r.subject.apply(lambda s: s)]\n',
  ],
])("a user's %s", async (name, release, text) => {
  const comparison = await compareArchives(
    ...['4.11.4', '5.0.1'].map((version) => ({ path: release(version), filename: version })),
  );
  const folder = scratchFolder();
  const analyse = (content) => {
    writeFileSync(join(folder, name), content);
    return withUsages(comparison, listProject(folder));
  };
  expect(await fuzz(damaged(text), analyse, 150)).toBe(150);
});
