// A line is `certain` only if it does use the changed site.
import { expect, test } from 'vitest';
import { remarked } from './marked.js';

const PYTHON = {
  'private attributes are not outputs': `
box = sdk.Box("a")
print(box._old_id, box.__old_id, box.__weight__, getattr(box, "_weight"))
box._old_id = 1
sdk.Box("b", _old_size="s")
box.old_id # certain Box.oldId`,

  'an annotation rules out other types': `
def same(resource):
    return resource
box = same(sdk.Box("a"))
crate = same(sdk.Crate("b", zone="z"))
def of_crate(resource: sdk.Crate):
    resource.old_id
def of_quoted(resource: "sdk.Crate | None"):
    resource.old_id
def of_optional(resource: Optional[sdk.Crate]):
    resource.old_id
def as_crate(resource) -> sdk.Crate:
    return resource
def of_box(resource: sdk.Box):
    resource.old_id # certain Box.oldId
def of_any(resource: sdk.Crate | Any):
    resource.old_id # possible Box.oldId
of_crate(crate), of_quoted(crate), of_optional(crate)
as_crate(crate).old_id
declared: sdk.Crate = crate
declared.old_id
of_box(box), of_any(crate) # possible Box.oldId`,

  'without one, merged callers make a use possible': `
def same(resource):
    return resource
same(sdk.Box("a"))
same(sdk.Crate("b", zone="z")).old_id # possible Box.oldId
def only(resource):
    return resource.old_id # certain Box.oldId
only(sdk.Box("c")) # possible Box.oldId`,

  'a resource that is only passed on is no use': `
import pulumi, typing
class Parts(typing.NamedTuple):
    box: object
class Shelf(pulumi.ComponentResource):
    def __init__(self, props):
        super().__init__("acme:Shelf", "a", props)
box = sdk.Box("a")
Shelf({"box": box})
pulumi.export("box", box)
parts = Parts(box=box) # possible Box.oldId
parts.box.old_id # certain Box.oldId`,

  'a class that is passed to a helper': `
def make(kind, **inputs):
    return kind("a", old_size="s", zone="z") # possible Box.oldSize
make(sdk.Box)
make(sdk.Crate)`,
};

const TYPESCRIPT = {
  'an annotation rules out other types': `
const same = <T>(resource: T) => resource;
const box = same(new sdk.Box('a'));
const crate = same(new sdk.Crate('b', { zone: 'z' }));
function ofCrate(resource: sdk.Crate | undefined) { resource?.oldId; }
function asCrate(resource): sdk.Crate { return resource; }
ofCrate(crate);
asCrate(crate).oldId;
(crate as sdk.Crate).oldId;
crate.oldId; // possible Box.oldId
(box as sdk.Box).oldId; // certain Box.oldId
(box as any).oldId; // possible Box.oldId`,

  'inputs that pass through a helper for several types': `
const named = (args) => ({ ...args, name: 'n' }); // possible Box.oldSize Crate.zone Hinge.oldPin Tier.tin
new sdk.Box('a', named({})); // possible Box.oldSize Hinge.oldPin Tier.tin
new sdk.Crate('b', named({ oldSize: 's', zone: 'z' })); // possible Box.oldSize Crate.zone`,

  'inputs that pass through a helper for one type': `
const box = (args: sdk.BoxArgs) => args; // possible Box.oldSize
box({ name: 'n' });
box({ oldSize: 's' }); // certain Box.oldSize
const shared = { oldSize: 's', zone: 'z' }; // certain Box.oldSize
new sdk.Box('a', shared); // possible Box.oldSize
new sdk.Crate('b', shared);`,

  "inputs that may be another package's": `
import * as other from '@acme/other';
const same = (args) => args;
const mine = same({ name: 'n' });
const theirs = same({ oldSize: 's' }); // possible Box.oldSize
new other.Box('b', theirs);
new sdk.Box('a', mine); // possible Box.oldSize Hinge.oldPin Tier.tin`,

  'constants that pass through a helper': `
const setting = (fallback) => fallback;
setting('tin');
new sdk.Box('a', { tier: setting('gold') }); // possible Tier.tin`,
};

test.each(Object.entries(PYTHON))('Python: %s', async (_, code) => {
  const files = { 'main.py': `import pulumi_demo as sdk${code}` };
  expect(await remarked('pypi', files)).toEqual(files);
});

test.each(Object.entries(TYPESCRIPT))('TypeScript: %s', async (_, code) => {
  const files = { 'index.ts': `import * as sdk from '@acme/widget';${code}` };
  expect(await remarked('npm', files)).toEqual(files);
});

const BOX = 'import pulumi_demo\nbox = pulumi_demo.Box("a")';

test('Python finds a module where Python would', async () => {
  const files = {
    'lib/mylib/__init__.py': '',
    'lib/mylib/secrets.py': BOX,
    'lib/mylib/vault.py': BOX,
    'lib/mylib/user.py': 'import secrets, vault\nsecrets.box.old_id, vault.box.old_id',
    'tools/token.py': BOX,
    'scripts/rotate.py': `import secrets, token, vault
secrets.box.old_id, token.box.old_id, vault.box.old_id
from mylib.secrets import box
box.old_id # certain Box.oldId`,
    'a/Pulumi.yaml': 'runtime: python',
    'a/queue.py': BOX,
    'a/helpers.py': BOX,
    'a/email/templates.py': BOX,
    'a/parts/use.py': `import queue
queue.box.old_id # certain Box.oldId
from email.templates import box
box.old_id`,
    'b/Pulumi.yaml': 'runtime: python',
    'b/__main__.py': 'import queue, helpers\nqueue.box.old_id, helpers.box.old_id',
  };
  expect(await remarked('pypi', files)).toEqual(files);
});

test("an import of Node's own or of a dependency never means a file of that name", async () => {
  const box = `import { Box } from '@acme/widget';\nexport const box = new Box('a');`;
  const files = {
    'package.json': '{ "dependencies": { "config": "^3" } }',
    'lib/crypto.ts': box,
    'lib/config.ts': box,
    'index.ts': `import * as a from 'crypto';\nimport * as b from 'config';\na.box.oldId, b.box.oldId;`,
  };
  expect(await remarked('npm', files)).toEqual(files);
});

test.each([
  ['npm', 'nodejs'],
  ['pypi', 'python'],
])("stack files count for their own project's language: %s", async (registry, counted) => {
  const stack = (runtime) => `config:\n  widget:oldToken: a${runtime === counted ? ' # certain config.oldToken' : ''}`;
  const files = {
    'node/Pulumi.yaml': 'runtime: { name: nodejs }\nstackConfigDir: ../stacks',
    'stacks/Pulumi.dev.yaml': stack('nodejs'),
    'python/Pulumi.yaml': 'runtime: python',
    'python/Pulumi.dev.yaml': stack('python'),
    'go/Pulumi.yaml': 'runtime: go',
    'go/main.go': 'package main',
    'go/Pulumi.dev.yaml': stack('go'),
  };
  expect(await remarked(registry, files)).toEqual(files);
});
