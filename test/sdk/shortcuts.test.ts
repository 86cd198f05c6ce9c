import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plumbingPattern } from '../../src/sdk/python/shortcuts/generated.js';
import { withoutShortcuts } from '../../src/sdk/shortcuts/switch.js';
import { locateDefaults, locateInterfaces, readInterface } from '../../src/sdk/typescript/nested.js';
import { withoutBoilerplate } from '../../src/sdk/typescript/shortcuts/boilerplate.js';
import { readGeneratedInterface } from '../../src/sdk/typescript/shortcuts/generated.js';
import { namespacesByLayout } from '../../src/sdk/typescript/shortcuts/sections.js';
import { logicalLines } from '../../src/syntax/python/logical-lines.js';
import { undecoded } from '../../src/syntax/undecoded.js';
import { generate } from '../compare/api/generator.js';
import { schema } from '../compare/api/schemas.js';
import { compare, npmPackage, wheelPackage } from '../compare/packages.js';

test.each([
  ['npm', npmPackage],
  ['pypi', wheelPackage],
])('a generated %s SDK gets the same report without shortcuts', (registry, pack) =>
  fc.assert(
    fc.asyncProperty(schema, schema, async (before, after) => {
      const [from, to] = [pack('1.0.0', generate(registry, before)), pack('2.0.0', generate(registry, after))];
      const { report } = await compare(from, to);
      expect((await withoutShortcuts(() => compare(from, to))).report).toEqual(report);
    }),
    { seed: 20261226, numRuns: 20 },
  ),
);

test('the switch silences a shortcut, and only until the work is done', async () => {
  expect(await withoutShortcuts(async () => withoutBoilerplate('a();'))).toBeUndefined();
  expect(withoutBoilerplate('a();')).toBe('a();');
});

const inputName = (name) => name.replace(/Args$/, '');
const withoutOffsets = (members) => [...members].map(([name, member]) => [name, { ...member, offset: 0 }]);

const quickly = (text) => readGeneratedInterface('input', { text: undecoded(Buffer.from(text)).raw, inputName });

test.each([
  'a?: pulumi.Input<inputs.z.BArgs | inputs.a.B | enums.C | undefined>[];',
  'a: {\n    [key: string]: types.input.B;\n};\nb: "größe";',
  '/** @deprecated Zu groß. */\nreadonly a: inputs.B | inputs.BArgs;\nb: enums._0;',
])('the shortcut agrees with the parser on %s', (members) => {
  const text = `interface I {\n${members}\n}`;
  const parsed = readInterface('input', { text, inputName }).members;
  expect(withoutOffsets(quickly(text))).toEqual(withoutOffsets(parsed));
});

test.each([
  'a: "inputs.B";',
  'a: Promise<inputs.B>;',
  'a: "x; b: y";',
  'a: string, b: number;',
  'a: string\nb: number;',
  'a: string /* ; b: number; */;',
  'a: string; // ;\nb: number;',
  'a(): void;',
])('the shortcut leaves %s to the parser', (members) => {
  expect(quickly(`interface I {\n${members}\n}`)).toBeUndefined();
});

test.each([
  ['a comment', (words) => `a();\n/**\n * ${words}\n */\nb();`, true],
  [
    'an alias',
    (words) =>
      `{\n  const aliasOpts = { aliases: [{ type: "${words}" }] };\n  opts = pulumi.mergeOptions(opts, aliasOpts);\n}`,
    false,
  ],
  ['code between two templates', (words) => `a(\`\n/**\n\`, ${words}, \`*/\`);`, false],
  ['code after a comment that opened earlier', (words) => `/*\n/**\n */ ${words}; /* */`, false],
])('code without its boilerplate, where %s changes', (_, code, isEqual) => {
  expect(withoutBoilerplate(code('one')) === withoutBoilerplate(code('two'))).toBe(isEqual);
});

test('Python that only stores a property is passed over, unless its block holds more', () => {
  const store = '    if a is not None:\n        pulumi.set(__self__, "a", a)\n';
  const bodyOf = (source) =>
    logicalLines(`def f():\n${source}    pass\n`, { skip: plumbingPattern() })[0].body.map(({ text }) => text);
  expect(bodyOf(store)).toEqual(['pass']);
  expect(bodyOf(`${store}\n        warn()\n`)).toEqual(['if a is not None:', 'pass']);
});

const helper = (body) => `\nvar __helper = (this && this.__helper) || function () {\n    ${body}\n};\n`;

test("the compiler's helpers are boilerplate", () => {
  expect(withoutBoilerplate(helper('return mod;')).trim()).toBe('');
});

test.each(['x = `', 'x = "\\', 'resourceInputs["a"] = args.a ?? 2;', 'opts = other;'])(
  'a helper in name only, with %s, stays',
  (body) => expect(withoutBoilerplate(helper(body))).toContain(body),
);

test('an import does not hide an interface on its line', () => {
  const text = 'import "a"; export interface  B { a: string; } import "b";\nexport interface C {\n}\n';
  expect(locateInterfaces(text).map(({ name }) => name)).toEqual(['B', 'C']);
});

const functionsIn = (code) => locateDefaults(code).map(({ start, end }) => code.slice(start, end));

test('a function in a comment gives no defaults', () => {
  const defaults = (value) => `function aProvideDefaults(val) {\n    return { b: val.b ?? ${value} };\n}\n`;
  expect(functionsIn(`${defaults(1)}/*\n${defaults(2)}*/`)).toEqual([defaults(1).trim()]);
});

test('a brace in a string does not end a function of defaults', () => {
  const code = 'function aProvideDefaults(val) {\n    "\\\n}//"; return { b: val.b ?? 22 }; }';
  expect(functionsIn(code)).toEqual([code]);
});

test.each(['let let let = = ;', 'const a = require("a"));'])('%s is no part of the layout', (line) => {
  expect(() => locateDefaults(`${line}\nfunction aProvideDefaults(val) {\n}`)).toThrow('syntax error');
});

const namespace = (name) => `\nexport declare namespace ${name} {\n    interface A {\n    }\n}`;
const sectionsIn = (text) => namespacesByLayout(text)?.map(({ name, start, end }) => [name, text.slice(start, end)]);

test('sections cover the whole of a file of nested types', () => {
  expect(sectionsIn(`import "a";${namespace('s3')}${namespace('sqs')}`)).toEqual([
    ['', 'import "a";'],
    ['s3', namespace('s3')],
    ['sqs', namespace('sqs')],
  ]);
});

test('a namespace in a comment starts no section', () => {
  const text = `import "a";${namespace('s3')}\n/** For example:${namespace('sqs')} */`;
  expect(sectionsIn(text).map(([name]) => name)).toEqual(['', 's3']);
});

test('a file that opens a namespace twice is not cut', () => {
  expect(sectionsIn(`import "a";${namespace('s3')}${namespace('s3')}`)).toBeUndefined();
});
