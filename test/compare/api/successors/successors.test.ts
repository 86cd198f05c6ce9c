import { describe, expect, test } from 'vitest';
import { symbolOf } from '../../../../src/report/summary.js';
import { generate } from '../generator.js';
import { analyse, factsOf } from '../trees.js';

const box = (inputs, rest = {}) => ({ resources: { Box: { inputs } }, ...rest });
const described = (doc, type = 'string?') => ({ type, doc });
const advising = (deprecated) => ({ type: 'string?', deprecated });
const lid = { types: { Lid: { colour: 'string?' } } };
const [timeout, address] = [described('How long to wait.'), described('Where it listens.')];

// biome-ignore format: one case to a line
const PROPERTIES = [
  ['a plural', box({ policy: 'Lid?' }, lid), box({ policies: 'list<Lid>?' }, lid), ['Box.policy → policies, now a list']],
  ['a singular', box({ statuses: 'list<string>?' }), box({ status: 'string?' }), ['Box.statuses → status, no longer a list']],
  ['a plural of another type', box({ index: 'string?' }), box({ indices: 'list<number>?' }), ['Box.index → indices, now a list of another type']],
  ['another case', box({ numitems: 'number?' }), box({ numItems: 'number?' }), ['Box.numitems → numItems']],
  ['a respelling', box({ recieveTimeout: timeout }), box({ receiveTimeout: timeout }), ['Box.recieveTimeout → receiveTimeout']],
  ['one more word', box({ wait: timeout }), box({ maxWait: timeout }), ['Box.wait → maxWait']],
  ['advice that names an old property', box({ ttl: advising('Use `token_ttl` instead.'), tokenTtl: 'number?' }), box({ tokenTtl: 'number?' }), ['Box.ttl → tokenTtl, now of another type']],
  ['advice before a likeness', box({ tag: advising('Use `label`.') }), box({ tags: 'list<string>?', label: 'string?' }), ['Box.tag → label']],
  ['advice with the singular of a list', box({ acl: advising('Use `rule` instead.') }), box({ rules: 'list<string>?' }), ['Box.acl → rules, now a list']],
  ['advice with a path', box({ colour: advising('Use `lid.0.colour` instead') }), box({ lid: 'Lid?' }, lid), ['Box.colour → lid.colour']],
  ['advice in a doc comment', box({ ttl: described('Deprecated. Use `lease`.') }), box({ lease: 'string?' }), ['Box.ttl → lease']],
  ['a nested property', box({ lid: 'Lid' }, { types: { Lid: { tag: 'string?' } } }), box({ lid: 'Lid' }, { types: { Lid: { tags: 'list<string>?' } } }), ['Lid.tag → tags, now a list', 'Lid.tag → tags, now a list']],
  ['no unrelated addition', box({ colour: 'string?' }), box({ weight: 'string?' }), ['Box.colour']],
  ['no name that only looks plural', box({ http: described('Plain.') }), box({ https: described('Encrypted.') }), ['Box.http']],
  ['no plural that was there before', box({ tag: 'string?', tags: 'list<string>?' }), box({ tags: 'list<string>?' }), ['Box.tag']],
  ['no respelling with another description', box({ minSize: described('Least.') }), box({ maxSize: described('Most.') }), ['Box.minSize']],
  ['no respelling with another type', box({ colour: described('Paint.') }), box({ color: described('Paint.', 'number?') }), ['Box.colour']],
  ['no respelling without a description', box({ colour: described('') }), box({ color: described('') }), ['Box.colour']],
  ['no other number', box({ ipv4Address: address }), box({ ipv6Address: address }), ['Box.ipv4Address']],
  ['neither of two that fit', box({ wait: timeout }), box({ minWait: timeout, maxWait: timeout }), ['Box.wait']],
  ['no advised name that is absent', box({ ttl: advising('Use `lease` instead.') }), box({}), ['Box.ttl']],
  ['no property where a resource is advised', box({ acl: advising('Use the `policy` resource.') }), box({ policy: 'string?' }), ['Box.acl']],
];

const inputs = { name: 'string', size: 'number?', colour: 'string?' };
const resources = (resources) => ({ resources });
const heir = { aliases: ['demo:index:Box'] };

