// A project's code in one language, parsed. It knows of no package and is never changed, so it can be analysed for many.
import type { Language } from '../../ecosystems/ecosystems.js';
import type { Unanalysed } from '../../report/report.js';
import { type Literal, type Module, TOO_DEEP } from './expression.js';
import { type ProjectFiles, readProjectText, whyUnreadable } from './files.js';
import type { ImportAlias } from './imports.js';
import { PROGRAM_LANGUAGES } from './languages.js';
import { readStackFile } from './stack-file.js';

export interface Program {
  readonly language: Language;
  /** How many files of code there are, including those that could not be read. */
  readonly fileCount: number;
  readonly modules: readonly Module[];
  readonly aliases: readonly ImportAlias[];
  /** The `config` of each stack file, with keys such as `aws:region`. */
  readonly settings: readonly Literal[];
  /** The text of each file of code and each stack file. */
  readonly texts: ReadonlyMap<string, string>;
  /** The folders and files that could not be read in full. */
  readonly problems: readonly Unanalysed[];
}

/** `Pulumi.yaml` or `Pulumi.dev.yaml`, in any folder. */
export function isStackFile(path: string): boolean {
  return /(?:^|\/)Pulumi\.(?:[^/]+\.)?ya?ml$/.test(path);
}

export async function readProgram(project: ProjectFiles, language: Language): Promise<Program> {
  const { sourcesOf, configsOf, loadReader } = PROGRAM_LANGUAGES[language];
  const texts = new Map<string, string>();
  const problems = [...project.unread];

  function textOf(file: string): string {
    const text = readProjectText(project, file);
    texts.set(file, text);
    return text;
  }

  function readEach<Result extends { problem?: string }>(files: string[], read: (file: string) => Result): Result[] {
    return files.flatMap((file) => {
      try {
        const result = read(file);
        if (result.problem) problems.push({ file, reason: result.problem });
        return [result];
      } catch (error) {
        problems.push({ file, reason: error instanceof RangeError ? TOO_DEEP : whyUnreadable(error) });
        return [];
      }
    });
  }

  const sources = sourcesOf(project);
  const { readModule, readAliases } = await loadReader();
  const modules = readEach(sources, (file) => readModule(file, textOf(file)));
  const aliasFiles = readAliases ? readEach(configsOf(project, sources), (file) => readAliases(project, file)) : [];
  const stackFiles = readEach(project.paths.filter(isStackFile), (file) => readStackFile(file, textOf(file)));
  return {
    language,
    fileCount: sources.length,
    modules,
    aliases: aliasFiles.flatMap(({ aliases }) => aliases),
    settings: stackFiles.map(({ settings }) => settings),
    texts,
    problems,
  };
}
