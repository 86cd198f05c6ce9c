import { describe, expect, test } from 'vitest';
import { generate } from './generator.js';
import { analyse, factsOf } from './trees.js';

const SCHEMA = {
  resources: { Box: { inputs: { maxSize: 'string' }, outputs: { maxSize: 'string' } } },
  functions: { getBox: { inputs: { boxId: 'string' } } },
};
const node = generate('npm', SCHEMA);
const python = generate('pypi', SCHEMA);
const BOX = 'pulumi_demo/box.py';
const GET_BOX = 'pulumi_demo/get_box.py';
const edited = (files, path, from, to) => ({ ...files, [path]: files[path].replaceAll(from, to) });
const lineAt = (files, { file, line }) => files[file].split('\n')[line - 1];

describe('a break that leaves the schema as it was', () => {
  test.each([
    ['npm', 'index.d.ts', 'export * from "./box";', 'box.d.ts'],
    ['npm', 'index.js', 'utilities.lazyLoad(exports, ["Box"], () => require("./box"));', 'box.d.ts'],
    ['pypi', 'pulumi_demo/__init__.py', 'from .box import *', BOX],
    ['pypi', 'pulumi_demo/__init__.py', 'from . import (\n    outputs,\n    box,\n)', BOX],
  ])('%s %s drops %s', async (registry, file, line, module) => {
    const sdk = { ...(registry === 'npm' ? node : python), 'index.d.ts': '' };
    const [before, after] = [line, line.replace('box', 'other')].map((text) => ({ ...sdk, [file]: text }));
    expect((await analyse(registry, before, after)).unanalysed).toEqual([
      { file, reason: `No longer exports ${module}, which is still in the package` },
    ]);
    const { [module]: _, ...without } = after;
    expect((await analyse(registry, before, without)).unanalysed).toEqual([]);
  });

  test('a Python setting is spelled differently', async () => {
    const sdk = generate('pypi', { config: { apiUrl: 'string?' } });
    const renamed = edited(sdk, 'pulumi_demo/config/vars.py', 'def api_url', 'def apiurl');
    expect(factsOf(await analyse('pypi', sdk, renamed))).toEqual([
      'breaking name-changed input config.apiUrl api_url → apiurl',
    ]);
  });

  const withGet = edited(python, BOX, '    @overload', '    def get(id):\n        ...\n    @overload');
  test.each([
    ['getBoxOutput', 'npm', node, 'getBox.d.ts', /export declare function getBoxOutput[\s\S]*/g],
    ['Box.get', 'npm', node, 'box.d.ts', /static get.*/g],
    ['get_box_output', 'pypi', python, GET_BOX, /def get_box_output[\s\S]*/g],
    ['Box.get', 'pypi', withGet, BOX, / {4}def get\(.*\n.*\n/g],
  ])('%s goes from %s', async (name, registry, sdk, file, code) => {
    const without = edited(sdk, file, code, '');
    expect((await analyse(registry, sdk, without)).unanalysed).toEqual([{ file, reason: `${name} is gone` }]);
    expect((await analyse(registry, without, sdk)).unanalysed).toEqual([]);
  });

  test.each([
    [BOX, 'max_size', 'maxsize', ['input Box.maxSize', 'output Box.maxSize']],
    [GET_BOX, 'box_id', 'boxid', ['input getBox.boxId']],
    [GET_BOX, 'get_box', 'getbox', ['getBox']],
  ])('%s respells %s', async (file, from, to, sites) => {
    expect(factsOf(await analyse('pypi', python, edited(python, file, from, to)))).toEqual(
      sites.map((site) => `breaking name-changed ${site} ${from} → ${to}`),
    );
  });

  test('a Python resource renames its Args class', async () => {
    const result = await analyse('pypi', python, edited(python, BOX, 'BoxArgs', 'BoxInitArgs'));
    expect(factsOf(result)).toEqual(['warning type-removed BoxArgs']);
    expect(result.findings[0].summary).toBe('Type removed: BoxArgs → BoxInitArgs');
    expect(lineAt(python, result.findings[0].sites[0])).toBe('class BoxArgs:');
  });
});

test.each([
  ['info', 'lids', {}],
  ['breaking', 'filters', {}],
  ['breaking', 'lids', { Box: { inputs: { lid: 'Lid?' } } }],
])(
  'a required addition deep in a Python lookup is %s under %s, with resources %j',
  async (severity, name, resources) => {
    const block = { [name]: 'list<Lid>?' };
    const sdk = (more) =>
      generate('pypi', {
        resources,
        functions: { getBox: { inputs: block, outputs: block } },
        types: { Lid: { pin: 'Pin?' }, Pin: { depth: 'string', tip: 'Tip?', ...more }, Tip: { a: 'string' } },
      });
    const facts = factsOf(await analyse('pypi', sdk({}), sdk({ width: 'string' })));
    expect(facts).toContain(`${severity} property-added input Pin.width`);
  },
);

describe('a site names the line that changed', () => {
  const size = (more) => ({ size: { type: 'string?', ...more } });
  const box = (more) => ({ resources: { Box: { inputs: size(), outputs: size(), ...more } } });
  test.each([
    [box(), box({ inputs: size({ default: 'x' }) }), 'box.js', '?? "x"'],
    [box(), box({ inputs: size({ secret: true }) }), 'box.js', 'pulumi.secret('],
    [box(), box({ outputs: size({ secret: true }) }), 'box.js', 'additionalSecretOutputs'],
    [box(), box({ token: 'demo:v2:Box' }), 'box.js', 'demo:v2:Box'],
    [box(), box({ replaceOnChanges: ['size'] }), 'box.js', 'replaceOnChanges'],
    [{ config: size() }, { config: size({ default: 'x' }) }, 'config/vars.js', '?? "x"'],
    [{ types: { Lid: size() } }, { types: { Lid: size({ default: 'x' }) } }, 'types/input.js', '?? "x"'],
  ])('in the JavaScript, case %#', async (before, after, file, text) => {
    const files = generate('npm', after);
    const [site] = (await analyse('npm', generate('npm', before), files)).findings[0].sites;
    expect([site.file, lineAt(files, site)]).toEqual([file, expect.stringContaining(text)]);
  });

  test("in a Python resource's keyword overload", async () => {
    const sdk = generate('pypi', { resources: { Box: { inputs: { lid: 'Lid' } } } });
    const overload = (form) =>
      edited(sdk, BOX, '    @overload', `    def __init__(__self__, lid: pulumi.Input[${form}]):\n        ...`);
    const after = overload("Union['LidArgs', 'LidArgsDict']");
    const { findings } = await analyse('pypi', overload("pulumi.InputType['LidArgs']"), after);
    expect(lineAt(after, findings[0].sites[0])).toContain('LidArgsDict');
  });
});

test.each([
  [['A', 'B', 'C'], ['list<A>', 'list<B>', 'list<C>'], [undefined]],
  [['A', 'B', 'C', 'D'], ['list<object>'], ['list<A>', 'list<B>', 'list<C>', 'list<D>']],
])('a map gives way to the types %j', async (names, ofFindings, ofSites) => {
  const byName = (value) => Object.fromEntries(names.map((name) => [name, value(name)]));
  const sdk = (type) => generate('npm', { resources: { Box: { inputs: byName(type) } }, types: byName(() => ({})) });
  const { findings } = await analyse(
    'npm',
    sdk(() => 'map<any>'),
    sdk((name) => `list<${name}>`),
  );
  expect(findings.map(({ after }) => after)).toEqual(ofFindings);
  expect(findings[0].sites.map(({ after }) => after)).toEqual(ofSites);
});

describe('hand-written types', () => {
  const typed = (type) => edited(node, 'box.d.ts', 'Input<string>', `Input<${type}>`);

  test('an alias of a map is that map', async () => {
    const alias = 'export type Tags = pulumi.Input<{\n    [key: string]: pulumi.Input<string>;\n}>;';
    const [before, after] = ['Tags', 'Record<string, string>'].map((type) => ({ ...typed(type), 'tags.d.ts': alias }));
    expect(await analyse('npm', before, after)).toEqual({ findings: [], unanalysed: [] });
  });

  test("another package's type may be a string", async () => {
    const reason = 'Box.maxSize went from ARN to string, which names a type declared elsewhere';
    expect(await analyse('npm', typed('aws.ARN'), node)).toEqual({
      findings: [],
      unanalysed: [{ file: 'box.d.ts', reason }],
    });
  });

  test.each([
    ['pulumi.asset.Archive', 'string'],
    ['aws.ARN', 'string[]'],
    ['aws.iam.Role', 'aws.iam.User'],
  ])('%s is no %s', async (before, after) => {
    expect((await analyse('npm', typed(before), typed(after))).findings).toMatchObject([{ severity: 'breaking' }]);
  });

  test('an output may go from Input to Output, but not back', async () => {
    const loose = edited(node, 'box.d.ts', 'pulumi.Output<', 'pulumi.Input<');
    expect([factsOf(await analyse('npm', loose, node)), factsOf(await analyse('npm', node, loose))]).toEqual([
      ['info type-changed output Box.maxSize Input<string> → Output<string>'],
      ['breaking type-changed output Box.maxSize Output<string> → Input<string>'],
    ]);
  });
});

describe('an early Python SDK against a later one', () => {
  test('an input that the body insists on was required already, and one without an annotation had a type', async () => {
    const early = `class Box(pulumi.CustomResource):
    max_size: pulumi.Output[str]
    def __init__(__self__, resource_name, opts=None, max_size=None):
        if max_size is None:
            raise TypeError("Missing required property 'max_size'")
`;
    expect(await analyse('pypi', { ...python, [BOX]: early }, python)).toEqual({ findings: [], unanalysed: [] });
  });

  test('a setting read with plain get was not a string', async () => {
    const later = generate('pypi', { config: { tls: 'boolean' } });
    const early = { ...later, 'pulumi_demo/config/vars.py': "tls = __config__.get('tls')\n" };
    expect(await analyse('pypi', early, later)).toEqual({ findings: [], unanalysed: [] });
  });
});
