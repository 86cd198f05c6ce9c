import { describe, expect, test } from 'vitest';
import { compare, wheelPackage } from '../packages.js';
import { generate } from './generator.js';
import { analyse, factsOf } from './trees.js';

const schema = (type) => ({
  resources: { Box: { inputs: { size: type, lid: 'Lid' } } },
  types: { Lid: { depth: type }, Pin: { a: 'string' } },
});
const node = generate('npm', schema('string'));
const python = generate('pypi', schema('string'));
const edited = (files, path, from, to) => ({ ...files, [path]: files[path].replace(from, to) });
const nested = (open, core, close) => open.repeat(50_000) + core + close.repeat(50_000);
const RETYPED = [
  'breaking type-changed input Box.size string → number',
  'breaking type-changed input Lid.depth string → number',
  'breaking type-changed output Lid.depth string → number',
];

describe('a file that cannot be read is listed, and nothing in it counts as removed', () => {
  test.each([
    ['npm', node, 'box.d.ts', 'class Box', 'class {{ Box'],
    ['npm', node, 'box.js', 'class Box', 'class {{ Box'],
    ['npm', node, 'types/input.d.ts', 'depth:', 'depth: :'],
    ['npm', node, 'types/input.d.ts', /$/, '\nexport type Extra = string;'],
    ['npm', node, 'box.d.ts', 'Input<string>', `Input<string${'[]'.repeat(20_000)}>`],
    ['npm', node, 'box.d.ts', 'Input<string>', nested('(', 'string', ')')],
    ['npm', node, 'box.d.ts', 'Input<string>', nested('(/* ) */', 'string', ')')],
    ['npm', node, 'box.d.ts', 'Input<string>', nested('Map<string, ', 'string', '>')],
    ['npm', node, 'types/input.d.ts', 'Input<string>', `Input<${nested('keyof ', 'string', '')}>`],
    ['npm', node, 'types/input.d.ts', /$/, nested('namespace a {', '', '}')],
    ['npm', node, 'box.js', /$/, nested('a => ', '1', '')],
    ['npm', node, 'box.js', /$/, nested('', 'a', '.b.b')],
    ['npm', node, 'box.js', /$/, nested('', 'a', ' && b')],
    ['npm', node, 'box.js', /$/, nested('if (a) ', ';', '')],
    ['pypi', python, 'pulumi_demo/box.py', '_builtins.str', nested('List[', 'str', ']')],
    ['pypi', python, 'pulumi_demo/_inputs.py', '_builtins.str', nested('str | ', 'str', '')],
    ['pypi', python, 'pulumi_demo/box.py', /^.*/, `a = ${nested('(', '1', ')')}`],
    ['pypi', python, 'pulumi_demo/box.py', 'class Box(', 'class Box(('],
    ['pypi', python, 'pulumi_demo/box.py', /$/, 'this is no Python\n'],
    ['pypi', python, 'pulumi_demo/box.py', /$/, '"""never closed\n'],
    ['pypi', python, 'pulumi_demo/_inputs.py', 'depth: pulumi.Input', 'depth: pulumi Input'],
  ])('%s case %#', async (registry, files, path, from, to) => {
    const { findings, unanalysed } = await analyse(registry, files, edited(files, path, from, to));
    expect(findings).toEqual([]);
    expect(unanalysed).toEqual([
      {
        file: expect.stringContaining(path.replace(/\.js$/, '')),
        reason: expect.stringMatching(/^Could not be read: /),
      },
    ]);
  });
});

test.each([
  ['on one line', (text) => text.replaceAll('\n', ' ')],
  ['indented otherwise', (text) => text.replace('\n}', '\n  }')],
])('nested types %s are read by the full parser', async (_, reformat) => {
  const after = generate('npm', schema('number'));
  after['types/input.d.ts'] = reformat(after['types/input.d.ts']);
  expect(factsOf(await analyse('npm', node, after))).toEqual(RETYPED);
});

test('enums that move under bin/ are still compared', async () => {
  const sdk = (Tier) => generate('npm', { ...schema('string'), enums: { Size: { S: 's' }, Tier } });
  const moved = Object.entries(sdk({ A: 'a' })).map(([path, text]) => [`bin/${path}`, text]);
  const result = await analyse('npm', sdk({ A: 'a', B: 'b' }), Object.fromEntries(moved));
  expect(factsOf(result)).toEqual(['breaking enum-value-removed Tier.b']);
});

test('code that moves under bin/ is the same API', async () => {
  const moved = Object.entries(generate('npm', schema('number'))).map(([path, text]) => [`bin/${path}`, text]);
  const result = await analyse('npm', node, { ...Object.fromEntries(moved), 'box.ts': 'source' });
  expect([factsOf(result), result.unanalysed]).toEqual([RETYPED, []]);
});

test('a namespace and its folder are one module, whatever their capitals', async () => {
  const sdk = (type) => ({
    'webapps/site.d.ts':
      'export declare class Site extends pulumi.CustomResource { readonly tls: outputs.webApps.Tls; }',
    'types/output.d.ts': `export declare namespace webApps {\n    interface Tls {\n        port: ${type};\n    }\n}`,
  });
  const { findings } = await analyse('npm', sdk('string'), sdk('number'));
  expect(findings[0].sites).toMatchObject([{ module: 'webapps', paths: ['Site.tls.port'], line: 3 }]);
});

test('a parameterized SDK, whose methods return their one result bare, is read in full', async () => {
  const provider = `export declare class Provider extends pulumi.ProviderResource { settings(): pulumi.Output<string>; }
    export declare namespace Provider { interface SettingsResult { readonly result: string; } }`;
  const sdk = (type) => ({ 'bin/utilities.d.ts': '', 'bin/provider.d.ts': provider.replaceAll('string', type) });
  const result = await analyse('npm', sdk('string'), sdk('number'));
  expect(factsOf(result)).toEqual(['breaking type-changed output Provider.settings.result string → number']);
  expect(result.unanalysed).toEqual([]);
});

