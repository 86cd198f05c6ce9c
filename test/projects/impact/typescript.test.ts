import { expect, test } from 'vitest';
import { remarked, reportOn } from './marked.js';

const ANY_INPUT = 'Box.oldSize Hinge.oldPin Tier.tin';
const ANY_OUTPUT = 'Box.oldId Box.weight Hinge.oldPin';

const CASES = {
  'every kind of import': `
    import def, { Box, Box as Carton } from '@acme/widget';
    import { Barrel } from '@acme/widget/barrel'; // certain Barrel
    import legacy = require('@acme/widget');
    import Aliased = sdk.Box;
    const { Box: Required } = require('@acme/widget/box.js');
    new Box('a', { oldSize: 's' }); // certain Box.oldSize
    new Carton('a', { 'oldSize': 's' }); // certain Box.oldSize
    new def.Box('a', { ['oldSize']: 's' }); // certain Box.oldSize
    new legacy.Box('a', { oldSize }); // certain Box.oldSize
    new Aliased('a', { oldSize }); // certain Box.oldSize
    new Required('a', { oldSize }); // certain Box.oldSize
    new (await import('@acme/widget')).Box('a', { oldSize }); // certain Box.oldSize
    new Barrel('a'); // certain Barrel`,

  'look-alikes': `
    import * as other from '@acme/widget-extra';
    new other.Box('a', { oldSize: 's' }).oldId;
    new other.Barrel('a');
    new sdk.Crate('a', { oldSize: 's', zone: 'z' }).oldId;
    const box = new sdk.Box('oldSize', { name: 'oldSize', lids: [{ name: 'oldPin' }] });
    // new sdk.Barrel('a')
    new other.Thing('a', { oldId: box.name, id: box.id }, { parent: box, dependsOn: [box] });
    function shadow(sdk, box) { new sdk.Barrel('a'); return box.oldId; }
    { const box = { oldId: 1 }; box.oldId; }`,

  'nested arguments, deeper than any listed path': `
    new sdk.Box('a', {
      lids: [{ hinge: { inner: { inner: { inner: {
        name: 'n',
        oldPin: 'p', // certain Hinge.oldPin
      } } } } }],
    });
    new sdk.Box('a', {
      lids: names.map((name) => ({ // possible Hinge.oldPin
        hinge: { oldPin: name }, // certain Hinge.oldPin
      })),
    });
    new sdk.Box('a', { lids: names.map((name) => ({ name })) });`,

  'arguments built in steps': `
    const args = { name: 'n' };
    if (big) args.oldSize = 'xl'; // certain Box.oldSize
    new sdk.Box('a', args); // possible Box.oldSize
    const lids = [];
    lids.push({ hinge: { oldPin: 'p' } }); // certain Hinge.oldPin
    new sdk.Box('a', { lids }); // possible Hinge.oldPin
    const base = { name: 'n' };
    new sdk.Box('a', { ...base, ...(big && { tier: 'gold' }) });
    new sdk.Box('a', Object.assign({}, base, { oldSize })); // certain Box.oldSize`,

  'arguments that cannot be followed': `
    import { shared, tweak } from 'elsewhere';
    new sdk.Box('a', shared); // possible ${ANY_INPUT}
    new sdk.Box('a', { ...shared }); // possible ${ANY_INPUT}
    new sdk.Box('a', { [key]: 1 }); // possible ${ANY_INPUT}
    new sdk.Box(...shared); // possible ${ANY_INPUT}
    new sdk.Box('a', { lids: shared }); // possible Hinge.oldPin
    new sdk.Box('a', { name: shared });
    export const make = (args) => new sdk.Box('a', args); // possible ${ANY_INPUT}
    const changed = { name: 'n' };
    tweak(changed); // possible ${ANY_INPUT}
    new sdk.Box('a', changed); // possible ${ANY_INPUT}`,

  'inputs that are left out': `
    new sdk.Crate('a', { name: 'n' }); // certain Crate.zone
    new sdk.Crate('a'); // certain Crate.zone
    new sdk.Crate('a', { zone: 'z' });
    new sdk.Crate('a', { zone: config.require('zone') });
    new sdk.Crate('a', { zone: config.get('zone') }); // possible Crate.zone
    new sdk.Crate('a', { ...rest }); // possible Crate.zone
    new sdk.Crate('a', { ...rest, zone: 'z' });
    sdk.Crate.get('a', 'id', { name: 'n' });
    new sdk.Bag('a', {}); // certain Bag.color
    new sdk.Bag('a', { color: 'red' });`,

  outputs: `
    const box = new sdk.Box('a');
    box.oldId; // certain Box.oldId
    box?.['oldId']; // certain Box.oldId
    const { oldId: id, name } = box; // certain Box.oldId
    box.lids[0].hinge.oldPin; // certain Hinge.oldPin
    box.lids.apply((lids) => lids.map(({ hinge }) => hinge!.oldPin)); // certain Hinge.oldPin
    box.lids.apply((lids) => { for (const lid of lids) lid.hinge.oldPin; }); // certain Hinge.oldPin
    sdk.Box.get('a', 'id').oldId; // certain Box.oldId
    const boxes = names.map((name) => new sdk.Box(name));
    boxes.forEach((each) => each.oldId); // certain Box.oldId
    const lost = box.oldId; // certain Box.oldId
    lost.apply((id) => id); // possible Box.oldId
    const weight = box.weight; // certain Box.weight
    weight.apply( // possible Box.weight
      (grams) => grams * 2); // possible Box.weight`,

  functions: `
    import * as pulumi from '@pulumi/pulumi';
    sdk.getBox({ oldKey: 'k' }); // certain getBox.oldKey
    sdk.getBoxOutput({ oldKey: 'k' }); // certain getBox.oldKey
    sdk.getBox({ name: 'n' }).then((found) => found.oldPath); // certain getBox.oldPath
    const { oldPath } = await sdk.getBox({}); // certain getBox.oldPath
    sdk.getBoxOutput({}).oldPath; // certain getBox.oldPath
    pulumi.output(sdk.getBox({})).apply((found) => found.name);
    pulumi.all([other, sdk.getBoxOutput({})]).apply(([first, second]) => [
      first.oldPath,
      second.oldPath, // certain getBox.oldPath
    ]);`,

  'resources that are passed on': `
    import { register } from 'elsewhere';
    const box = new sdk.Box('a');
    register(box); // possible ${ANY_OUTPUT}
    register({ all: [box] }); // possible ${ANY_OUTPUT}
    register(box.lids); // possible Hinge.oldPin
    register(box.name);
    new sdk.Bag('a', { color: 'red', box });
    box[key]; // possible ${ANY_OUTPUT}
    [box].reduce(sum); // possible ${ANY_OUTPUT}
    register(sdk.Crate); // possible Crate.zone
    const idOf = (thing) => thing.oldId; // certain Box.oldId
    idOf(box); // possible Box.oldId
    const same = (thing) => thing;
    same(box);
    same(box).oldId; // certain Box.oldId`,

  'declared types': `
    interface Props { box: sdk.Box; boxes?: pulumi.Input<sdk.Box[]>; args: Partial<sdk.BoxArgs> }
    export function use({ box, boxes, args }: Props) {
      box.oldId; // certain Box.oldId
      boxes[0].oldId; // certain Box.oldId
      args.oldSize; // certain Box.oldSize
    }
    export const args: sdk.BoxArgs = { oldSize: 's' }; // certain Box.oldSize
    export const hinges: sdk.types.input.Hinge[] = [{ oldPin: 'p' }]; // certain Hinge.oldPin
    export const some: Partial<sdk.CrateArgs> = { name: 'n' };
    export const all: sdk.CrateArgs = { name: 'n' }; // certain Crate.zone
    type Size = sdk.BoxArgs['oldSize']; // certain Box.oldSize
    type Gone = sdk.BarrelArgs; // certain Barrel
    type GoneWithIt = sdk.types.input.Hoop; // possible Barrel`,

  classes: `
    class Shelf extends pulumi.ComponentResource {
      private box = new sdk.Box('a', {}, { parent: this });
      constructor(private given: sdk.Box) {
        super('shelf', 'a');
        this.found = sdk.getBoxOutput({});
        this.registerOutputs({ box: this.box });
      }
      get first() { return this.box; }
      id() { return this.given.oldId; } // certain Box.oldId
    }
    const shelf = new Shelf();
    shelf.first.oldId; // certain Box.oldId
    shelf.found.oldPath; // certain getBox.oldPath
    class BigBox extends sdk.Box {
      constructor() { super('a', { oldSize: 'xl' }); } // certain Box.oldSize
    }
    new BigBox().oldId; // certain Box.oldId
    class Plain extends sdk.Box {}
    new Plain('a', { oldSize: 's' }); // certain Box.oldSize`,

  'enums and settings': `
    new sdk.Box('a', { tier: 'tin' }); // certain Tier.tin
    new sdk.Box('a', { tier: sdk.Tier.Gold });
    new sdk.Box('a', { tier: chosen }); // possible Tier.tin
    sdk.types.enums.Tier.Tin; // certain Tier.tin
    sdk.config.oldToken; // certain config.oldToken
    sdk.config.host;`,

  'the rest of a pattern': `
    const { oldSize, ...kept } = { name: 'n', oldSize: 's' };
    new sdk.Box('a', kept);
    const { zone, ...others } = { zone: 'z' }; // certain Crate.zone
    new sdk.Crate('a', others); // possible Crate.zone
    const [first, ...later] = [1, new sdk.Box('a')];
    later[0].oldId; // certain Box.oldId`,

  'outputs in less usual places': `
    const box = new sdk.Box('a');
    byId[box.oldId] = 1; // certain Box.oldId
    const shelf = { box, id() { return this.box.oldId; } }; // certain Box.oldId
    [box].map((_, index, all) => all[index].oldId); // certain Box.oldId
    attempt().catch(() => sdk.getBox({})).then((found) => found.oldPath); // possible getBox.oldPath
    function* boxes() { yield* [box]; }
    for (const each of boxes()) each.oldId; // certain Box.oldId
    function rest(first, ...more) { return more[0].oldId; } // certain Box.oldId
    rest(...[1, box]);
    (() => box).call(null); // possible ${ANY_OUTPUT}
    @tagged(box.oldId) class Tagged {} // certain Box.oldId
    class Base { id() { return this.box.oldId; } } // certain Box.oldId
    class Derived extends Base { box = new sdk.Box('a'); }`,

  'types that are inferred or tested': `
    const make = () => new sdk.Box('a');
    export const a = <T extends sdk.Box>(box: T) => box.oldId; // certain Box.oldId
    export const b = (box: ReturnType<typeof make>) => box.oldId; // certain Box.oldId
    export const c = (found: Awaited<ReturnType<typeof sdk.getBox>>) => found.oldPath; // certain getBox.oldPath
    export const d = (box: InstanceType<typeof sdk.Box>) => box.oldId; // certain Box.oldId
    export const e = (it) => it instanceof sdk.Box && it.oldId; // certain Box.oldId
    export const f = (it) => sdk.Box.isInstance(it) && it.oldId; // certain Box.oldId
    export const g = (it) => it instanceof sdk.Crate && it.oldId;
    export const h = (event) => event.resource instanceof sdk.Box; // possible ${ANY_OUTPUT}`,

  'properties that options name': `
    import * as pulumi from '@pulumi/pulumi';
    new sdk.Box('a', {}, { ignoreChanges: [
      'name', 'lids', '*', 'oldId',
      'oldSize', // certain Box.oldSize
      'lids[*].hinge["inner"].oldPin', // certain Hinge.oldPin
    ] });
    const shared = { additionalSecretOutputs: ['oldId'] }; // certain Box.oldId
    new sdk.Box('a', {}, { ...shared, parent });
    new sdk.Box('a', {}, pulumi.mergeOptions(opts, { replaceOnChanges: ['oldSize'] })); // certain Box.oldSize
    new sdk.Box('a', {}, { ignoreChanges: computed }); // possible ${ANY_INPUT}
    new sdk.Box('a', {}, opts);
    new sdk.Box('a', {}, { ignoreChanges: ['name'].concat(['lids'], 'tier') });
    new sdk.Crate('a', { zone: 'z' }, { ignoreChanges: ['oldSize'] });
    new other.Box('a', {}, { ignoreChanges: ['oldSize'] });`,

  transformations: `
    import * as pulumi from '@pulumi/pulumi';
    new sdk.Box('a');
    pulumi.runtime.registerStackTransformation((args) => {
      args.props.name = args.props['oldId'];
      args.props.oldSize = 's'; // possible Box.oldSize
      args.props.lids[0].hinge = {}; // possible Hinge.oldPin
      return { props: args.props, opts: { ...args.opts, ignoreChanges: [...args.opts.ignoreChanges, 'name'] } };
    });
    const tweak = ({ props, opts }) => ({
      props: { ...props, oldSize: 's' }, // possible Box.oldSize
      opts: pulumi.mergeOptions(opts, { ignoreChanges: ['oldSize'] }), // possible Box.oldSize
    });
    new other.Component('a', {}, { transforms: [tweak] });
    new sdk.Bag('a', { color: 'red' }, { transforms: (given ?? []).concat((args) => {
      delete args.props.oldSize; // possible Box.oldSize
    }) });
    const render = (args) => args.props.oldSize;`,

  "a transformation of another package's resources": `
    new other.Component('a', {}, { transformations: [({ type, props }) => {
      if (type === 'widget:index/box:Box') delete props[key]; // possible ${ANY_INPUT}
    }] });`,

  'settings that are named in strings': `
    import * as pulumi from '@pulumi/pulumi';
    const config = new pulumi.Config('widget');
    config.get('oldToken'); // certain config.oldToken
    config.requireSecret('oldToken'); // certain config.oldToken
    config.get(key); // possible config.oldToken
    new sdk.Crate('a', { zone: config.require('host') });
    new sdk.Crate('a', { zone: config.get('host') }); // possible Crate.zone
    new pulumi.Config().get('oldToken');
    new pulumi.Config('other').get('oldToken');
    stack.setConfig('widget:oldToken', { value }); // certain config.oldToken
    stack.setAllConfig({ 'widget:oldToken': { value } }); // certain config.oldToken
    stack.setConfig('other:oldToken', { value });`,

  'imports that take a detour': `
    import { createRequire } from 'node:module';
    const load = createRequire(import.meta.url), name = '@acme/widget';
    load('@acme/widget').Barrel; // certain Barrel
    (await import(name)).Barrel; // certain Barrel`,

  'arguments, setters and template tags': `
    import * as pulumi from '@pulumi/pulumi';
    const box = new sdk.Box('a');
    function first() { return arguments[0].oldId; } // certain Box.oldId
    first(box);
    class Shelf { set item(given) { given.oldId; } } // certain Box.oldId
    new Shelf().item = box;
    const tag = (_, given) => given.oldPath; // certain getBox.oldPath
    tag\`\${sdk.getBoxOutput({})}\`; // possible getBox.oldPath
    elsewhere\`\${box}\`; // possible ${ANY_OUTPUT}
    pulumi.interpolate\`\${box}\`;`,

  cycles: `
    const a = { name: 'n', ...b }, b = { ...a };
    const hinge = { name: 'n' };
    hinge.inner = hinge;
    const again = (value) => again([value]);
    class Loop extends Loop {}
    again(new Loop(hinge));
    new sdk.Box('a', { lids: [{ hinge }] });
    a.name;`,
};

