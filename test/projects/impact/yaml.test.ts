// Pulumi YAML programs, and the projects whose language is not read.
import { expect, test } from 'vitest';
import { packageUsedBy } from '../../../src/projects/package-used.js';
import { listProject } from '../../../src/projects/program/files.js';
import { quoter } from '../../../src/projects/program/quote.js';
import { openRepositoryCode } from '../../../src/projects/program/repository-code.js';
import { scratchFolder } from '../../support/scratch.js';
import { remarked, searched } from './marked.js';

const CASES = {
  'every spelling of a type': `
resources:
  a: { type: widget:Barrel } # certain Barrel
  b: { type: widget:index:Barrel } # certain Barrel
  c: { type: widget:index/barrel:Barrel } # certain Barrel
  d: { Type: "widget:index:barrel" } # certain Barrel
  e: { type: widgets:Barrel }
  f: { type: other:index:Barrel }`,

  'properties, to any depth': `
variables:
  lid:
    hinge:
      oldPin: a # certain Hinge.oldPin
resources:
  box:
    type: widget:Box
    properties:
      name: oldSize
      oldSize: s # certain Box.oldSize
      tier: tin # certain Tier.tin
      lids:
        - hinge:
            inner: { oldPin: a } # certain Hinge.oldPin
        - \${lid} # possible Hinge.oldPin
    options:
      ignoreChanges:
        - oldSize # certain Box.oldSize
  crate:
    type: widget:Crate
    properties: # certain Crate.zone
      oldSize: s
  bag:
    type: widget:Bag # certain Bag.color`,

  references: `
resources:
  box: { type: widget:Box }
  crate: { type: widget:Crate, properties: { zone: "\${box.name}" }, options: { dependsOn: ["\${box}"] } }
  other: { type: other:Thing, properties: { of: "\${box.id}" }, options: { parent: "\${box}" } }
variables:
  lids: \${box.lids}
  first: { fn::select: [0, "\${lids}"] }
outputs:
  a: \${box.oldId} # certain Box.oldId
  b: \${box["oldId"]} # certain Box.oldId
  c: \${crate.oldId} \${other.oldId} $\${box.oldId}
  d: \${lids[0].hinge.oldPin} # certain Hinge.oldPin
  e: \${first.hinge.oldPin} # certain Hinge.oldPin
  f: { fn::toJSON: { id: "\${box.oldId}" } } # certain Box.oldId
  g: |
    \${box.name}
    \${box.oldId} # certain Box.oldId`,

  'functions, and resources that are looked up': `
variables:
  long:
    fn::invoke:
      function: widget:index/getBox:getBox
      arguments:
        oldKey: k # certain getBox.oldKey
      return: oldPath # certain getBox.oldPath
  short:
    fn::widget:getBox:
      oldKey: k # certain getBox.oldKey
resources:
  found:
    type: widget:Crate
    get: { id: a }
  box:
    type: widget:Box
    get:
      state:
        oldSize: s # certain Box.oldSize
outputs:
  a: \${short.oldPath} # certain getBox.oldPath
  b: \${box.oldId} # certain Box.oldId`,

  'settings, anchors and components': `
config:
  widget:oldToken: { value: a } # certain config.oldToken
variables:
  common: &common
    oldSize: s # certain Box.oldSize
    zone: z
resources:
  box: { type: widget:Box, properties: { <<: *common } }
  crate: { type: widget:Crate, properties: *common }
components:
  Shelf:
    resources:
      crate: { type: widget:Box }
    outputs:
      id: \${crate.oldId} # certain Box.oldId`,
};

test.each(Object.entries(CASES))('%s', async (_, program) => {
  const files = { 'Pulumi.yaml': `runtime: yaml${program}` };
  expect(await remarked('npm', files)).toEqual(files);
});

test('a program may be in Main.yaml, beside projects in other languages', async () => {
  const files = {
    'a/Pulumi.yaml': 'runtime: yaml\nmain: program/',
    'a/Pulumi.dev.yaml': 'config:\n  widget:oldToken: a # certain config.oldToken',
    'a/program/Main.yaml': 'resources:\n  a: { type: widget:Barrel } # certain Barrel',
    'b/Pulumi.yaml': 'runtime: nodejs',
    'b/Main.yaml': 'resources:\n  a: { type: widget:Barrel }',
    'b/index.ts': `import { Barrel } from '@acme/widget'; // certain Barrel`,
  };
  expect(await remarked('npm', files)).toEqual(files);
});

