import { describe, expect, test } from 'vitest';
import { generate } from './generator.js';
import { analyse, factsOf } from './trees.js';

const box = (resource, rest = {}) => ({ resources: { Box: resource }, ...rest });
const input = (type, rest = {}) => box({ inputs: { maxSize: type } }, rest);
const output = (type, rest = {}) => box({ outputs: { maxSize: type } }, rest);
const both = (type, rest = {}) => box({ inputs: { maxSize: type }, outputs: { maxSize: type } }, rest);
const lookup = (getBox) => ({ functions: { getBox } });
const lid = (Lid) => ({ types: { Lid } });
const tier = (Tier) => ({ enums: { Tier } });
const advised = { type: 'string?', deprecated: 'Use size.' };

// biome-ignore format: one case to a line
const CASES = [
  ['a resource goes, without its members', both('string'), {}, ['breaking resource-removed Box']],
  ['a resource comes, without its members or types', {}, both('Lid', lid({ a: 'string' })), ['info resource-added Box']],
  ['a function goes', lookup({}), {}, ['breaking function-removed getBox']],
  ['a function comes, once for both its forms', {}, lookup({}), ['info function-added getBox']],
  ['a method comes', box({}), box({ methods: { openLid: {} } }), ['info function-added Box.openLid']],
  ['a method loses a result', box({ methods: { open: { a: 'string' } } }), box({ methods: { open: {} } }), ['breaking property-removed output Box.open.a']],
  ['an input stays an output', both('string'), output('string'), ['breaking property-removed input Box.maxSize']],
  ['an optional input comes', box({}), input('string?'), ['info property-added input Box.maxSize']],
  ['a required property comes', box({}), both('string'), ['breaking property-added input Box.maxSize', 'info property-added output Box.maxSize']],
  ['a property becomes required', both('string?'), both('string'), ['breaking became-required input Box.maxSize', 'info became-required output Box.maxSize']],
  ['a property becomes optional', both('string'), both('string?'), ['info became-optional input Box.maxSize', 'warning became-optional output Box.maxSize']],
  ['an argument becomes required', lookup({ inputs: { id: 'string?' } }), lookup({ inputs: { id: 'string' } }), ['breaking became-required input getBox.id']],
  ['unrelated types', both('string'), both('list<string>'), ['breaking type-changed input Box.maxSize string → list<string>', 'breaking type-changed output Box.maxSize string → list<string>']],
  ['a wider type', both('string'), both('string | number'), ['breaking type-changed output Box.maxSize string → number | string', 'info type-changed input Box.maxSize string → number | string']],
  ['a narrower type', both('string | number'), both('string'), ['breaking type-changed input Box.maxSize number | string → string', 'info type-changed output Box.maxSize number | string → string']],
  ['a type narrowed from any', both('map<any>'), both('map<string>'), ['breaking type-changed input Box.maxSize map<any> → map<string>', 'warning type-changed output Box.maxSize map<any> → map<string>']],
  ['a reordered union', both('string | number'), both('number | string'), []],
  ['an enum input widens to a string', input('Tier', tier({ A: 'a' })), input('string'), ['info type-changed input Box.maxSize Tier → string', 'warning type-removed Tier']],
  ['a string input narrows to an enum', input('string'), input('Tier', tier({ A: 'a' })), ['breaking type-changed input Box.maxSize string → Tier']],
  ['an input stops taking outputs', input('string'), input({ type: 'string', plain: true }), ['breaking type-changed input Box.maxSize Input<string> → string']],
  ['a recursive type is renamed', input('Lid', lid({ inner: 'Lid?' })), input('Cap', { types: { Cap: { inner: 'Cap?' } } }), ['info type-changed input Box.maxSize Lid → Cap', 'warning type-removed Lid']],
  ['a type gives way to another', input('Lid', lid({ a: 'string' })), input('Cap', { types: { Cap: { b: 'string' } } }), ['breaking type-changed input Box.maxSize Lid → Cap']],
  ['a type goes with its property', input('Lid?', lid({ a: 'string' })), box({}), ['breaking property-removed input Box.maxSize']],
  ['a type that nothing held goes', lid({ a: 'string' }), {}, ['warning type-removed Lid']],
  ['an output type that only the state takes as input', output('Lid', lid({ a: 'string?' })), output('Lid', lid({ a: 'string' })), ['info became-required output Lid.a']],
  ['enum values', tier({ A: 'a', B: 'b' }), tier({ A: 'a', C: 'c' }), ['breaking enum-value-removed Tier.b', 'info enum-value-added Tier.c']],
  ['an enum constant is renamed', tier({ A: 1 }), tier({ One: 1 }), ['breaking enum-value-removed Tier.1', 'info enum-value-added Tier.1']],
  ['a property is deprecated', input('string?'), input(advised), ['warning deprecated input Box.maxSize']],
  ['advice is reworded', input(advised), input({ ...advised, deprecated: 'Other.' }), []],
  ['a resource is deprecated', box({}), box({ deprecated: 'Use Crate.' }), ['warning deprecated Box']],
  ['a function is deprecated', lookup({}), lookup({ deprecated: 'Use getCrate.' }), ['warning deprecated getBox']],
  ['a token changes', box({}), box({ token: 'demo:v2:Box' }), ['breaking token-changed Box demo:index:Box → demo:v2:Box']],
  ['a token changes, with an alias', box({}), box({ token: 'demo:v2:Box', aliases: ['demo:index:Box'] }), []],
  ['a default changes', input({ type: 'number?', default: 1 }), input({ type: 'number?', default: -2 }), ['warning default-changed input Box.maxSize 1 → -2']],
  ['a nested default goes', input('Lid', lid({ a: { type: 'string?', default: "it's" } })), input('Lid', lid({ a: 'string?' })), [`warning default-changed input Lid.a "it's" → none`]],
  ['a property becomes secret', both('string'), both({ type: 'string', secret: true }), ['warning secret-changed input Box.maxSize plain → secret', 'warning secret-changed output Box.maxSize plain → secret']],
  ['a new property brings its behaviour', box({}), input({ type: 'string?', secret: true }), ['info property-added input Box.maxSize']],
  ['the SDK fills in a new input', box({}), input({ type: 'string?', default: 'a' }), ['info property-added input Box.maxSize', 'warning default-changed input Box.maxSize none → "a"']],
  ['the SDK fills in a new nested input', input('Lid', lid({ a: 'string?' })), input('Lid', lid({ a: 'string?', b: { type: 'number?', default: 1 } })), ['info property-added input Lid.b', 'info property-added output Lid.b', 'warning default-changed input Lid.b none → 1']],
  ['a new resource has defaults', {}, input({ type: 'string?', default: 'a' }), ['info resource-added Box']],
  ['a new setting has a default', { config: { a: 'string' } }, { config: { a: 'string', b: { type: 'string', default: 'x' } } }, ['info property-added input config.b']],
  ['a property forces replacement', input('list<any>'), box({ inputs: { maxSize: 'list<any>' }, replaceOnChanges: ['maxSize[*]'] }), ['warning replace-on-changes-changed input Box.maxSize update → replace']],
  ['settings', { config: { a: 'string', b: 'string', c: 'string' } }, { config: { b: 'boolean', c: { type: 'string', default: 'x' } } }, ['breaking property-removed input config.a', 'breaking type-changed input config.b string → boolean', 'warning default-changed input config.c none → "x"']],
];

