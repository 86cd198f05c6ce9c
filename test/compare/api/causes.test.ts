// Changes with one cause are one finding.
import { describe, expect, test } from 'vitest';
import { generate } from './generator.js';
import { analyse, factsOf } from './trees.js';

const edited = (files, from, to) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll(from, to)]));
const linesOf = ({ findings }) => findings.map(({ severity, summary }) => `${severity}: ${summary}`);

describe('a constant', () => {
  const properties = { version: 'Version', kind: 'Kind' };
  const box = { resources: { Box: { inputs: properties, outputs: properties } } };
  const python = (version, kind) =>
    edited(edited(generate('pypi', box), /'(?:outputs\.)?Version\w*'/g, version), /'(?:outputs\.)?Kind\w*'/g, kind);
  const [plain, literal] = [python('int', 'str'), python('Literal[1]', "Literal['Box']")];

  test('that Python types by its value is one harmless rewrite, in either direction', async () => {
    expect(linesOf(await analyse('pypi', plain, literal))).toEqual([
      'info: Constants are now typed as their one value (Literal), on 4 properties. Programs run as before',
    ]);
    expect((await analyse('pypi', literal, plain)).findings).toMatchObject([{ severity: 'info', count: 4 }]);
  });

  test.each([
    ["Literal['Box']", "Literal['Crate']"],
    ['str', "Literal['Box', 'Crate']"],
    ['bool', "Literal['Box']"],
  ])('breaks where %s becomes %s', async (before, after) => {
    const { findings } = await analyse('pypi', python('int', before), python('int', after));
    expect(findings[0]).toMatchObject({ rule: 'type-changed', severity: 'breaking' });
  });

  test('breaks in TypeScript, whose generator has always typed constants', async () => {
    const typed = (type) => edited(generate('npm', box), /\w+\.Kind/g, type);
    expect(factsOf(await analyse('npm', typed('string'), typed('"Box"')))).toContain(
      'breaking type-changed input Box.kind string → "Box"',
    );
  });
});

