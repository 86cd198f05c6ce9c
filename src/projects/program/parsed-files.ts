// Reads and parses each file once, however many programs hold it.
import type { Unanalysed } from '../../report/report.js';
import { remember } from '../../support/collections.js';
import { TOO_DEEP } from './expression.js';
import { type ProjectFiles, readProjectText, whyUnreadable } from './files.js';
import { digestOfText } from './program.js';

export interface ParsedFile<Content> {
  file: string;
  text: string;
  digest: string;
  /** Undefined where nothing of the file could be read. */
  content: Content | undefined;
  problem: string | undefined;
}

export type FileParser<Content> = (file: string) => ParsedFile<Content>;

export function parsingOnce<Content extends { problem?: string }>(
  files: ProjectFiles,
  parse: (file: string, text: string) => Content,
): FileParser<Content> {
  const parsed = new Map<string, ParsedFile<Content>>();
  function read(file: string): ParsedFile<Content> {
    let text = '';
    try {
      text = readProjectText(files, file);
      const content = parse(file, text);
      return { file, text, digest: digestOfText(text), content, problem: content.problem };
    } catch (error) {
      const problem = error instanceof RangeError ? TOO_DEEP : whyUnreadable(error);
      return { file, text, digest: digestOfText(text), content: undefined, problem };
    }
  }
  return (file) => remember(parsed, file, () => read(file));
}

export function problemsOf(parsed: ParsedFile<unknown>[]): Unanalysed[] {
  return parsed.flatMap(({ file, problem }) => (problem ? [{ file, reason: problem }] : []));
}
