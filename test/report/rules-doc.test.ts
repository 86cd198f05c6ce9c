import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withRuleTables } from '../../scripts/rules-page.js';
import { RULE_NAMES } from '../../src/report/rules.js';

const page = readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8');

test('the tables of docs/rules.md are those that `npm run generate` writes', () => {
  expect(page).toBe(withRuleTables(page));
});

test('they hold every rule once', () => {
  const listed = [...page.matchAll(/^\| `([a-z-]+)` +\|/gm)].map(([, rule]) => rule);
  expect(listed.sort()).toEqual(RULE_NAMES.toSorted());
});