describe.each(['npm', 'pypi'])('%s', (registry) => {
  const withTokens = (tokenOf) => {
    const resources = ['Box', 'Crate', 'Drum'].map((name) => [name, { token: tokenOf(name) }]);
    return generate(registry, { resources: Object.fromEntries(resources) });
  };
  const moduleOf = (name) => (name === 'Box' ? 'small' : 'large');
  const original = withTokens((name) => `demo:${moduleOf(name)}/${name.toLowerCase()}:${name}`);

  test.each([
    ['demo:*/*:* → acme:*/*:*', (name) => `acme:${moduleOf(name)}/${name.toLowerCase()}:${name}`],
    ['demo:*/*:* → demo:*:*', (name) => `demo:${moduleOf(name)}:${name}`],
  ])('tokens that change for one reason are one finding: %s', async (pattern, tokenOf) => {
    const result = await analyse(registry, original, withTokens(tokenOf));
    expect(linesOf(result)).toEqual([`breaking: Token changed: ${pattern} on Box, Crate, Drum, with no alias`]);
    expect(result.findings[0].sites[0]).toMatchObject({ before: 'demo:small/box:Box', after: tokenOf('Box') });
  });

  test('a token that changes for a reason of its own is given in full', async () => {
    expect(
      linesOf(
        await analyse(
          registry,
          original,
          withTokens((name) => `demo:index:${name}`),
        ),
      ),
    ).toEqual([
      'breaking: Token changed: demo:large/*:* → demo:index:* on Crate, Drum, with no alias',
      'breaking: Token changed: demo:small/box:Box → demo:index:Box on Box, with no alias',
    ]);
  });

  test('blocks that are no longer lists are one finding', async () => {
    const names = ['A', 'B', 'C', 'D'];
    const byName = (value) => Object.fromEntries(names.map((name) => [name.toLowerCase(), value(name)]));
    const types = Object.fromEntries(names.map((name) => [name, {}]));
    const sdk = (type) => generate(registry, { resources: { Box: { inputs: byName(type) } }, types });
    const result = await analyse(
      registry,
      sdk((name) => `list<${name}>`),
      sdk((name) => name),
    );
    expect(linesOf(result)).toEqual([
      'breaking: Type changed: list<object> → object on 4 inputs (Box.a, Box.b, Box.c, …)',
    ]);
    expect(result.findings[0].sites[3]).toMatchObject({ before: 'list<D>', after: 'D' });
  });

  describe('functions that lose an id', () => {
    const placeholder = {
      outputs: { id: { type: 'string', doc: 'The provider-assigned unique ID for this managed resource.' } },
    };
    const lose = async (functions) => {
      const emptied = Object.fromEntries(Object.keys(functions).map((name) => [name, {}]));
      const before = generate(registry, { functions, resources: { Box: { inputs: { size: 'string?' } } } });
      const after = generate(registry, { functions: emptied, resources: { Box: { inputs: { size: 'string' } } } });
      return linesOf(await analyse(registry, before, after));
    };

    test('say that it was a placeholder, after the other breaks', async () => {
      expect(await lose({ getA: placeholder, getB: placeholder, getC: { outputs: { id: 'string' } } })).toEqual([
        'breaking: Output removed: getC.id',
        'breaking: Now required: input Box.size',
        'breaking: 2 functions lost their placeholder id: getA, getB. Only code that reads that id breaks',
      ]);
    });

    test('are not excused when there is only one', async () => {
      expect((await lose({ getA: placeholder }))[0]).toBe('breaking: Output removed: getA.id');
    });
  });

  test('removals with a successor are told apart from the rest', async () => {
    const sdk = (inputs) => generate(registry, { resources: { Box: { inputs } } });
    const result = await analyse(
      registry,
      sdk({ account: 'string?', zone: 'number?' }),
      sdk({ accounts: 'list<string>?' }),
    );
    expect(linesOf(result)).toEqual([
      'breaking: Input removed: Box.account → accounts, now a list',
      'breaking: Input removed: Box.zone',
      'info: Input added: Box.accounts',
    ]);
  });

  // biome-ignore format: one case to a line
  test.each([
    [['lid'], ['lid.pin'], ['No longer forces replacement: Box.lid. Nothing changes for lid.pin']],
    [['lid.pin'], ['lid'], ['Now forces replacement: Box.lid. Nothing changes for lid.pin']],
    [['lid.pin'], ['lid.pin', 'lid.tip'], ['Now forces replacement: Box.lid. This concerns only lid.tip']],
    [['lid'], ['lid.*'], []],
  ])('replacement triggers go from %j to %j', async (before, after, expected) => {
    const sdk = (replaceOnChanges) => generate(registry, { resources: { Box: { inputs: { lid: 'map<any>' }, replaceOnChanges } } });
    const { findings } = await analyse(registry, sdk(before), sdk(after));
    expect(findings.map(({ summary }) => summary)).toEqual(expected);
  });

  test('a new input in a type that only a function takes shows no diff', async () => {
    const lookup = (Lid) => generate(registry, { functions: { getBox: { inputs: { lid: 'Lid?' } } }, types: { Lid } });
    const [before, after] = [lookup({ a: 'string?' }), lookup({ a: 'string?', b: { type: 'number?', default: 1 } })];
    expect(factsOf(await analyse(registry, before, after))).toEqual([
      'info property-added input Lid.b',
      'info property-added output Lid.b',
    ]);
  });

  test('a property that was deprecated on one side goes in one finding', async () => {
    const box = (inputs, outputs) => generate(registry, { resources: { Box: { inputs, outputs } } });
    const before = box({ size: { type: 'string?', deprecated: 'It has no effect.' } }, { size: 'string' });
    expect(linesOf(await analyse(registry, before, box({}, {})))).toEqual([
      'breaking: Property removed: Box.size. Was deprecated: It has no effect.',
    ]);
  });

  test('a new input of a component, or one that only the environment fills in, shows no diff', async () => {
    const box = (inputs) => generate(registry, { resources: { Box: { inputs } } });
    const [before, after] = [box({}), box({ size: { type: 'string?', default: 'SIZE' } })];
    const asComponent = (files) => edited(files, 'CustomResource', 'ComponentResource');
    const fromVariable = edited(
      after,
      '"SIZE"',
      registry === 'npm' ? 'utilities.getEnv("SIZE")' : '_utilities.get_env("SIZE")',
    );
    const onlyAdded = ['info property-added input Box.size'];
    expect(factsOf(await analyse(registry, asComponent(before), asComponent(after)))).toEqual(onlyAdded);
    expect(factsOf(await analyse(registry, before, fromVariable))).toEqual(onlyAdded);
  });
});
