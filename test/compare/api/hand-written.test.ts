import { describe, expect, test } from 'vitest';
import { withoutShortcuts } from '../../../src/sdk/shortcuts/switch.js';
import { generate } from './generator.js';
import { analyse, factsOf } from './trees.js';

const schema = { resources: { Box: { outputs: { size: 'string' } } } };
const [node, python] = [generate('npm', schema), generate('pypi', schema)];

/** The facts, and `? wrap` for a hand-written declaration whose change could not be judged. */
async function outcome(registry, before, after) {
  const result = await analyse(registry, before, after);
  const doubts = result.unanalysed.map(({ reason }) =>
    reason.replace(/^The hand-written .* of (\S+) changed$/, '? $1'),
  );
  return [...factsOf(result), ...doubts];
}

const takes = (members) => `export interface Opts { ${members} } export declare function f(opts: Opts): void;`;
const gives = (members) => `export interface Data { ${members} } export declare function f(): Promise<Data>;`;
const fn = (...signatures) => signatures.map((signature) => `export declare function f${signature};`).join('\n');
const overloads = (count) => Array.from({ length: count }, (_, index) => `(kind: "${index}"): Kind${index}`);
const cls = (members, head = '') => `export declare class C ${head} { ${members} }`;

// biome-ignore format: one case to a line
const TYPESCRIPT = [
  ['a parameter is renamed', fn('(a: string): void'), fn('(z: string): void'), []],
  ['types are respelled', fn(`(a: Array<'x' | 'y'>, b: (e: aws.Event) => { p: 1, q?: 2 }): Promise<Box[]>`), fn('(a: ("y" | "x")[], b: (event: Event) => { q?: 2 | undefined; p: 1 }): Promise<Array<import("./box").Box>>'), []],
  ['members are reordered and respelled', cls('a?: Input<number> | undefined; b(): void; private c;'), cls('b(): void; a?: Input<number>;'), []],
  ['an alias becomes an interface', 'export type T = Base & { a: string };', 'export interface T extends Base { a: string }', []],
  ['a class gains members', cls(''), cls('a: string; static b(c: string): void; constructor(d?: string);'), []],
  ['an overload comes', fn('(a: string): void'), fn('(a: number): void', '(a: string): void'), []],
  ['an overload comes among hundreds', fn(...overloads(400)), fn(...overloads(401).reverse()), []],
  ['a parameter takes outputs too', fn('(a: string): void'), fn('(a: pulumi.Input<string>): Box'), []],
  ['an optional parameter comes', fn('(): void'), fn('(a?: string): void'), ['info property-added input f.a']],
  ['a required parameter comes', fn('(): void'), fn('(a: string): void'), ['breaking property-added input f.a']],
  ['a parameter goes', fn('(a: string, b?: string): void'), fn('(a: string): void'), ['breaking property-removed input f.b']],
  ['parameters swap', fn('(a: string, b: string): void'), fn('(b: string, a: string): void'), ['breaking parameter-moved input f.a', 'breaking parameter-moved input f.b']],
  ['a result has another type', fn('(): string'), fn('(): number'), ['breaking type-changed output f.result string → number']],
  ['options gain an optional member', takes(''), takes('a?: string'), ['info property-added input Opts.a']],
  ['options gain a required member', takes(''), takes('a: string'), ['breaking property-added input Opts.a']],
  ['a result gains a required member', gives(''), gives('a: string'), ['info property-added output Data.a']],
  ['options lose a member', takes('a?: string'), takes(''), ['breaking property-removed Opts.a']],
  ['a choice changes', 'export type T = "a" | "b";', 'export type T = "c" | "a";', ['breaking enum-value-removed T.b', 'info enum-value-added T.c']],
  ['a method goes', cls('a(): void;'), cls(''), ['breaking function-removed C.a']],
  ['a method is deprecated', cls('a(): void;'), cls('/** @deprecated Use b. */ a(): void;'), ['warning deprecated C.a']],
  ['all goes', `${takes('')} ${cls('')} export declare namespace N { const a: string; }`, '', ['breaking function-removed f', 'breaking property-removed N.a', 'breaking type-removed C', 'warning type-removed Opts']],
  ['it is no longer exported', cls(''), 'declare class C {} export {};', ['breaking type-removed C']],
  ['what was never exported goes', 'declare class C {} export {};', '', []],
  ['a parameter names another type', fn('(a: aws.Role): void'), fn('(a: aws.User): void'), ['? f.a']],
  ['a parameter stops taking outputs', fn('(a: Input<string>): void'), fn('(a: string): void'), ['? f.a']],
  ['an overload goes', fn('(a: number): void', '(a: string): void'), fn('(a: string): void'), ['? f']],
  ['a type that nothing leads to gains a required member', 'export interface T {}', 'export interface T { a: string }', ['? T.a']],
  ['a member may now be inherited', cls('a(): void;'), cls('', 'extends Base'), ['? C.a']],
  ['a member becomes static', cls('a(): void;'), cls('static a(): void;'), ['? C.a']],
  ['a class comes to need arguments', cls(''), cls('constructor(a: string);'), ['? C.constructor']],
  ['a constant has another value', 'export declare const a = "x";', 'export declare const a = "y";', ['? a']],
  ['a class becomes a resource', cls(''), cls('', 'extends pulumi.ComponentResource'), ['? C']],
];

