import { expect, test } from 'vitest';
import { reportMarkdown } from '../../src/render/report-markdown.js';
import { reportText } from '../../src/render/report-text.js';
import { deprecated, finding, installScript, removed, report, retyped } from './samples.js';

const usage = (line, certainty, symbols, source) => ({ file: 'index.ts', line, certainty, symbols, source });
const whole = { files: 3, unanalysed: [] };
const text = (...details) => reportText(report(...details), { colour: false });
const unused = { ...removed('Plugin'), usages: [] };
const imported = [usage(1, 'possible', [], 'import * as docker from "@pulumi/docker";')];
const used = {
  ...retyped,
  usages: [
    usage(3, 'possible', ['Network.options'], '...defaults,'),
    usage(8, 'certain', ['Container.logOpts'], 'logOpts: {'),
    usage(9, 'possible', ['Container.logOpts'], 'files: 3,'),
  ],
};

test('findings are split by what they mean for the project', () => {
  const findings = [
    used,
    unused,
    { ...installScript, usages: imported },
    finding('generator-rewrite', 'warning', 'SDK-wide type change', { usages: imported }),
    { ...deprecated, usages: [usage(20, 'possible', ['Network.checkDuplicate'], 'new Network("n", args);')] },
  ];
  const unanalysed = [
    { file: 'package/utils.d.ts', reason: 'Changed', usages: [] },
    { file: 'package/arn.d.ts', reason: 'Gone', usages: [usage(2, 'possible', ['ARN'], 'let arn: ARN;')] },
  ];
  const project = { files: 3, unanalysed: [{ file: 'old.ts', reason: 'Does not parse at line 2' }] };
  expect(text(findings, { project, unanalysed }).split('\n').slice(2, -4).join('\n')).toBe(
    `Your project is affected by 1 breaking change, and may be affected by 3 warnings; 1 file could not be fully analysed; it may use 1 changed file that could not be analysed

Potentially problematic release
  • Install script changed: postinstall runs curl https://get.example.com/i.sh
      package/package.json:14

You use this (breaking)
  • Type changed: map<any> → map<string> on 11 inputs (Container.logOpts, Network.options, …)
      index.ts:8  Container.logOpts; see also line 9
        logOpts: {
      index.ts:3  possibly Network.options
        ...defaults,

You may use this (warning)
  • Deprecated: Network.checkDuplicate
      index.ts:20  possibly Network.checkDuplicate
        new Network("n", args);
      ↳ Network.checkDuplicate: The daemon always checks.

May affect any use (warning)
  • SDK-wide type change

No use found in the files that could be read (breaking)
  • Resource removed: Plugin

Could not be analysed (these files may hide breaking changes)
  • package/arn.d.ts: Gone. You may use it at index.ts:2
  • package/utils.d.ts: Changed. No use found

Project files that could not be fully analysed (these files may hide uses)
  • old.ts: Does not parse at line 2`,
  );
});

test('only a search that saw the package can say that no use was found', () => {
  expect(text([unused], { project: whole })).toContain(
    'No use of a breaking change or warning found in 3 project files\n\nNo use found (breaking)',
  );
  const project = { files: 0, unanalysed: [{ file: '.', reason: 'The project has no Python files' }] };
  for (const output of [text([unused], { project }), reportMarkdown(report([unused], { project }))]) {
    expect(output).toContain('The project has no Python files, so its use could not be checked');
    expect(output).not.toMatch(/no use/i);
  }
});

test('a line of the program stays text', () => {
  const hostile = report([{ ...retyped, usages: [usage(8, 'certain', ['Container.logOpts'], '`@all` \x1b[2J<b>')] }], {
    project: whole,
  });
  expect(reportMarkdown(hostile)).toContain('  - `index.ts:8` (`Container.logOpts`): `` `@all` �[2J<b> ``\n');
  expect(reportText(hostile, { colour: false })).not.toContain('\x1b');
});

test('a comment stays within the limit of GitHub', () => {
  const usages = Array.from({ length: 500 }, (_, line) => usage(line, 'certain', ['A.b'], 'x'.repeat(200)));
  const markdown = reportMarkdown(report(Array(200).fill({ ...retyped, usages }), { project: whole }));
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toContain('… and 490 more');
});
