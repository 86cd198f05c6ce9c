// The tables of docs/rules.md, made from the rows of src/report/rules.ts.
import { isSuspiciousRule, RULE_NAMES, RULES, type Rule } from '../src/report/rules.js';

/** `<!-- generated: api rules -->`, and all up to `<!-- end -->`. */
const TABLE = /(<!-- generated: (\w+) rules -->\n).*?(<!-- end -->)/gs;

/** The page with its tables written anew. */
export function withRuleTables(page: string): string {
  return page.replace(TABLE, (_, start, group, end) => `${start}\n${tableOf(group)}\n\n${end}`);
}

function tableOf(group: string): string {
  const rules = RULE_NAMES.filter((rule) => (isSuspiciousRule(rule) ? 'suspicious' : RULES[rule].area) === group);
  const heading = ['Rule', 'Severity', 'Meaning', 'Example', 'What to do'];
  const rows = rules.map((rule) => cellsOf(rule).map((cell) => cell.replaceAll('|', '\\|')));
  // Padded as Biome formats a table.
  const widths = heading.map((_, column) => Math.max(...[heading, ...rows].map((row) => row[column].length)));
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

function cellsOf(rule: Rule): string[] {
  const { severity, milder, meaning, example, remedy } = RULES[rule];
  const { input, output } = typeof severity === 'string' ? { input: severity, output: severity } : severity;
  const worst = input === output ? input : `input: ${input}; output: ${output}`;
  return [`\`${rule}\``, milder ? `${worst} (${milder})` : worst, meaning, example, remedy];
}
