import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { locateInterfaces } from '../../../src/sdk/typescript/nested.js';
import { locateDefaults } from '../../../src/sdk/typescript/nested-defaults.js';
import { essenceOf } from '../../../src/sdk/typescript/shortcuts/boilerplate.js';
import { npmTarball } from '../../support/releases.js';

const helper = (body) => `\nvar __helper = (this && this.__helper) || function () {\n    ${body}\n};\n`;

test("the compiler's helpers are no part of a file's essence", () => {
  expect(essenceOf(helper('return mod;')).trim()).toBe('');
});

test.each(['x = `', 'x = "\\', 'resourceInputs["a"] = args.a ?? 2;', 'opts = other;'])(
  'a helper in name only, with %s, stays',
  (body) => expect(essenceOf(helper(body))).toContain(body),
);

test('an import does not hide an interface on its line', () => {
  const text = 'import "a"; export interface  B { a: string; } import "b";\nexport interface C {\n}\n';
  expect(locateInterfaces(text).map(({ name }) => name)).toEqual(['B', 'C']);
});

const compiled = (name, version, path) =>
  String(execFileSync('tar', ['-xzOf', npmTarball(name, version), `package/${path}`], { maxBuffer: 2 ** 26 }));

test('one resource has one essence, whichever compiler wrote it', () => {
  const [older, newer] = ['7.2.0', '7.48.0'].map((version) => compiled('@pulumi/aws', version, 'sqs/queuePolicy.js'));
  expect([older, newer].map((code) => code.includes('static __pulumiType'))).toEqual([false, true]);
  expect(essenceOf(newer)).toBe(essenceOf(older));

  const edits = [
    ['aws:sqs/', 'aws:other/'],
    ['args?.policy;', 'args?.policy ?? "none";'],
    ['exports.QueuePolicy = QueuePolicy;', 'exports.QueuePolicy = QueuePolicy; QueuePolicy.__pulumiType = "a";'],
  ];
  for (const [from, to] of edits) expect(essenceOf(newer.replaceAll(from, to))).not.toBe(essenceOf(newer));
});

test.each([
  ['@pulumi/azure-native', '3.27.0'],
  ['@pulumi/command', '0.11.1'],
])('the defaults of nested types in %s %s are located as the parser does', (name, version) => {
  const code = compiled(name, version, 'types/input.js');
  const located = locateDefaults(code);
  expect(located.size).toBeGreaterThan(1);
  expect(located).toEqual(locateDefaults(`if (unexpected) {}\n${code}`));
});

test('a function in a comment gives no defaults', () => {
  const defaults = (value) => `function aProvideDefaults(val) {\n    return { b: val.b ?? ${value} };\n}\n`;
  expect([...locateDefaults(`${defaults(1)}/*\n${defaults(2)}*/`).values()]).toEqual([defaults(1).trim()]);
});

test('a brace in a string does not end a function of defaults', () => {
  const code = 'function aProvideDefaults(val) {\n    "\\\n}//"; return { b: val.b ?? 22 }; }';
  expect([...locateDefaults(code).values()]).toEqual([code]);
});

test.each(['let let let = = ;', 'const a = require("a"));'])('%s is no part of the layout', (line) => {
  expect(() => locateDefaults(`${line}\nfunction aProvideDefaults(val) {\n}`)).toThrow('syntax error');
});
