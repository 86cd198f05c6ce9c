import { describe, expect, test } from 'vitest';
import { withoutShortcuts } from '../../../src/sdk/shortcuts/switch.js';
import { generate } from './generator.js';
import { analyse, factsOf } from './trees.js';

const WHOLE = 'This resource is deprecated. Use `Crate` or `Faß` instead.';
const FIELD = 'Deprecated: Use `größe` instead.';

const box = (Box, rest = {}) => ({ resources: { Box }, ...rest });
const lookup = (getBox) => ({ functions: { getBox } });
const members = (facts) => ({ name: 'string', maxSize: { type: 'string?', ...facts }, tags: 'string?' });
const sides = (facts) => ({ inputs: members(facts), outputs: members(facts) });
const nested = (facts) => box({ inputs: { lid: 'Lid' }, outputs: { lid: 'Lid' } }, { types: { Lid: members(facts) } });
const onBothSides = (symbol) => ['input', 'output'].map((side) => `warning deprecated-in-docs ${side} ${symbol}`);

// biome-ignore format: one case to a line
const CASES = [
  ['a resource', box({}), box({ doc: `A box.\n\n> ${WHOLE}` }), ['warning deprecated-in-docs Box'], WHOLE],
  ['a function', lookup({}), lookup({ doc: WHOLE }), ['warning deprecated-in-docs getBox'], WHOLE],
  ['a property', box(sides()), box(sides({ doc: FIELD })), onBothSides('Box.maxSize'), FIELD],
  ["a function's property", lookup(sides()), lookup(sides({ doc: FIELD })), onBothSides('getBox.maxSize'), FIELD],
  ['a nested property', nested(), nested({ doc: FIELD }), onBothSides('Lid.maxSize'), FIELD],
  ['a formal deprecation is said once', box({}), box({ doc: WHOLE, deprecated: 'Old.' }), ['warning deprecated Box'], 'Old.'],
  ['a formal deprecation that moves to the docs', box({ deprecated: 'Old.' }), box({ doc: WHOLE }), []],
  ['a property that is marked on its other side', box({ ...sides(), inputs: members({ deprecated: 'Old.' }) }), box({ inputs: members({ deprecated: 'Old.' }), outputs: members({ doc: FIELD }) }), []],
  ['a reworded statement', box({ doc: 'Deprecated.', ...sides({ doc: 'Deprecated.' }) }), box({ doc: WHOLE, ...sides({ doc: FIELD }) }), []],
  ['a new resource', {}, box({ doc: WHOLE }), ['info resource-added Box'], null],
  ['the removal of a resource has the advice', box({ doc: WHOLE }), {}, ['breaking resource-removed Box'], WHOLE],
  ['the removal of a property has the advice', box({ inputs: { maxSize: { type: 'string?', doc: FIELD } } }), box({}), ['breaking property-removed input Box.maxSize'], FIELD],
];

test("a Python setting is formally deprecated where the provider's input is", async () => {
  const sdk = (doc, deprecated) => ({
    ...generate('pypi', { resources: { Provider: { inputs: { region: { type: 'string?', deprecated } } } } }),
    'pulumi_demo/config/vars.py': `class _ExportableConfig(types.ModuleType):
    @property
    def region(self) -> Optional[str]:
        """${doc}"""
        return __config__.get('region')\n`,
  });
  const factsFor = async (before, after) => factsOf(await analyse('pypi', before, after));
  expect(await factsFor(sdk('Where.'), sdk(FIELD))).toEqual(['warning deprecated-in-docs input config.region']);
  expect(await factsFor(sdk('Where.'), sdk(FIELD, 'Old.'))).toEqual([
    'warning deprecated input Provider.region',
    'warning deprecated input config.region',
  ]);
  expect(await factsFor(sdk('Where.', 'Old.'), sdk(FIELD, 'Old.'))).toEqual([]);
});

describe.each(['npm', 'pypi'])('%s', (registry) => {
  test.each(CASES)('%s', async (_, before, after, facts, note) => {
    const compare = () => analyse(registry, generate(registry, before), generate(registry, after));
    const report = await compare();
    expect(factsOf(report)).toEqual(facts);
    expect(report.findings.flatMap(({ sites }) => sites.map((site) => site.note))).toEqual(facts.map(() => note));
    expect(await withoutShortcuts(compare)).toEqual(report);
  });

  test('a byte order mark and CRLF change nothing', async () => {
    const saved = (schema) => {
      const files = Object.entries(generate(registry, schema));
      return Object.fromEntries(files.map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]));
    };
    const after = box({ doc: `A box.\n\n> ${WHOLE}\n\nUse with care.`, ...sides({ doc: FIELD }) });
    const { findings } = await analyse(registry, saved(box(sides())), saved(after));
    expect(findings.flatMap(({ sites }) => sites.map(({ note }) => note)).sort()).toEqual([FIELD, FIELD, WHOLE]);
  });
});
