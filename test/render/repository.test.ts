import { expect, test } from 'vitest';
import { annotations } from '../../src/render/repository/annotations.js';
import { outdatedText } from '../../src/render/repository/outdated-text.js';
import { upgradePlan } from '../../src/render/repository/plan.js';
import { reviewMarkdown } from '../../src/render/repository/review-markdown.js';
import { reviewText } from '../../src/render/repository/review-text.js';

function reportWith(text, { projects = 1, uses = 1 } = {}) {
  const useAt = (index) => ({
    rule: 'property-removed',
    severity: 'breaking',
    certainty: 'certain',
    waived: false,
    symbol: text,
    summary: `${text}${index} removed`,
    advice: text,
    file: text,
    line: index + 1,
  });
  const upgrade = {
    package: `npm:${text}`,
    current: text,
    source: text,
    exact: false,
    target: '2.0.0',
    outcome: 'breaks',
    usages: [...Array(uses).keys()].map(useAt),
    unchecked: [{ file: text, reason: text, hides: 'breaking' }],
    heldBy: [{ package: text, version: text, requires: text }],
    note: text,
  };
  const project = () => ({ path: text, name: text, runtime: 'nodejs', gaps: [], packages: [upgrade] });
  return { schemaVersion: 1, projects: Array.from({ length: projects }, project) };
}

const HOSTILE = reportWith('a\n::error::b \x1b[31m <img> @team [c](d) | e');

test.each([outdatedText, reviewText])('text from a package or a project cannot act in a terminal', (render) => {
  expect(render(HOSTILE, { colour: false })).not.toMatch(/^::|[^\P{Cc}\n]/mu);
});

test.each([upgradePlan, reviewMarkdown])('in Markdown, such text is only ever inside code', (render) => {
  expect(render(HOSTILE).replace(/`[^`\n]*`/g, '')).not.toMatch(/<img|@team|\]\(|::/);
});

test('a bar in a name does not start a cell', () => {
  const row = reviewMarkdown(HOSTILE).match(/^\|.*/gm)[2];
  expect(row.split(/(?<!\\)\|/)).toHaveLength(4 + 2);
});

test('each annotation is one command', () => {
  expect(annotations(HOSTILE, '').match(/^::\w+/gm)).toEqual(['::error', '::warning']);
});

test('a huge pull request still fits a comment, and says what is left out', () => {
  const comment = reviewMarkdown(reportWith('infra/some/project', { projects: 300, uses: 80 }));
  expect(comment.length).toBeLessThan(65_536);
  expect(comment).toMatch(/… and \d+ more updates/);
});

test('one change is one entry, in however many projects, and a line that may be any of many values is one too', () => {
  const report = reportWith('Size.V', { projects: 2, uses: 5 });
  const [upgrade] = report.projects[0].packages;
  Object.assign(upgrade, { outcome: 'may-break', unchecked: [], note: undefined });
  for (const use of upgrade.usages) Object.assign(use, { certainty: 'possible', file: 'a.ts', line: 1 });
  expect(reviewMarkdown(report).match(/^- .*/gm)).toEqual([
    '- possibly `a.ts:1`: `Size.V0` removed, and 4 more like it',
  ]);
});

test('a project whose manifest cannot be read is never called unchanged', () => {
  const gap = { file: 'api/package.json', reason: 'It is not JSON' };
  const project = { path: 'api', name: 'api', gaps: [gap], packages: [], unchecked: [{ ...gap, hides: 'breaking' }] };
  const report = { schemaVersion: 1, projects: [project] };
  for (const render of [outdatedText, upgradePlan, reviewText, reviewMarkdown]) {
    expect(render(report, { colour: false })).toMatch(/not checked.*api\/package\.json/is);
  }
  expect(annotations(report, '')).toMatch(
    /^::warning file=api\/package\.json,.*\n1 project could not be fully checked$/,
  );
});