test.each(Object.entries(CASES))('%s', async (_, program) => {
  const files = { 'index.ts': `import * as sdk from '@acme/widget';${program}` };
  expect(await remarked('npm', files)).toEqual(files);
});

test('values are followed from file to file', async () => {
  const files = {
    'lib/index.ts': `export * as sdk from '@acme/widget'; export * from './boxes.js';`,
    'lib/boxes.ts': `
      import { Box } from '@acme/widget';
      export const box = new Box('a');
      export default { oldSize: 's' }; // certain Box.oldSize`,
    'lib/old.cjs': `module.exports = { found: require('@acme/widget').getBox({}) };`,
    'app/index.ts': `
      import { box, sdk } from '../lib';
      import args from '../lib/boxes';
      import { box as aliased } from '@/lib/boxes';
      import { found } from '../lib/old.cjs';
      box.oldId; // certain Box.oldId
      aliased.oldId; // certain Box.oldId
      (await found).oldPath; // certain getBox.oldPath
      new sdk.Box('a', args); // possible Box.oldSize`,
    'index.ts': `export { box } from './lib';`,
    'computed.ts': `require('./lib/' + name).box.oldId; // certain Box.oldId`,
    'app/top.ts': `require('../').box.oldId; // certain Box.oldId`,
    'Pulumi.prod.yaml': `config:
  widget:host: example
  widget:oldToken: t # certain config.oldToken
  other:oldToken: t`,
  };
  expect(await remarked('npm', files)).toEqual(files);
});

