import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULE_NAMES, RULES } from '../../src/report/rules.js';

const page = readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8');
const sectionOf = ({ area, suspicious }) =>
  area === 'api' ? 'API rules' : suspicious ? 'Rules that make a release problematic' : 'Other packaging rules';

test('docs/rules.md gives every rule a severity, a meaning and a remedy, in the right section', () => {
  const documented = page.split(/^## /m).flatMap((section) => {
    const rows = section.matchAll(/^\| `([a-z-]+)` +\|[^|]*(?:breaking|warning|info)[^|]*\| \S.* \| \S.* \|$/gm);
    return [...rows].map(([, rule]) => `${section.split('\n')[0]}: ${rule}`);
  });
  expect(documented.sort()).toEqual(RULE_NAMES.map((rule) => `${sectionOf(RULES[rule])}: ${rule}`).sort());
});