const def = (signature) => `def f${signature}:\n    pass\n`;
const pyClass = (...members) => `class C:\n${[...members, 'pass'].map((member) => `    ${member}\n`).join('')}`;

// biome-ignore format: one case to a line
const PYTHON = [
  ['types are respelled', def("(a: Optional[Union[int, str]] = None,  # why\n  b='x') -> List[str]"), def('(a: builtins.str | int | None = None, b = "x") -> list[str]'), []],
  ['annotations come', def('(a)'), def('(a: str) -> None'), []],
  ['a class gains members', pyClass(), pyClass('a: str', 'def b(self, c): pass'), []],
  ['an optional parameter comes', def('(a)'), def('(a, b=None)'), ['info property-added input f.b']],
  ['a parameter is renamed', def('(a)'), def('(z)'), ['breaking property-added input f.z', 'breaking property-removed input f.a']],
  ['a parameter is inserted', def('(a=1)'), def('(b=1, a=1)'), ['info property-added input f.b', 'warning parameter-moved input f.a']],
  ['a default changes', def('(a=1)'), def('(a=2)'), ['warning default-changed input f.a 1 → 2']],
  ['a constructor requires more', pyClass('def __init__(self): pass'), pyClass('def __init__(self, a): pass'), ['breaking property-added input C.a']],
  ['members go', pyClass('A = 1', 'def b(self): pass', 'def _c(self): pass'), pyClass(), ['breaking function-removed C.b', 'breaking property-removed output C.A']],
  ['all goes', def('()') + pyClass(), '', ['breaking function-removed f', 'breaking type-removed C']],
  ['a method is no longer static', pyClass('@staticmethod', 'def a(b): pass', '@property', 'def c(self): pass'), pyClass('def a(self, b): pass', 'c: str'), ['? C.a']],
  ['a parameter may now be among any keywords', def('(a=1)'), def('(**kwargs)'), ['? f']],
  ['a parameter must now be named', def('(a)'), def('(*, a)'), ['? f']],
  ['it is imported in place of defined', def('()'), 'from other import g as f', ['f is still exported, but no longer as this hand-written declaration']],
];

describe.each([
  ['npm', node, 'helpers.d.ts', 'more.d.ts', TYPESCRIPT, fn('(): void')],
  ['pypi', python, 'pulumi_demo/helpers.py', 'pulumi_demo/more.py', PYTHON, def('()')],
])('hand-written code on %s', (registry, sdk, path, otherPath, cases, helper) => {
  test.each(cases)('%s', async (_, before, after, expected) => {
    const compare = () => outcome(registry, { ...sdk, [path]: before }, { ...sdk, [path]: after });
    expect([await compare(), await withoutShortcuts(compare)]).toEqual([expected, expected]);
  });

  test('is no change when saved with a BOM and CRLF', async () => {
    for (const [, text] of cases) {
      const saved = `\ufeff${text.replaceAll('\n', '\r\n')}`;
      expect(await outcome(registry, { ...sdk, [path]: text }, { ...sdk, [path]: saved })).toEqual([]);
    }
  });

  test('is no change when it is new, or moves within its module', async () => {
    expect(await outcome(registry, sdk, { ...sdk, [path]: helper })).toEqual([]);
    expect(await outcome(registry, { ...sdk, [path]: helper }, { ...sdk, [otherPath]: helper })).toEqual([]);
  });

  test.each([
    ['breaking', 'helpers'],
    ['warning', 'box'],
  ])('that goes is %s where the index exports all of %s', async (severity, file) => {
    const index =
      registry === 'npm'
        ? { 'index.d.ts': `export * from "./${file}";` }
        : { 'pulumi_demo/__init__.py': `from .${file} import *` };
    expect(await outcome(registry, { ...sdk, ...index, [path]: helper }, { ...sdk, ...index })).toEqual([
      `${severity} function-removed f`,
    ]);
  });
});

describe('a `declare module` block', () => {
  const MEMBERS = 'lid: string; open(width: number): void;';
  const sdk = (own, mixedIn) => ({
    ...node,
    'box.d.ts': node['box.d.ts'].replace('constructor(', `${own} constructor(`),
    ...(mixedIn !== null && { 'boxMixins.d.ts': `declare module "./box" { interface Box { ${mixedIn} } }` }),
  });
  const LOST = ['breaking function-removed Box.open', 'breaking property-removed output Box.lid'];

  test.each([
    ['keeps what the class loses', sdk(MEMBERS, null), sdk('', MEMBERS), []],
    ['hands its members to the class', sdk('', MEMBERS), sdk(MEMBERS, null), ['info property-added output Box.lid']],
    ['loses members', sdk('', MEMBERS), sdk('', ''), LOST],
    ['goes', sdk('', MEMBERS), sdk('', null), LOST],
    ['goes with its class', sdk('', MEMBERS), generate('npm', {}), ['breaking resource-removed Box']],
    ['gains members', sdk('', ''), sdk('', MEMBERS), []],
    [
      'keeps a member under another type',
      sdk('lid: string;', null),
      sdk('', 'lid: number;'),
      ['breaking type-changed output Box.lid string → number'],
    ],
  ])('%s', async (_, before, after, expected) => {
    expect(await outcome('npm', before, after)).toEqual(expected);
  });
});
