import { remember } from '../../support/collections.js';
import type { Place } from './expression.js';
import type { Program } from './program.js';
import { isStackFile } from './stack-file.js';

const MAX_SOURCE_LENGTH = 200;
const PROGRAM_SECTION = /^(?:resources|variables|outputs|components):/i;

/** Gives the text of a line, as a usage shows it. */
export function quoter(programs: readonly Program[]): (at: Place) => string {
  const linesByFile = new Map<string, string[]>();
  const linesOf = (file: string) =>
    remember(linesByFile, file, () => programs.flatMap(({ texts }) => texts.get(file) ?? [])[0]?.split('\n') ?? []);
  /** A YAML program shares its file with settings. */
  const isSetting = (file: string, line: number) =>
    isStackFile(file) &&
    !PROGRAM_SECTION.test(linesOf(file).findLast((text, index) => index < line && /^[^\s#]/.test(text)) ?? '');
  return ({ file, line }) => {
    const text = linesOf(file)[line - 1]?.trim() ?? '';
    // A setting's value may be a secret, so only its key is quoted: `aws:region:` or `- name:`.
    const shown = isSetting(file, line) ? (/^(?:- )?\S+:(?=\s|$)/.exec(text)?.[0] ?? '') : text;
    return shown.slice(0, MAX_SOURCE_LENGTH);
  };
}
