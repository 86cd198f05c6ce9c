import { remember } from '../../support/collections.js';
import type { Place } from './expression.js';
import type { Program } from './program.js';
import { isStackFile } from './stack-file.js';

const MAX_SOURCE_LENGTH = 200;

/** Gives the text of a line, as a usage shows it. */
export function quoter(programs: readonly Program[]): (at: Place) => string {
  const linesByFile = new Map<string, string[]>();
  const linesOf = (file: string) => programs.flatMap(({ texts }) => texts.get(file) ?? [])[0]?.split('\n') ?? [];
  return ({ file, line }) => {
    const text = remember(linesByFile, file, () => linesOf(file))[line - 1]?.trim() ?? '';
    // A setting's value may be a secret, so only its key is quoted: `aws:region:` or `- name:`.
    const shown = isStackFile(file) ? (/^(?:- )?\S+:(?=\s|$)/.exec(text)?.[0] ?? '') : text;
    return shown.slice(0, MAX_SOURCE_LENGTH);
  };
}