test('an older Python SDK deprecates a nested output through its lookup state', async () => {
  const sdk = generate('pypi', { resources: { Box: { outputs: { lid: 'Lid' } } }, types: { Lid: { a: 'string?' } } });
  const warning = '        if a is not None:\n            warnings.warn("""Use b.""", DeprecationWarning)';
  const { findings } = await analyse('pypi', sdk, edited(sdk, 'pulumi_demo/_inputs.py', '        pass', warning));
  expect(findings).toMatchObject([{ summary: 'Deprecated: Box.lid.a. Use b.', sites: [{ side: 'output' }] }]);
});

test('a hand-written alias is judged by what it stands for', async () => {
  const before = {
    ...edited(node, 'box.d.ts', 'Input<string>', 'Input<Arn>'),
    'arn.d.ts': 'export type Arn = string;',
  };
  expect(factsOf(await analyse('npm', before, { ...node, 'arn.d.ts': before['arn.d.ts'] }))).toEqual([]);
});

test('a Python type offered in further forms is a rewrite', async () => {
  const forms = "Union['LidArgs', 'LidArgsDict', 'outputs.Lid']";
  const after = edited(python, 'pulumi_demo/box.py', "'LidArgs'", forms);
  expect(factsOf(await analyse('pypi', python, after))).toEqual([
    'info generator-rewrite input Box.lid X → Union[X, XDict, outputs.X]',
  ]);
});

test.each([
  ['npm', 'index.js', 'Has no type declarations'],
  ['npm', 'index.d.ts', 'Declares no Pulumi resource, function or type'],
  ['pypi', 'six.py', 'Declares no Pulumi resource, function or type'],
])('a change to %s %s in a package that is no provider is not "no change"', async (registry, file, reason) => {
  const result = await analyse(registry, { [file]: '', 'README.md': 'a' }, { [file]: '\n', 'README.md': 'b' });
  expect(result).toEqual({ findings: [], unanalysed: [{ file, reason }] });
});

test.each([
  ['info', 'pypi', 'Lid?', 'Lid', 'string'],
  ['breaking', 'npm', 'Lid?', 'Lid', 'string'],
  ['breaking', 'pypi', 'Lid', 'Lid', 'string'],
  ['info', 'pypi', 'Lid?', 'Lid?', 'string'],
  ['breaking', 'pypi', 'Lid?', 'Lid', 'string?'],
])(
  'a required addition is %s on %s where a lookup takes %s and returns %s of a %s',
  async (severity, registry, ...types) => {
    const [argument, result, depth] = types;
    const functions = { getBox: { inputs: { lid: argument }, outputs: { lid: result } } };
    const sdk = (more) => generate(registry, { functions, types: { Lid: { depth, ...more } } });
    expect(factsOf(await analyse(registry, sdk({}), sdk({ width: 'string' })))).toContain(
      `${severity} property-added input Lid.width`,
    );
  },
);

test.each(['yield', 'pick = lambda a, /, b: a', 'size = 1.', 'for x in *a, *b: pass'])(
  'a changed hand-written Python file with %s is read',
  async (statement) => {
    const release = (version, body) =>
      wheelPackage(version, { ...python, 'pulumi_demo/mixins.py': `def wrap(a, b):\n    ${body}\n` });
    const { report } = await compare(release('1.0.0', 'pass'), release('1.0.1', statement));
    expect([report.verdict, report.unanalysed]).toEqual(['no-breaks-found', []]);
  },
);

test('an alias in a comment stands for nothing', async () => {
  const before = {
    ...edited(node, 'box.d.ts', 'Input<string>', 'Input<Arn>'),
    'arn.d.ts': '// export type Arn = string;',
  };
  expect((await analyse('npm', before, node)).unanalysed).toMatchObject([{ file: 'box.d.ts' }]);
});

test.each([
  ['a nested type gains a base', 'types/input.d.ts', 'interface Lid {', 'interface Lid extends Pin {', 'Lid'],
  ['a resource changes its base', 'box.d.ts', 'extends pulumi.Custom', 'extends pulumi.dynamic.', 'Box'],
  [
    'a resource loses its constructor',
    'box.d.ts',
    /constructor.*([\s\S]*)export interface BoxArgs[^}]*\}/,
    '$1',
    'Box',
  ],
])('the effect is unknown where %s', async (_, file, from, to, name) => {
  expect((await analyse('npm', node, edited(node, file, from, to))).unanalysed).toEqual([
    { file, reason: `The hand-written declaration of ${name} changed` },
  ]);
});

describe('a library of components that no generator wrote', () => {
  const library = (options, exported = 'box, box as crate') => ({
    'index.d.ts': `import * as box from "./box";\nexport { ${exported} };`,
    'box.d.ts': `import * as pulumi from "@pulumi/pulumi";
      export declare class Box extends pulumi.ComponentResource { constructor(name: string); }`,
    'options.d.ts': `export interface Options { ${options} }`,
  });

  test('is judged by its declarations', async () => {
    const result = await analyse('npm', library('size?: number'), library('size?: number; lid?: string'));
    expect([factsOf(result), result.unanalysed]).toEqual([['info property-added input Options.lid'], []]);
  });

  test('is not cleared where a name is no longer passed on', async () => {
    const { unanalysed } = await analyse('npm', library(''), library('', 'box'));
    expect(unanalysed).toEqual([{ file: 'index.d.ts', reason: 'No longer exports crate' }]);
  });
});
