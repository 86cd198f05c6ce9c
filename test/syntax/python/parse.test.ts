import { expect, test } from 'vitest';
import { logicalLines } from '../../../src/syntax/python/logical-lines.js';
import { checkPython, parsePython, parsePythonExpression } from '../../../src/syntax/python/parse.js';
import { UnreadableSource } from '../../../src/syntax/unreadable.js';
import { INVALID, VALID, VALID_SINCE } from './snippets.js';

const valid = [...VALID, ...VALID_SINCE.map(([, code]) => code)];

test.each(valid)('%j parses, also after a byte order mark', (code) => {
  expect([parsePython(code).error, parsePython(`\ufeff${code}`).error]).toEqual([undefined, undefined]);
});

test.each(valid)('the outline finds the statement after %j', (code) => {
  expect(logicalLines(`${code}\nlast = 1\n`).at(-1).text).toBe('last = 1');
});

test.each([...INVALID, 'a\n# \0'])('%j is rejected at its last line', (code) => {
  expect(parsePython(code).error?.line).toBe(code.split('\n').length);
  expect(() => checkPython(code)).toThrow(UnreadableSource);
});

test('the lines after a mistake are still read', () => {
  const { body, error } = parsePython('a\nif = 1:\n    b\nc = "open\nd');
  expect([body.map(({ value }) => value.id), error.line]).toEqual([['a', 'b', 'd'], 2]);
});

test.each([
  [String.raw`"a\n\x41\101\u00e9\d" r'\n'`, 'a\nAAé\\d\\n'],
  ['"""a\\\r\nb\r\nc"""', 'ab\nc'],
  [' (\n0x1_0)\n', 16],
  ['1.', 1],
  ['None', null],
  ['...', undefined],
])('the value of %j', (code, value) => {
  expect(parsePythonExpression(code)).toMatchObject({ type: 'Constant', value });
});

test('an expression may span lines, but must be one', () => {
  expect(parsePythonExpression('a |\n  b')).toMatchObject({ type: 'BinOp', op: '|', start: 0, end: 7 });
  for (const code of ['', 'a\nb', 'a = 1']) expect(() => parsePythonExpression(code)).toThrow(UnreadableSource);
});

test('nesting that is too deep is a RangeError', () => {
  for (const opening of ['[', 'f"{', '-']) expect(() => parsePython(opening.repeat(100_000))).toThrow(RangeError);
});
