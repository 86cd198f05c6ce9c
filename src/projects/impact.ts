// Which findings of a comparison concern a user's program, and on which lines.
import { join } from 'node:path';
import type { Comparison } from '../compare/compare.js';
import type { RegistryName } from '../ecosystems/ecosystems.js';
import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import { WHOLE_PROJECT } from '../report/impact.js';
import type { Finding, Report, Unanalysed, Usage } from '../report/report.js';
import { concernOf, hasEffect, RULES } from '../report/rules.js';
import { openSdk } from '../sdk/sdk.js';
import { readTextFile } from '../support/text-file.js';
import { type Literal, type Module, type Place, TOO_DEEP } from './program/expression.js';
import { type ProjectFiles, unreadable } from './program/files.js';
import type { Alias } from './program/imports.js';
import { followProgram } from './usage/flow.js';
import { type Hit, Ledger } from './usage/ledger.js';
import { SdkIndex } from './usage/sdk-index.js';
import { UnanalysedFiles } from './usage/unanalysed.js';

const LANGUAGES = {
  npm: { name: 'TypeScript or JavaScript', load: async () => (await import('./program/typescript.js')).readTypeScript },
  pypi: { name: 'Python', load: async () => (await import('./program/python.js')).readPython },
} satisfies Record<RegistryName, { name: string; load(): Promise<(file: string, text: string) => Module> }>;

const MAX_SOURCE_LENGTH = 200;
const MAX_SYMBOLS = 10;

/** The comparison's report, with `usages` on every finding and with `project`. */
export async function withUsages({ report, trees }: Comparison, project: ProjectFiles): Promise<Report> {
  const { registry } = report.package;
  const { language } = ECOSYSTEMS[registry];
  const sdks = { before: await openSdk(language, trees.before), after: await openSdk(language, trees.after) };
  const sdk = new SdkIndex(sdks, report.package);
  const ledger = new Ledger(report.findings, sdk, new UnanalysedFiles(report.unanalysed, sdks));
  const program = await readProgram(project, registry, sdk.provider);
  const { imports, gaps } = followProgram(program, sdk, ledger);

  const { length: files } = project.sources[registry];
  const unanalysed = [...project.unread, ...program.problems, ...gaps];
  if (imports.length === 0) {
    const reason =
      files === 0
        ? `The project has no ${LANGUAGES[registry].name} files`
        : `No file of the project imports ${sdk.importName}`;
    unanalysed.unshift({ file: WHOLE_PROJECT, reason });
  }
  const anyUse = imports.map(({ file, line }): Hit => ({ file, line, certainty: 'possible', symbols: new Set() }));
  const usagesOf = (hits: Hit[]): Usage[] =>
    hits
      .toSorted((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1))
      .map(({ file, line, certainty, symbols }) => {
        return {
          file,
          line,
          certainty,
          symbols: [...symbols].slice(0, MAX_SYMBOLS),
          source: program.sourceAt({ file, line }),
        };
      });
  return {
    ...report,
    findings: report.findings.map((finding) => ({
      ...finding,
      usages: usagesOf([...ledger.hitsOf(finding), ...(concernsEveryUser(finding) ? anyUse : [])]),
    })),
    // An empty list would read as "no use found".
    unanalysed: report.unanalysed.map((entry) =>
      imports.length > 0 ? { ...entry, usages: usagesOf(ledger.unanalysed.usesOf(entry) ?? anyUse) } : entry,
    ),
    project: { files, unanalysed },
  };
}

/** A setting's default applies to every resource that has no explicit provider. */
function concernsEveryUser({ rule, severity, sites }: Finding): boolean {
  if (RULES[rule].area === 'packaging') return severity !== 'info';
  const changesDefault = hasEffect(rule, 'behaves') && concernOf(rule) === 'omit';
  return concernOf(rule) === 'any' || (changesDefault && sites.some((site) => site.ownerKind === 'config'));
}

async function readProgram(project: ProjectFiles, registry: RegistryName, provider: string) {
  const { folder, sources, stackFiles, nodeConfigs } = project;
  const texts = new Map<string, string>();
  const problems: Unanalysed[] = [];

  function readEach<Result extends { problem?: string }>(
    files: string[],
    read: (file: string, text: string) => Result,
  ) {
    return files.flatMap((file) => {
      try {
        const text = readTextFile(join(folder, file)).replace(/\r\n?/g, '\n');
        texts.set(file, text);
        const result = read(file, text);
        if (result.problem) problems.push({ file, reason: result.problem });
        return [result];
      } catch (error) {
        problems.push({ file, reason: error instanceof RangeError ? TOO_DEEP : unreadable(error) });
        return [];
      }
    });
  }

  const modules = readEach(sources[registry], await LANGUAGES[registry].load());
  let aliases: Alias[] = [];
  if (registry === 'npm') {
    const { readAliases } = await import('./program/aliases.js');
    aliases = readEach(nodeConfigs, (file, text) => readAliases(folder, file, text)).flatMap((file) => file.aliases);
  }
  let settings: Literal[] = [];
  if (stackFiles.length > 0) {
    const { readStackFile } = await import('./program/stack-file.js');
    settings = readEach(stackFiles, (file, text) => readStackFile(file, text, provider)).map((file) => file.settings);
  }

  const lines = new Map<string, string[]>();
  function sourceAt({ file, line }: Place): string {
    if (!lines.has(file)) lines.set(file, texts.get(file)?.split('\n') ?? []);
    const source = lines.get(file)?.[line - 1]?.trim() ?? '';
    // A setting's value may be a secret, so only its key is quoted.
    return (stackFiles.includes(file) ? (/^(?:- )?\S+:(?=\s|$)/.exec(source)?.[0] ?? '') : source).slice(
      0,
      MAX_SOURCE_LENGTH,
    );
  }
  return { modules, aliases, settings, problems, sourceAt };
}
