import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { generate } from './generator.js';
import { schema } from './schemas.js';
import { analyse, factsOf } from './trees.js';

const RUNS = { seed: 20261225, numRuns: 60 };

const compare = async (registry, before, after) =>
  factsOf(await analyse(registry, generate(registry, before), generate(registry, after)));

const OPPOSITES = { added: 'removed', removed: 'added', required: 'optional', optional: 'required' };
const withoutSeverity = (fact) => fact.replace(/^\w+ /, '');
/** The default of a new input has no mirror image: that of a removed input goes unsaid. */
const withoutNewDefaults = (facts) =>
  facts.filter((fact) => !facts.includes(fact.replace(/^default-changed (.*) none → .*|.*/, 'property-added $1')));
const mirrored = (fact) =>
  fact
    .replace(/added|removed|required|optional/, (word) => OPPOSITES[word])
    .replace(/^(\S+ \S+ \S+) (.*) → (.*)$/, '$1 $3 → $2');

describe.each(['npm', 'pypi'])('%s', (registry) => {
  test('a release that differs from itself only in comments and line endings yields nothing', () =>
    fc.assert(
      fc.asyncProperty(schema, async (api) => {
        const files = generate(registry, api);
        const comment = registry === 'npm' ? '// rebuilt' : '# rebuilt';
        const rebuilt = Object.entries(files).map(([path, text]) => [
          path,
          `\ufeff${comment}\n${text.replaceAll('Größe', 'Size')}`.replaceAll('\n', '\r\n'),
        ]);
        expect(await analyse(registry, files, Object.fromEntries(rebuilt))).toEqual({ findings: [], unanalysed: [] });
      }),
      RUNS,
    ));

  test('swapping the releases mirrors the findings', () =>
    fc.assert(
      fc.asyncProperty(schema, schema, async (a, b) => {
        const forward = withoutNewDefaults((await compare(registry, a, b)).map(withoutSeverity));
        const backward = withoutNewDefaults((await compare(registry, b, a)).map(withoutSeverity));
        expect(backward.map(mirrored).sort()).toEqual(forward.sort());
      }),
      RUNS,
    ));

  test('a file cut short anywhere never crashes the analysis, and a lost property never reads as no change', async () => {
    let cutsThatLoseAProperty = 0;
    await fc.assert(
      fc.asyncProperty(schema, fc.nat(), fc.nat(), async (api, pick, length) => {
        const files = generate(registry, api);
        const path = Object.keys(files)[pick % Object.keys(files).length];
        const cut = files[path].slice(0, length % (files[path].length + 1));
        const { findings, unanalysed } = await analyse(registry, files, { ...files, [path]: cut });
        // `box.js` and `box.d.ts` are read together, and either may be named.
        const stemOf = (file) => file.split('.')[0];
        expect([[], [stemOf(path)]]).toContainEqual(unanalysed.map(({ file }) => stemOf(file)));

        // A .js file declares no properties, and `name` is a word in every file.
        const isLost = (name) => name.test(files[path]) && !name.test(cut);
        if (path.endsWith('.js') || ![/\bmax_?size\b/i, /\btags\b/, /\blid\b/].some(isLost)) return;
        cutsThatLoseAProperty++;
        expect([...unanalysed, ...findings.filter(({ severity }) => severity !== 'info')]).not.toEqual([]);
      }),
      { ...RUNS, numRuns: 200 },
    );
    expect(cutsThatLoseAProperty).toBeGreaterThan(20);
  });
});

test('both languages give the same findings, apart from positional arguments', () =>
  fc.assert(
    fc.asyncProperty(schema, schema, async (a, b) => {
      const python = (await compare('pypi', a, b)).filter((fact) => !fact.includes('parameter-moved'));
      expect(python).toEqual(await compare('npm', a, b));
    }),
    RUNS,
  ));
