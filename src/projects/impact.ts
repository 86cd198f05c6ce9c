// A comparison's report, with the lines of a user's program that each finding concerns.
import type { Comparison } from '../compare/compare.js';
import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import { WHOLE_PROJECT } from '../report/impact.js';
import type { Certainty, Finding, Report, Unanalysed, Usage } from '../report/report.js';
import { symbolOf } from '../report/summary.js';
import type { Place } from './program/expression.js';
import type { ProjectFiles } from './program/files.js';
import { PROGRAM_LANGUAGES } from './program/languages.js';
import type { Program } from './program/program.js';
import { quoter } from './program/quote.js';
import { openRepositoryCode } from './program/repository-code.js';
import { inOrder, tracerOf } from './trace.js';

const MAX_SYMBOLS = 10;

/** The comparison's report, with `usages` on every finding and with `project`. The folder may hold many projects. */
export async function withUsages(comparison: Comparison, files: ProjectFiles): Promise<Report> {
  const { language } = ECOSYSTEMS[comparison.report.package.registry];
  return withUsagesIn(comparison, await openRepositoryCode(files).wholeProgram(language));
}

/** The same for programs that have been read. They can be used again for another comparison. */
export async function withUsagesIn(comparison: Comparison, ...programs: Program[]): Promise<Report> {
  const { report } = comparison;
  const tracer = await tracerOf(comparison);
  const traces = programs.map(tracer.trace);
  const quote = quoter(programs);
  const usageAt = ({ file, line }: Place, certainty: Certainty, symbols: readonly string[]): Usage => {
    return {
      file,
      line,
      certainty,
      symbols: [...new Set(symbols)].slice(0, MAX_SYMBOLS),
      source: quote({ file, line }),
    };
  };
  const usagesOf = (finding: Finding) =>
    inOrder(traces.flatMap(({ hits }) => hits.get(finding) ?? [])).map((hit) =>
      usageAt(hit, hit.certainty, hit.sites.map(symbolOf)),
    );
  const usesOf = (entry: Unanalysed) =>
    inOrder(traces.flatMap(({ unanalysed }) => unanalysed.get(entry) ?? [])).map((use) =>
      usageAt(use, 'possible', use.names),
    );

  const files = programs.flatMap((program) => program.files).length;
  const isImported = traces.some(({ imports }) => imports.length > 0);
  const gaps = traces.flatMap((trace) => trace.gaps);
  if (!isImported) {
    const { label } = PROGRAM_LANGUAGES[ECOSYSTEMS[report.package.registry].language];
    const reason =
      files === 0 ? `The project has no ${label} files` : `No file of the project imports ${tracer.importName}`;
    gaps.unshift({ file: WHOLE_PROJECT, reason });
  }
  return {
    ...report,
    findings: report.findings.map((finding) => ({ ...finding, usages: usagesOf(finding) })),
    // Where the package is never imported, `usages` is left out: an empty list would read as "no use found".
    unanalysed: report.unanalysed.map((entry) => (isImported ? { ...entry, usages: usesOf(entry) } : entry)),
    project: { files, unanalysed: gaps },
  };
}