test('a file with resources is searched even if it names no runtime', async () => {
  const files = { 'Pulumi.yaml': 'resources:\n  a: { type: widget:Barrel } # certain Barrel' };
  expect(await remarked('npm', files)).toEqual(files);
});

test('aliases that multiply, or that hold themselves, are read once', async () => {
  const level = (n) => `  v${n + 1}: &v${n + 1} { a: *v${n}, b: { <<: *v${n} }, c: { <<: *v${n} }, d: *v${n + 1} }`;
  const levels = Array.from({ length: 40 }, (_, n) => level(n)).join('\n');
  const text = `runtime: yaml\nconfig:\n  v0: &v0 { <<: *v0 }\n${levels}\nresources:\n  a: { type: widget:Barrel }\noutputs: *v40`;
  const { hits, gaps } = await searched('npm', { 'Pulumi.yaml': text });
  expect([hits.map(({ line }) => line), gaps]).toEqual([[45], []]);
});

const yaml = (program) => ({ 'Pulumi.yaml': `runtime: yaml\nresources:\n  a: ${program}` });
const project = (runtime, files) => ({ 'a/Pulumi.yaml': `runtime: ${runtime}`, ...files });

test.each([
  ['npm', yaml('{ type: widget:Gone }'), 'Pulumi.yaml: The type or function at line 3 is in neither release'],
  ['npm', yaml('{ type: widget:Box }\n---\nresources: {}'), 'Pulumi.yaml: Does not parse at line 4'],
  ['npm', yaml('{ type: widget:Box'), 'Pulumi.yaml: Does not parse at line 3'],
  ['npm', yaml('{ type: widget:Box, properties: *none }'), 'Pulumi.yaml: Does not parse at line 3'],
  [
    'pypi',
    yaml('{ type: widget:Box }'),
    "Pulumi.yaml: YAML programs are searched only in a comparison of the provider's npm package",
  ],
  [
    'npm',
    project('go', { 'a/main.go': '', 'go.mod': 'require github.com/pulumi/pulumi-widget/sdk v1.0.0' }),
    'a/Pulumi.yaml: Go programs are not read',
  ],
  ['npm', project('go'), 'a/Pulumi.yaml: Go programs are not read'],
  ['pypi', project('dotnet', { 'a/Program.cs': 'using Pulumi.Widget;' }), 'a/Pulumi.yaml: .NET programs are not read'],
  [
    'npm',
    project('dotnet', { 'a/A.csproj': '<ProjectReference Include="../B.csproj" />' }),
    'a/Pulumi.yaml: .NET programs are not read',
  ],
  [
    'npm',
    project('java', { 'a/pom.xml': '<groupId>com.pulumi</groupId>\n<artifactId>widget</artifactId>' }),
    'a/Pulumi.yaml: Java programs are not read',
  ],
  ['npm', project('rust'), 'a/Pulumi.yaml: rust programs are not read'],
])('a program that is not searched in full is a gap: %s %#', async (registry, files, gap) => {
  expect((await searched(registry, files)).gaps).toEqual([gap]);
});

test('a project that does not name the provider is no gap', async () => {
  const files = {
    ...yaml('{ type: other:Box'),
    ...project('go', { 'a/main.go': 'import "github.com/pulumi/pulumi-widgetx/sdk"' }),
  };
  expect((await searched('npm', files)).gaps).toEqual([]);
});

test('a provider that only a YAML program uses means its npm package', () => {
  const files = listProject(scratchFolder({ ...yaml('{ type: aws:s3:Bucket }'), 'handler.py': '' }));
  const npm = { registry: 'npm', name: '@pulumi/aws' };
  expect(packageUsedBy(files, [npm, { registry: 'pypi', name: 'pulumi-aws' }])).toBe(npm);
});

test("a program's line is quoted, but not a setting's value", async () => {
  const text = 'runtime: yaml\nconfig:\n  widget:oldToken: hunter2\nresources:\n  a:\n    type: widget:Box';
  const program = await openRepositoryCode(listProject(scratchFolder({ 'Pulumi.yaml': text }))).wholeProgram('yaml');
  expect([3, 6].map((line) => quoter([program])({ file: 'Pulumi.yaml', line }))).toEqual([
    'widget:oldToken:',
    'type: widget:Box',
  ]);
});