describe.each(['npm', 'pypi'])('%s', (registry) => {
  const compare = (before, after) => analyse(registry, generate(registry, before), generate(registry, after));

  test.each(CASES)('%s', async (_, before, after, expected) => {
    const result = await compare(before, after);
    expect(factsOf(result)).toEqual(expected);
    expect(result.unanalysed).toEqual([]);
  });

  test('a removal deep in a type has its path, its advice and its line in the old file', async () => {
    const schema = (Pin) => output('list<Lid>', { types: { Lid: { pins: 'map<Pin>' }, Pin } });
    const before = schema({ kept: 'string', oldSize: { type: 'string', deprecated: 'Use “size”.' } });
    const { findings } = await compare(before, schema({ kept: 'string' }));
    expect(findings.map(({ summary }) => summary)).toEqual([
      'Output removed: Box.maxSize[].pins.*.oldSize. Was deprecated: Use “size”.',
    ]);
    const [{ file, line, ...site }] = findings[0].sites;
    expect(site).toMatchObject({ owner: 'Pin', ownerKind: 'type', property: 'oldSize' });
    expect(generate(registry, before)[file].split('\n')[line - 1]).toMatch(/oldSize: |def old_size/);
  });

  test('an argument that shifts the others matters only where calls can be positional', async () => {
    const after = lookup({ inputs: { a: 'string?', b: 'string?', c: 'string?' } });
    const facts = factsOf(await compare(lookup({ inputs: { a: 'string?', c: 'string?' } }), after));
    const moved = registry === 'pypi' ? ['warning parameter-moved input getBox.c'] : [];
    expect(facts).toEqual(['info property-added input getBox.b', ...moved]);
  });
});
