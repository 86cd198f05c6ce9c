import { expect, test } from 'vitest';
import { essenceOf } from '../../../src/compare/api/typescript/essence.js';
import { locateInterfaces } from '../../../src/compare/api/typescript/nested.js';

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