test('aliases are read from package.json and tsconfig.json', async () => {
  const files = {
    'package.json': JSON.stringify({
      dependencies: { widget1: 'npm:@acme/widget@^1', gadget: 'npm:@acme/gadget' },
      imports: { '#sdk': { default: '@acme/widget' } },
    }),
    'tsconfig.json': `{ "compilerOptions": { /* paths */ "baseUrl": "src", "paths": { "store/*": ["deep/*"], } } }`,
    'src/deep/boxes.ts': `export const box = new (require('#sdk').Box)('a');`,
    'packages/one/package.json': '{ "name": "@team/shelves" }',
    'packages/one/src/index.ts': `export { box } from 'store/boxes';`,
    'index.ts': `
      import { Barrel } from 'widget1/barrel'; // certain Barrel
      import { Barrel as Other } from 'gadget';
      import { box } from '@team/shelves';
      box.oldId; // certain Box.oldId`,
  };
  expect(await remarked('npm', files)).toEqual(files);
});

test.each([
  ['"baseUrl": "../src"', '"paths": { "store": ["deep/boxes"] }'],
  ['"paths": { "store": ["../src/deep/boxes"] }', ''],
  [`"paths": { "store": ["\${configDir}/src/deep/boxes"] }`, ''],
  ['"paths": { "store": ["elsewhere"] }', '"paths": { "store": ["./src/deep/boxes"] }'],
])('aliases are inherited: %s', async (inherited, own) => {
  const files = {
    'tsconfig.json': `{ "extends": ["@tsconfig/node22", "./config/base"], "compilerOptions": { ${own} } }`,
    'config/base.json': `{ "extends": "../tsconfig.json", "compilerOptions": { ${inherited} } }`,
    'src/deep/boxes.ts': `export const box = new (require('@acme/widget').Box)('a');`,
    'index.ts': `require('store').box.oldId; // certain Box.oldId`,
  };
  expect(await remarked('npm', files)).toEqual(files);
});

test('a hand-written subclass has the properties of its generated base', async () => {
  const mixins = {
    'mixins.d.ts': `import { Box as Generated } from "./box";
      export declare class Fancy<E extends object> extends Generated {}
      export declare class Fancier extends Fancy<{}> {}
      export declare class Zoned extends Crate {}`,
  };
  const program = `import * as sdk from '@acme/widget';
    new sdk.Fancy('a', { oldSize: 's' });
    new sdk.Fancier('a').oldId;
    new sdk.Zoned('a', {});`;
  const { findings } = await reportOn('npm', { 'index.ts': program }, mixins, mixins);
  const used = findings.flatMap(({ usages }) => usages.map(({ line, symbols }) => `${line} ${symbols}`));
  expect(used.sort()).toEqual(['2 Box.oldSize', '3 Box.oldId']);
});
