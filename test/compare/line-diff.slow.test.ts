import { diffArrays } from 'diff';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatHunks } from '../../src/compare/files/hunks.js';
import { diffLines, editsOf } from '../../src/compare/files/line-diff.js';

const textOf = (lines) => Buffer.from(lines.map((line) => `${line}\n`).join(''));
const numbered = (count, line = (n) => `line ${n}`) => Array.from({ length: count }, (_, n) => line(n));

/** The number of added and removed lines, once it is checked that the edits do lead from one text to the other. */
function checkedLength(before, after) {
  const edits = editsOf(diffLines(textOf(before), textOf(after)), textOf(before));
  const pieces = edits.flatMap((edit, index) => [
    before.slice(edits[index - 1]?.oldEnd, edit.oldStart),
    after.slice(edit.newStart, edit.newEnd),
  ]);
  expect(textOf([...pieces.flat(), ...before.slice(edits.at(-1)?.oldEnd)]).equals(textOf(after))).toBe(true);
  return edits.reduce((sum, edit) => sum + edit.oldEnd - edit.oldStart + edit.newEnd - edit.newStart, 0);
}

function hunks(before, after) {
  const [old, now] = [Buffer.from(before), Buffer.from(after)];
  return formatHunks(old, now, editsOf(diffLines(old, now), old)).toString();
}

describe('the line diff', () => {
  it('is the shortest one for short texts', () => {
    const lines = fc.array(fc.constantFrom('', 'a', 'b', 'ab', 'ba', 'abcde', 'abcdf'), { maxLength: 25 });
    const property = fc.property(lines, lines, (before, after) => {
      const changed = diffArrays(before, after).filter(({ added, removed }) => added || removed);
      expect(checkedLength(before, after)).toBe(changed.reduce((sum, { count }) => sum + count, 0));
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('is as short for a large text that it cuts into stretches', () => {
    const splice = fc.record({ at: fc.nat(39), removed: fc.nat(300), added: fc.nat(300) });
    const property = fc.property(fc.uniqueArray(splice, { selector: ({ at }) => at }), (splices) => {
      const after = numbered(40_000);
      for (const { at, removed, added } of splices.toSorted((a, b) => b.at - a.at)) {
        after.splice(at * 1000, removed, ...numbered(added, (n) => `new ${n}`));
      }
      const expected = splices.reduce((sum, { removed, added }) => sum + removed + added, 0);
      expect(checkedLength(numbered(40_000), after)).toBe(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  // Quadratic work on any of these would outlast the test's timeout.
  it('copes with a reversed file', () => {
    expect(checkedLength(numbered(200_000), numbered(200_000).reverse())).toBe(399_998);
  });

  it('keeps the larger half of a file whose halves were swapped', () => {
    const lines = numbered(200_000);
    expect(checkedLength(lines, [...lines.slice(50_000), ...lines.slice(0, 50_000)])).toBe(100_000);
  });

  it('still finds matches where no line is unique', () => {
    const [before, after] = [7, 11].map((period) => numbered(100_000, (n) => `${(n % period) % 3}`));
    expect(checkedLength(before, after)).toBeLessThan(150_000);
  });

  it('copes with very long lines of one length', () => {
    const lines = numbered(1000, (n) => `${'x'.repeat(20_000)}${n + 1000}`);
    expect(checkedLength(lines, lines.toReversed())).toBe(1998);
    expect(checkedLength([lines.join('')], [lines.toReversed().join('')])).toBe(2);
  });
});

describe('hunks', () => {
  it('give three lines of context, and join changes whose context touches', () => {
    const edited = (...places) => textOf(numbered(30, (n) => (places.includes(n) ? ' x' : ` ${n}`)));
    expect(hunks(edited(), edited(5, 12, 20)).match(/^@@.*/gm)).toEqual(['@@ -3,14 +3,14 @@', '@@ -18,7 +18,7 @@']);
  });

  it.each([
    ['export namespace s3 {\n    export interface Rule {', 'export interface Rule {'],
    ['export declare namespace s3 {\n    interface Rule {', 'interface Rule {'],
    ['class Old:\n    pass\nclass Bucket(pulumi.CustomResource):\r', 'class Bucket(pulumi.CustomResource):'],
    ['if not MYPY:\n    class RuleArgsDict(TypedDict):', 'class RuleArgsDict(TypedDict):'],
    ['class Bucket:\n        class of storage to use:', 'class Bucket:'],
  ])('name what encloses the change in %j', (opening, heading) => {
    const text = (value) => `\n\n\n${opening}\n        ${value}\n`;
    expect(hunks(text(1), text(2))).toMatch(new RegExp(`^@@ [^@]+ @@ ${heading.replace(/[(){]/g, '\\$&')}\n`));
  });

  it('start an added member at its comment', () => {
    const members = (...names) => names.map((name) => `  /**\n   * ${name}\n   */\n  ${name};\n`).join('');
    const added = hunks(members('a', 'c'), members('a', 'b', 'c')).match(/^\+.*/gm);
    expect(added).toEqual(['+  /**', '+   * b', '+   */', '+  b;']);
  });

  it('mark a missing final newline', () => {
    expect(hunks('a', 'a\n')).toBe('@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n');
  });
});
