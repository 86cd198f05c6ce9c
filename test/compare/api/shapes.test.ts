// What Pulumi's generators write for the rarer parts of a schema.
import { describe, expect, test } from 'vitest';
import { generate } from './generator.js';
import { analyse, factsOf } from './trees.js';

async function outcome(registry, before, after) {
  const result = await analyse(registry, before, after);
  return [...factsOf(result), ...result.unanalysed.map(({ reason }) => reason)];
}

describe.each([
  ['npm', 'box.d.ts'],
  ['pypi', 'pulumi_demo/box.py'],
])('the base of a resource on %s', (registry, path) => {
  const sdk = generate(registry, { resources: { Box: { inputs: { size: 'string' } } } });
  const extending = (base) => ({ ...sdk, [path]: sdk[path].replace(/(?<=class Box(?:\(| extends ))[\w.]+/, base) });

  test.each([
    ['pulumi.ComponentResource', 'pulumi.CustomResource', ['breaking kind-changed Box component → custom resource']],
    ['pulumi.CustomResource', 'yaml.GroupComponentResource', ['breaking kind-changed Box custom resource → component']],
    ['pulumi.CustomResource', 'CustomResource', []],
    ['pulumi.ComponentResource', 'GroupComponentResource', ['The hand-written declaration of Box changed']],
  ])('%s → %s', async (before, after, expected) => {
    expect(await outcome(registry, extending(before), extending(after))).toEqual(expected);
  });
});

test('a Python method that returns a plain value names its result bare', async () => {
  const sdk = (result) => {
    const files = generate('pypi', { resources: { Box: { methods: { open: result } } } });
    const path = 'pulumi_demo/box.py';
    return { ...files, [path]: files[path].replace("pulumi.Output['Box.OpenResult']", 'OpenResult') };
  };
  expect(await outcome('pypi', sdk({ size: 'string' }), sdk({ width: 'number' }))).toEqual([
    'breaking property-removed output Box.open.size',
    'info property-added output Box.open.width',
  ]);
});

describe('the parameters of a TypeScript function', () => {
  const lookup = (parameters) => ({
    'utilities.d.ts': '',
    'getBox.d.ts': `export declare function getBox(${parameters}opts?: pulumi.InvokeOptions): Promise<GetBoxResult>;
      ${parameters.includes('args') ? 'export interface GetBoxArgs { a?: string; }' : ''}
      export interface GetBoxResult { readonly id: string; }`,
  });

  test.each([
    [
      'a: string, c?: string, ',
      'a: string, b?: string, c?: string, ',
      'b',
      ['breaking parameter-moved input getBox.c'],
    ],
    ['a: string, ', 'a: string, b?: string, ', 'b', []],
    ['', 'args?: GetBoxArgs, ', 'a', []],
  ])('(%s) → (%s)', async (before, after, added, moved) => {
    expect(await outcome('npm', lookup(before), lookup(after))).toEqual([
      ...moved,
      `info property-added input getBox.${added}`,
      'warning parameter-moved input getBox.opts',
    ]);
  });
});

test('a function that has only an Output form leaves its plain inputs unused', async () => {
  const sdk = (more) => ({
    'utilities.d.ts': '',
    'getBox.d.ts': `export interface GetBoxArgs { a: string; ${more} }
      export interface GetBoxResult { readonly id: string; }
      export declare function getBoxOutput(args: GetBoxOutputArgs, opts?: pulumi.InvokeOutputOptions): pulumi.Output<GetBoxResult>;
      export interface GetBoxOutputArgs { a: pulumi.Input<string>; ${more} }`,
  });
  expect(await outcome('npm', sdk(''), sdk('b?: string;'))).toEqual(['info property-added input getBoxOutput.b']);
});
