// Which findings of a comparison concern a user's program, and on which lines.
import type { Comparison } from '../compare/compare.js';
import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import { WHOLE_PROJECT } from '../report/impact.js';
import type { Finding, Report, Usage } from '../report/report.js';
import { concernOf, hasEffect, RULES } from '../report/rules.js';
import { openSdk } from '../sdk/sdk.js';
import { remember } from '../support/collections.js';
import type { Place } from './program/expression.js';
import type { ProjectFiles } from './program/files.js';
import { PROGRAM_LANGUAGES } from './program/languages.js';
import { isStackFile, type Program, readProgram } from './program/program.js';
import { followProgram } from './usage/flow.js';
import { type Hit, hitAt } from './usage/hit.js';
import { UsageRecorder } from './usage/recorder.js';
import { SdkIndex } from './usage/sdk-index.js';
import { SdkUse } from './usage/sdk-use.js';
import { TrackedSites } from './usage/tracked-sites.js';
import { UnanalysedFiles } from './usage/unanalysed.js';

const MAX_SOURCE_LENGTH = 200;
const MAX_SYMBOLS = 10;

/** The comparison's report, with `usages` on every finding and with `project`. */
export async function withUsages(comparison: Comparison, project: ProjectFiles): Promise<Report> {
  const { language } = ECOSYSTEMS[comparison.report.package.registry];
  return withUsagesIn(comparison, await readProgram(project, language));
}

/** The same for a program that has been read, in the package's language. It can be used again for another comparison. */
export async function withUsagesIn({ report, trees }: Comparison, program: Program): Promise<Report> {
  const { language } = program;
  const { label, conventions } = PROGRAM_LANGUAGES[language];
  const sdks = { before: await openSdk(language, trees.before), after: await openSdk(language, trees.after) };
  const sdk = new SdkIndex(sdks, report.package, conventions);
  const recorder = new UsageRecorder(new UnanalysedFiles(report.unanalysed, sdks));
  const { imports, gaps } = followProgram(program, new SdkUse(sdk, new TrackedSites(report.findings, sdk), recorder));

  const files = program.fileCount;
  const unanalysed = [...problemsFor(sdk.provider, program), ...gaps];
  if (imports.length === 0) {
    const reason =
      files === 0 ? `The project has no ${label} files` : `No file of the project imports ${sdk.importName}`;
    unanalysed.unshift({ file: WHOLE_PROJECT, reason });
  }
  const anyUse = imports.map((at) => hitAt(at, 'possible'));
  const quote = quoter(program);
  const usagesOf = (hits: Hit[]): Usage[] =>
    hits
      .toSorted((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1))
      .map(({ file, line, certainty, symbols }) => {
        return {
          file,
          line,
          certainty,
          symbols: [...symbols].slice(0, MAX_SYMBOLS),
          source: quote({ file, line }),
        };
      });
  return {
    ...report,
    findings: report.findings.map((finding) => ({
      ...finding,
      usages: usagesOf([...recorder.hitsOf(finding), ...(concernsEveryUser(finding) ? anyUse : [])]),
    })),
    // Where the package is never imported, `usages` is left out: an empty list would read as "no use found".
    unanalysed: report.unanalysed.map((entry) =>
      imports.length > 0 ? { ...entry, usages: usagesOf(recorder.unanalysed.usesOf(entry) ?? anyUse) } : entry,
    ),
    project: { files, unanalysed },
  };
}

/** Whether importing the package is enough. A setting's default counts: it applies to each resource without a provider. */
function concernsEveryUser({ rule, severity, sites }: Finding): boolean {
  if (RULES[rule].area === 'packaging') return severity !== 'info';
  const changesDefault = hasEffect(rule, 'behaves') && concernOf(rule) === 'omit';
  return concernOf(rule) === 'any' || (changesDefault && sites.some((site) => site.ownerKind === 'config'));
}

/** A broken stack file that never names the provider can hide none of its settings. */
function problemsFor(provider: string, { problems, texts }: Program) {
  const isHarmless = (file: string) => isStackFile(file) && texts.get(file)?.includes(`${provider}:`) === false;
  return problems.filter(({ file }) => !isHarmless(file));
}

/** Gives the text of a line, as a usage shows it. */
function quoter({ texts }: Program): (at: Place) => string {
  const linesByFile = new Map<string, string[]>();
  return ({ file, line }) => {
    const lines = remember(linesByFile, file, () => texts.get(file)?.split('\n') ?? []);
    const text = lines[line - 1]?.trim() ?? '';
    // A setting's value may be a secret, so only its key is quoted: `aws:region:` or `- name:`.
    const shown = isStackFile(file) ? (/^(?:- )?\S+:(?=\s|$)/.exec(text)?.[0] ?? '') : text;
    return shown.slice(0, MAX_SOURCE_LENGTH);
  };
}
