import { expect, test } from 'vitest';
import { reportOn } from './marked.js';

const usagesIn = async (lines, before, after) => {
  const program = { 'a.ts': [`import * as sdk from '@acme/widget';`, ...lines].join('\n') };
  const { findings } = await reportOn('npm', program, before, after);
  return findings.flatMap(({ rule, usages }) => usages.map(({ line, certainty }) => `${line} ${certainty} ${rule}`));
};

test('a hand-written function that is gone concerns only the lines that name it', async () => {
  const kept = 'export declare function pack(): void;';
  const before = { 'helpers.d.ts': `${kept} export declare function wrap(): void;` };
  expect(await usagesIn(['sdk.pack();', 'sdk.wrap();'], before, { 'helpers.d.ts': kept })).toEqual([
    '3 certain function-removed',
  ]);
});

test('a member of a hand-written type may concern whatever its file declares', async () => {
  const helpers = (members) => ({
    'helpers.d.ts': `export interface Options { ${members} } export declare function wrap(options: Options): void;`,
  });
  expect(await usagesIn(['sdk.wrap({ size: 1 });'], helpers('size?: number'), helpers(''))).toEqual([
    '2 possible property-removed',
  ]);
  expect(await usagesIn(['sdk.wrap({});'], helpers('size?: number'), helpers(''))).toEqual([]);
});

test('a member that a mixin loses concerns the lines that read it', async () => {
  const mixin = (members) => ({ 'boxMixins.d.ts': `declare module "./box" { interface Box { ${members} } }` });
  const lines = [`const box = sdk.Box.get('a', 'id');`, 'box.seal();', 'box.wrap();'];
  expect(await usagesIn(lines, mixin('seal(): void; wrap(): void;'), mixin('seal(): void;'))).toEqual([
    '4 certain function-removed',
  ]);
});

test('options that move concern only the calls that pass them', async () => {
  const lookup = (args) => ({
    'getRegion.d.ts': `export declare function getRegion(${args}opts?: pulumi.InvokeOptions): Promise<string>;`,
  });
  const lines = ['sdk.getRegion();', 'sdk.getRegion({ provider });', "sdk.getRegion('a', { provider });"];
  expect(await usagesIn(lines, lookup(''), lookup('name?: string, '))).toEqual(['3 certain parameter-moved']);
});
