import { describe, expect, test } from 'vitest';
import { reportMarkdown } from '../../src/render/report-markdown.js';
import { reportStat } from '../../src/render/report-stat.js';
import { reportText } from '../../src/render/report-text.js';
import { deprecated, file, finding, installScript, report, retyped, site } from './samples.js';

const plain = { colour: false };
const unanalysed = [{ file: 'package/tag.d.ts', reason: 'syntax error' }];

const hugeReport = report(
  Array.from({ length: 3000 }, (_, index) =>
    finding('type-changed', index < 2000 ? 'breaking' : 'warning', `Type changed: ${'T'.repeat(300)}${index}`, {
      count: 40,
      sites: Array(40).fill(site({ note: 'advice '.repeat(50) })),
    }),
  ),
  { unanalysed: Array(500).fill(unanalysed[0]) },
);

test('a site in a shared type names the other resources that hold it', () => {
  const shared = report([{ ...retyped, sites: [site({ paths: ['Box.lid.size', 'Crate.lid.size'] })] }]);
  expect(reportText(shared, plain)).toContain('Box.lid.size  package/container.d.ts:412; also in Crate\n');
  expect(reportMarkdown(shared)).toContain('`Box.lid.size` in `package/container.d.ts:412` (also in Crate)');
});

describe('text', () => {
  test('a whole report', () => {
    const nested = { ...retyped, sites: [site(), site({ paths: ['Network.ipamConfigs[].auxAddress'], line: 9 })] };
    expect(reportText(report([nested, installScript, deprecated], { unanalysed }), plain)).toBe(
      `@pulumi/docker 4.5.5 → 4.6.0 · npm
Breaking type changes in a minor

Potentially problematic release
  • Install script changed: postinstall runs curl https://get.example.com/i.sh
      package/package.json:14

Breaking
  • Type changed: map<any> → map<string> on 11 inputs (Container.logOpts, Network.options, …)
      Container.logOpts                 package/container.d.ts:412
      Network.ipamConfigs[].auxAddress  package/container.d.ts:9
      … and 9 more places

Warnings
  • Deprecated: Network.checkDuplicate
      Network.checkDuplicate  package/container.d.ts:412
        ↳ The daemon always checks.

Could not be analysed (these files may hide breaking changes)
  • package/tag.d.ts: syntax error

1 file changed: 1 API.
SDK comparison only; run pulumi preview for replacements.
`,
    );
  });

  test('the stage of a promoted prerelease is named', () => {
    const promoted = report([], {
      package: { registry: 'pypi', name: 'pulumi-docker' },
      from: { version: '4.6.0b2', artifact: 'wheel' },
      to: { version: '4.6.0', artifact: 'wheel' },
      transition: { kind: 'prerelease-to-stable', bump: 'none' },
    });
    expect(reportText(promoted, plain)).toMatch(
      /^pulumi-docker 4.6.0b2 → 4.6.0 · PyPI wheel · beta → stable\nNo SDK breaks found\n/,
    );
  });

  test('advice that the summary gives is not repeated', () => {
    const advised = { ...deprecated, summary: `${deprecated.summary}. The daemon always checks.` };
    expect(reportText(report([advised]), plain).match(/daemon/g)).toHaveLength(1);
  });

  test('a site names its module, and its side where the finding has both and the site only one', () => {
    const sites = ['input', 'output'].map((side) => site({ module: 's3', paths: ['Bucket.rules[].id'], side }));
    const arn = site({ module: 's3', owner: 'Bucket', property: 'arn', side: 'output' });
    const text = reportText(report([{ ...retyped, sites: [...sites, arn] }]), plain);
    expect(text.match(/s3\S+( \S+)?/g)).toEqual(['s3.Bucket.rules[].id', 's3.Bucket.arn (output)']);
  });

  test('an incomplete analysis never reads as no change', () => {
    expect(reportText(report([], { unanalysed }), plain).split('\n')[1]).toBe('Some changes could not be analysed');
  });

  test('thousands of findings are cut and counted', () => {
    const text = reportText(hugeReport, plain);
    expect(text.split('\n').length).toBeLessThan(600);
    expect(text).toContain('… and 1,900 more; --format json lists them all');
  });

  test('colour is used only when asked for', () => {
    expect(reportText(report([retyped]), { colour: true })).toContain('\x1b[1;31mBreaking\x1b[0m');
  });
});

describe('stat', () => {
  test('lists each file, then the total', () => {
    const files = [
      file('package/index.js', { added: 1200 }),
      file('package/new.js', { status: 'added', oldPath: null, removed: 0 }),
      file('package/logo.png', { status: 'removed', newPath: null, added: 0, removed: 0, binary: true }),
    ];
    expect(reportStat(report([], { files }), plain)).toBe(`@pulumi/docker 4.5.5 → 4.6.0

package/index.js +1200 -3
package/new.js +12 -0 (added)
package/logo.png binary (removed)

3 files changed, +1,212 -3
`);
  });

  test.each([
    ['d-1.dist-info/METADATA', 'd-2.dist-info/METADATA', '{d-1.dist-info → d-2.dist-info}/METADATA'],
    ['d-1/d/tag.py', 'd-2/d/tag.py', '{d-1 → d-2}/d/tag.py'],
    ['package/a.js', 'package/b.js', 'package/{a.js → b.js}'],
    ['package/a.js', 'package/bin/a.js', 'package/{a.js → bin/a.js}'],
  ])('a rename from %s to %s', (oldPath, newPath, label) => {
    const files = [file(oldPath, { status: 'renamed', newPath })];
    expect(reportStat(report([], { files }), plain)).toContain(`\n${label} +12 -3\n`);
  });
});

describe('markdown', () => {
  test('opens with the verdict, and sets symbols as code', () => {
    const lines = reportMarkdown(report([retyped, installScript], { unanalysed })).split('\n');
    expect(lines[0]).toBe(
      '### 🚨 `@pulumi/docker 4.5.5 → 4.6.0`: potentially problematic, breaking type changes in a minor',
    );
    expect(lines).toContain(
      '- Type changed: `map<any> → map<string>` on 11 inputs (`Container.logOpts`, `Network.options`, …)',
    );
    expect(lines).toContain('  - `package/package.json:14`');
    expect(lines).toContain('- `package/tag.d.ts`: syntax error');
  });

  test('a type with spaces in it stays in one piece', () => {
    const rewrite = finding('generator-rewrite', 'info', 'Rewrite: InputType[X] → Union[X, XDict] | None on 28 inputs');
    expect(reportMarkdown(report([rewrite]))).toContain(
      '- Rewrite: `InputType[X] → Union[X, XDict] | None` on 28 inputs',
    );
  });

  test('thousands of findings fit a GitHub comment, and are counted', () => {
    const markdown = reportMarkdown(hugeReport);
    const counts = [...markdown.matchAll(/^- … and ([\d,]+) more/gm)].map(([, count]) =>
      Number(count.replace(',', '')),
    );
    expect(markdown.length).toBeLessThan(65_536);
    expect(markdown.match(/^- Type changed/gm).length + counts[0] + counts[1]).toBe(3000);
  });
});
