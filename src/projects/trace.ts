// Which lines of a program each finding of a comparison concerns.
import type { Comparison } from '../compare/compare.js';
import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import type { Finding, Site, Unanalysed } from '../report/report.js';
import { concernOf, hasEffect, RULES } from '../report/rules.js';
import { openSdk } from '../sdk/sdk.js';
import type { Place } from './program/expression.js';
import { PROGRAM_LANGUAGES } from './program/languages.js';
import type { Program } from './program/program.js';
import { isStackFile } from './program/stack-file.js';
import { followProgram } from './usage/flow.js';
import { handWrittenHits, handWrittenSites, wordFinder } from './usage/hand-written.js';
import type { Hit, UnanalysedUse } from './usage/hit.js';
import { UsageRecorder } from './usage/recorder.js';
import { SdkIndex } from './usage/sdk-index.js';
import { SdkUse } from './usage/sdk-use.js';
import { TrackedSites } from './usage/tracked-sites.js';
import { UnanalysedFiles } from './usage/unanalysed.js';

/** Lines are in the order of their files and numbers. */
export interface Trace {
  /** The lines that import the package. Without any, finding no use says nothing. */
  imports: Place[];
  /** Has only the findings that concern a line. */
  hits: Map<Finding, Hit[]>;
  /** Has only those of the report's unanalysed files that the program may use. */
  unanalysed: Map<Unanalysed, UnanalysedUse[]>;
  /** The program's files and imports that may hide a use. */
  gaps: Unanalysed[];
}

export interface Tracer {
  /** What a program imports to use the package. */
  importName: string;
  /** What the provider's settings and types start with. */
  provider: string;
  trace(program: Program): Trace;
}

const tracers = new WeakMap<Comparison['report'], Promise<Tracer>>();

/** A comparison's SDKs are opened and its sites indexed once, for any number of programs. */
export function tracerOf(comparison: Comparison): Promise<Tracer> {
  const tracer = tracers.get(comparison.report) ?? openTracer(comparison);
  tracers.set(comparison.report, tracer);
  return tracer;
}

export async function traceProgram(comparison: Comparison, program: Program): Promise<Trace> {
  return (await tracerOf(comparison)).trace(program);
}

async function openTracer({ report, trees }: Comparison): Promise<Tracer> {
  const { language } = ECOSYSTEMS[report.package.registry];
  const sdks = { before: await openSdk(language, trees.before), after: await openSdk(language, trees.after) };
  const sdk = new SdkIndex(sdks, report.package, PROGRAM_LANGUAGES[language].conventions);
  const tracked = new TrackedSites(report.findings, sdk);
  const unanalysedFiles = new UnanalysedFiles(
    [...report.unanalysed, ...report.findings.flatMap(handWrittenSites)],
    sdks,
  );

  function trace(program: Program): Trace {
    // A YAML program talks to the provider without its SDK.
    const usesSdk = program.language !== 'yaml';
    const recorder = new UsageRecorder(unanalysedFiles);
    const { imports, gaps, linkedTo } = followProgram(program, new SdkUse(sdk, tracked, recorder, !usesSdk));
    const places = inOrder(imports.map(({ file, line }) => ({ file, line })));
    const anyUse = places.map((at): Hit => ({ ...at, certainty: 'possible', sites: [] }));
    const concernsAnyUse = (finding: Finding) => changesSettingDefault(finding) || (usesSdk && concernsSdk(finding));
    const usable = report.unanalysed.filter((entry) => usesSdk || !unanalysedFiles.isHandWritten(entry));
    const usesOf = (entry: Unanalysed | Site) =>
      unanalysedFiles.usesOf(entry) ?? places.map((at) => ({ ...at, names: [] }));
    const isWritten = wordFinder(program, linkedTo);
    const hitsOf = (finding: Finding) => [
      ...recorder.hitsOf(finding),
      ...(usesSdk ? handWrittenHits(finding, usesOf, isWritten) : []),
      ...(concernsAnyUse(finding) ? anyUse : []),
    ];
    return {
      imports: places,
      hits: linesByKey(report.findings, hitsOf),
      unanalysed: linesByKey(usable, usesOf),
      gaps: [...problemsFor(sdk.provider, program), ...gaps],
    };
  }
  return { importName: sdk.importName, provider: sdk.provider, trace };
}

function linesByKey<Key, Line extends Place>(keys: Key[], linesOf: (key: Key) => Line[]): Map<Key, Line[]> {
  return new Map(keys.map((key) => [key, inOrder(linesOf(key))] as const).filter(([, lines]) => lines.length > 0));
}

export function inOrder<Line extends Place>(lines: Line[]): Line[] {
  return lines.toSorted((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

/** Whether importing the package is enough for the finding to concern a program. */
function concernsSdk({ rule, severity }: Finding): boolean {
  return RULES[rule].area === 'packaging' ? severity !== 'info' : concernOf(rule) === 'any';
}

/** A setting's default applies to each resource without a provider. */
function changesSettingDefault({ rule, sites }: Finding): boolean {
  return hasEffect(rule, 'behaves') && concernOf(rule) === 'omit' && sites.some((site) => site.ownerKind === 'config');
}

/** A broken YAML file that never names the provider can hide none of its settings or types. */
function problemsFor(provider: string, { problems, texts }: Program): Unanalysed[] {
  const isHarmless = (file: string) => {
    const text = isStackFile(file) && texts.get(file);
    return text && !text.includes(`${provider}:`) && !text.includes(`:${provider}`);
  };
  return problems.filter(({ file }) => !isHarmless(file));
}
