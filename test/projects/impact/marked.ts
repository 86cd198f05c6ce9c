// A small provider in two releases, and programs that say on each line what should be found there.

import { listProject } from '../../../src/projects/program/files.js';
import { openRepositoryCode } from '../../../src/projects/program/repository-code.js';
import { programsUnder } from '../../../src/projects/programs-under.js';
import { traceProgram } from '../../../src/projects/trace.js';
import { symbolOf } from '../../../src/report/summary.js';
import { generate } from '../../compare/api/generator.js';
import { compare, npmPackage, wheelPackage } from '../../compare/packages.js';
import { scratchFolder } from '../../support/scratch.js';
import { withUsages } from './with-usages.js';

const schema = (old) => {
  const gone = (properties) => (old ? properties : {});
  return {
    resources: {
      Box: {
        inputs: { name: 'string?', lids: 'list<Lid>?', tier: 'Tier?', ...gone({ oldSize: 'string?' }) },
        outputs: { name: 'string', lids: 'list<Lid>', weight: old ? 'number' : 'string', ...gone({ oldId: 'string' }) },
      },
      Crate: {
        inputs: { name: 'string?', oldSize: 'string?', zone: old ? 'string?' : 'string' },
        outputs: { oldId: 'string' },
      },
      Bag: { inputs: { color: { type: 'string?', default: old ? 'red' : 'blue' } }, outputs: { name: 'string' } },
      ...gone({ Barrel: { inputs: { hoop: 'Hoop?' }, outputs: { name: 'string' } } }),
    },
    functions: {
      getBox: {
        inputs: { ...(old ? {} : { archived: 'boolean?' }), name: 'string?', ...gone({ oldKey: 'string?' }) },
        outputs: { name: 'string', ...gone({ oldPath: 'string' }) },
      },
    },
    types: {
      Lid: { name: 'string?', hinge: 'Hinge?' },
      Hinge: { name: 'string?', inner: 'Hinge?', ...gone({ oldPin: 'string?' }) },
      ...gone({ Hoop: { name: 'string?' } }),
    },
    enums: { Tier: { Gold: 'gold', ...gone({ Tin: 'tin' }) } },
    config: { host: 'string', ...gone({ oldToken: 'string' }) },
  };
};

/** The old and the new archive of `@acme/widget` or `pulumi-widget`, which is imported as `pulumi_demo`. */
export function releases(registry, before = {}, after = {}) {
  const pack = registry === 'npm' ? npmPackage : wheelPackage;
  return [
    pack('1.0.0', { ...generate(registry, schema(true)), ...before }),
    pack('2.0.0', { ...generate(registry, schema(false)), ...after }),
  ];
}

export async function reportOn(registry, files, ...extraFiles) {
  return withUsages(await compare(...releases(registry, ...extraFiles)), listProject(scratchFolder(files)));
}

const comparisons = new Map();

/** `schemaOf(old)` gives the provider's schema. Each comparison is made once. */
export function comparisonOf(registry, schemaOf = schema) {
  const pack = registry === 'npm' ? npmPackage : wheelPackage;
  const known = comparisons.get(schemaOf) ?? {};
  comparisons.set(schemaOf, known);
  known[registry] ??= compare(
    pack('1.0.0', generate(registry, schemaOf(true))),
    pack('2.0.0', generate(registry, schemaOf(false))),
  );
  return known[registry];
}

/** The hits and the gaps of all the programs in a folder. */
export async function searched(registry, files, schemaOf) {
  const comparison = await comparisonOf(registry, schemaOf);
  const { programs, gaps } = await programsUnder(
    openRepositoryCode(listProject(scratchFolder(files))),
    comparison.report.package,
  );
  const traces = await Promise.all(programs.map((program) => traceProgram(comparison, program)));
  return {
    hits: traces.flatMap(({ hits }) => [...hits.values()].flat()),
    gaps: [...gaps, ...traces.flatMap((trace) => trace.gaps)].map(({ file, reason }) => `${file}: ${reason}`),
  };
}

const MARK = / +(?:\/\/|#) (?:certain|possible) .*$/gm;

/**
 * The files with their marks written anew from what was found: `// certain Box.oldSize`. A line with certain usages
 * shows only those.
 */
export async function remarked(registry, files, schemaOf) {
  const { hits, gaps } = await searched(registry, files, schemaOf);
  if (gaps.length > 0) throw new Error(gaps.join('\n'));
  const usages = hits.map((hit) => ({ ...hit, symbols: hit.sites.map(symbolOf) }));
  const remark = (file, text, line) => {
    const here = usages.filter((usage) => usage.file === file && usage.line === line);
    const certainty = here.some((usage) => usage.certainty === 'certain') ? 'certain' : 'possible';
    const symbols = new Set(here.filter((usage) => usage.certainty === certainty).flatMap((usage) => usage.symbols));
    const comment = /\.(?:py|yaml)$/.test(file) ? '#' : '//';
    return here.length > 0 ? `${text} ${comment} ${certainty} ${[...symbols].sort().join(' ')}` : text;
  };
  return Object.fromEntries(
    Object.entries(files).map(([file, text]) => [
      file,
      text
        .replace(MARK, '')
        .split('\n')
        .map((line, index) => remark(file, line, index + 1))
        .join('\n'),
    ]),
  );
}
