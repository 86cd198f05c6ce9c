// Code that is right for the new release is no use of a break.
import { expect, test } from 'vitest';
import { remarked } from './marked.js';

const schema = (old) => ({
  resources: {
    Jar: {
      inputs: {
        labels: old ? 'map<any>?' : 'map<string>?',
        size: old ? 'string?' : 'number?',
        lid: old ? 'Lid?' : 'list<Lid>?',
        build: old ? 'string?' : 'Build?',
        grade: old ? 'string?' : 'Grade?',
        kind: { type: 'string?', plain: !old },
        tier: 'Tier?',
      },
      outputs: { name: 'string', count: 'number', note: 'string?', tags: 'map<string>' },
    },
    Crate: { inputs: { zone: old ? 'string?' : 'string' }, outputs: {} },
    ...(!old && { Shelf: { inputs: {}, outputs: { zone: 'string' } } }),
  },
  types: { Lid: { name: 'string?' }, ...(!old && { Build: { context: 'string', depth: 'number?' } }) },
  enums: { Tier: { Gold: 'gold', ...(old ? { Tin: 'tin' } : { Zinc: 'zinc' }) }, ...(!old && { Grade: { A: 'a' } }) },
});

const TYPESCRIPT = `import * as sdk from '@acme/widget';
import * as pulumi from '@pulumi/pulumi';
import { other } from 'other';
const jar = new sdk.Jar('a', { labels: { a: 'x', b: \`\${other}\`, c: 'v' + other, d: String(other) } });
const common = { team: 'x', owner: jar.name, stack: new pulumi.Config().require('stack') };
new sdk.Jar('a', { labels: { ...common, ...jar.tags } }, { ignoreChanges: ['labels', 'size'] });
new sdk.Jar('a', { labels: {}, size: 1, lid: [{ name: 'a' }, other], build: { context: other }, grade: 'a' });
new sdk.Jar('a', { size: jar.count, tier: sdk.Tier.Zinc, grade: sdk.Grade.A });
new sdk.Jar('a', { kind: 'written' });
new sdk.Jar('a', { kind: jar.name }); // possible Jar.kind
new sdk.Jar('a', { labels: { a: 'x', b: 1 } }); // certain Jar.labels
new sdk.Jar('a', { labels: { a: jar.count } }); // certain Jar.labels
new sdk.Jar('a', { labels: { a: { b: 'x' } } }); // certain Jar.labels
new sdk.Jar('a', { labels: { a: other } }); // possible Jar.labels
new sdk.Jar('a', { labels: other }); // possible Jar.labels
new sdk.Jar('a', { size: '1' }); // certain Jar.size
new sdk.Jar('a', { size: other }); // certain Jar.size
new sdk.Jar('a', { lid: {} }); // certain Jar.lid
new sdk.Jar('a', { build: '.' }); // certain Jar.build
new sdk.Jar('a', { build: { depth: 1 } }); // certain Jar.build
new sdk.Jar('a', { grade: 'b' }); // certain Jar.grade
new sdk.Crate('a', { zone: other.zone ?? 'z' });
new sdk.Crate('a', { zone: other.zone! });
new sdk.Crate('a', { zone: other.id });
new sdk.Crate('a', { zone: new sdk.Shelf('s').zone });
new sdk.Crate('a', { zone: other.zone }); // possible Crate.zone
new sdk.Crate('a', { zone: jar.note }); // possible Crate.zone
interface Args { zone: pulumi.Input<string>; spare?: string; labels: Record<string, string>; loose: Record<string, any> }
export function make(args: Args, size: number, zone?: string) {
  new sdk.Jar('a', { size, labels: { ...args.labels, zone: args.zone } });
  new sdk.Jar('a', { labels: args.loose }); // possible Jar.labels
  new sdk.Crate('a', { zone: args.zone });
  new sdk.Crate('a', { zone: args.spare }); // possible Crate.zone
  new sdk.Crate('a', { zone }); // possible Crate.zone
}`;

const PYTHON = `import pulumi_demo as sdk, other
jar = sdk.Jar("a", labels={"a": "x", "b": f"{other}", "c": "v" + str(other)})
common = dict(team="x", owner=jar.name)
sdk.Jar("a", labels={**common, **jar.tags}, size=1, lid=[sdk.LidArgs(name="a"), {"name": "b"}])
sdk.Jar("a", labels=common | {"a": "x"}, build=sdk.BuildArgs(context="."), tier=sdk.Tier.ZINC)
sdk.Jar("a", labels={key: str(value) for key, value in other.items()}, build={"context": "."})
sdk.Jar("a", labels={"a": True}) # certain Jar.labels
sdk.Jar("a", labels={"a": other.value}) # possible Jar.labels
sdk.Jar("a", lid=sdk.LidArgs()) # certain Jar.lid
sdk.Crate("a", zone=other.zone or "z")
sdk.Crate("a", zone=other.get("zone", "z"))
sdk.Crate("a", zone=other.get("zone")) # possible Crate.zone
class Args:
    zone: str
    spare: str | None
def make(args: Args, labels: dict[str, str], size: int, zone: str = None):
    sdk.Jar("a", labels=labels, size=size)
    sdk.Crate("a", zone=args.zone)
    sdk.Crate("a", zone=args.spare) # possible Crate.zone
    sdk.Crate("a", zone=zone) # possible Crate.zone`;

const YAML = `runtime: yaml
config:
  zone: { type: string }
  size: { default: 3 }
resources:
  fixed:
    type: widget:Jar
    properties:
      labels: { a: x, b: "\${zone}", c: "in \${pulumi.stack}" }
      size: \${size}
      lid: [{ name: a }]
      build: { context: . }
  shelf:
    type: widget:Shelf
  crate:
    type: widget:Crate
    properties:
      zone: \${shelf.zone}
  broken:
    type: widget:Jar
    properties:
      labels: { a: [x] } # certain Jar.labels
      lid: { name: a } # certain Jar.lid
      size: "3" # possible Jar.size`;

test.each([
  ['npm', { 'index.ts': TYPESCRIPT }],
  ['pypi', { '__main__.py': PYTHON }],
  ['npm', { 'Pulumi.yaml': YAML }],
])('only a value that may not fit the new release is a use: %s %#', async (registry, files) => {
  expect(await remarked(registry, files, schema)).toEqual(files);
});