// biome-ignore format: one case to a line
const DECLARATIONS = [
  ['an alias', resources({ Box: {} }), resources({ Crate: heir }), ['Box → Crate, with an alias that keeps the state']],
  ['an alias on an old resource', resources({ Box: {}, Crate: {} }), resources({ Crate: heir }), ['Box → Crate, with an alias that keeps the state']],
  ['the same token', resources({ Box: {} }), resources({ Crate: { token: 'demo:index:Box' } }), ['Box → Crate, with the same token, which keeps the state']],
  ['the heir that is not deprecated', resources({ Box: {} }), resources({ Crate: heir, Tub: { ...heir, deprecated: 'Old.' } }), ['Box → Crate, with an alias that keeps the state']],
  ['advice that names an unchanged resource', resources({ Box: { deprecated: 'Use `demo_big_crate` instead.' }, BigCrate: {} }), resources({ BigCrate: {} }), ['Box → BigCrate, with no alias to keep the state']],
  ['advice and an older alias', resources({ Box: { deprecated: 'demo.index/box.Box has been deprecated in favor of demo.index/crate.Crate' }, Crate: heir }), resources({ Crate: heir }), ['Box → Crate, with an alias that keeps the state']],
  ['advice in a doc comment', resources({ Box: { doc: 'This resource is deprecated. Use `demo.Crate` instead.' }, Crate: {} }), resources({ Crate: {} }), ['Box → Crate, with no alias to keep the state']],
  ['advice in a doc comment beside a formal deprecation', resources({ Box: { deprecated: 'Old.', doc: 'Deprecated: Use `Crate`.' } }), resources({ Crate: {} }), ['Box → Crate, with no alias to keep the state']],
  ['a plural with the same properties', resources({ Box: { inputs } }), resources({ Boxes: { inputs } }), ['Box → Boxes, with no alias to keep the state']],
  ['the same properties and description', resources({ Box: { inputs, doc: 'Holds things.' } }), resources({ Crate: { inputs, doc: 'Holds things.' } }), ['Box → Crate, with no alias to keep the state']],
  ['a lookup that follows its resource', { resources: { Box: {} }, functions: { getBox: {} } }, { resources: { Crate: heir }, functions: { getCrate: {} } }, ['Box → Crate, with an alias that keeps the state', 'getBox → getCrate']],
  ['an advised function', { functions: { getBox: { deprecated: 'Use the `demo_crate` data source.' } } }, { resources: { Crate: {} }, functions: { getCrate: {} } }, ['getBox → getCrate']],
  ['a function that is advised by its own name', { functions: { getBox: { deprecated: 'Use `demo.getCrate` instead.' } } }, { functions: { getCrate: {} } }, ['getBox → getCrate']],
  ['neither of two heirs', resources({ Box: {} }), resources({ Crate: heir, Tub: heir }), ['Box']],
  ['no plural with other properties', resources({ Box: { inputs } }), resources({ Boxes: { inputs: { ids: 'list<string>' } } }), ['Box']],
  ['no stranger with the same properties', resources({ Box: { inputs, doc: 'Holds things.' } }), resources({ Wheel: { inputs, doc: 'Turns.' } }), ['Box']],
  ['neither of two that are advised', resources({ Box: { deprecated: 'Use `Crate` or `Tub` instead.' } }), resources({ Crate: {}, Tub: {} }), ['Box']],
];

function removalsIn({ findings }) {
  const sites = findings.flatMap(({ rule, sites }) =>
    /^(property|resource|function)-removed$/.test(rule) ? sites : [],
  );
  const successorOf = ({ successor, successorNote }) => [successor, successorNote].filter(Boolean).join(', ');
  return sites.map((site) => [symbolOf(site), successorOf(site)].filter(Boolean).join(' → ')).sort();
}

describe.each(['npm', 'pypi'])('%s', (registry) => {
  const compare = (before, after) => analyse(registry, generate(registry, before), generate(registry, after));

  test.each(PROPERTIES)("a property's successor: %s", async (_, before, after, expected) => {
    expect(removalsIn(await compare(before, after))).toEqual(expected);
  });

  test.each(DECLARATIONS)("a resource's or function's successor: %s", async (_, before, after, expected) => {
    expect(removalsIn(await compare(before, after))).toEqual(expected);
  });

  test('a rename is still a removal and an addition', async () => {
    const report = await compare(box({ tag: 'string?' }), box({ tags: 'list<string>?' }));
    expect(factsOf(report)).toEqual(['breaking property-removed input Box.tag', 'info property-added input Box.tags']);
  });

  test('namesakes that move with their modules each follow their own', async () => {
    const files = Object.entries(generate(registry, resources({ Box: { inputs } })));
    const under = (top) =>
      Object.fromEntries(
        ['red', 'blue'].flatMap((module) =>
          files.map(([path, text]) => [path.replace('box.', `${top}/${module}/box.`), text]),
        ),
      );
    const { findings } = await analyse(registry, under('v1'), under('api'));
    const moves = findings[0].sites.map((site) => `${symbolOf(site)} → ${site.successor}`);
    expect(moves).toEqual(['v1.blue.Box → api.blue.Box', 'v1.red.Box → api.red.Box']);
  });

  test('a resource that moves is named with its module', async () => {
    const before = generate(registry, resources({ Box: { inputs } }));
    const moved = generate(registry, resources({ Box: { inputs, token: 'demo:storage:Box' } }));
    const after = Object.entries(moved).map(([path, text]) => [path.replace('box.', 'storage/box.'), text]);
    const report = await analyse(registry, before, Object.fromEntries(after));
    expect(removalsIn(report)).toEqual(['Box → storage.Box, with no alias to keep the state']);
  });
});
