// A major release can remove tens of thousands of files. A declaration keeps its whole file in memory, so one that
// must wait to see whether it has only moved does so as a stub.
import { copyString } from '../support/text.js';
import { adviceOn } from './doc-comments/deprecation.js';
import { createDeclaration, type Declaration, declarationKey } from './model.js';
import type { Sdk } from './sdk.js';

/** Enough of a declaration to report that it came or went. */
export interface DeclarationStub extends Pick<Declaration, 'kind' | 'module' | 'name' | 'file' | 'deprecation'> {
  line: number;
}

/** Settings and hand-written exports stay whole: they are few, and more is said of them when they go. */
export function stubOf(declaration: Declaration): Declaration | DeclarationStub {
  const { kind, module, name, file, offset, lineAt } = declaration;
  if (kind === 'other' || kind === 'config') return declaration;
  const deprecation = adviceOn(declaration);
  const copies = { name: copyString(name), deprecation: deprecation && copyString(deprecation) };
  return { kind, module, file, line: lineAt(offset), ...copies };
}

/** A stub as a declaration that has no members. */
export function asDeclaration(waiting: Declaration | DeclarationStub): Declaration {
  if (!('line' in waiting)) return waiting;
  const { line, ...facts } = waiting;
  return createDeclaration({ ...facts, offset: 0, lineAt: () => line });
}

/** Gives the function that reads a stub's whole declaration again. */
export function declarationReloader(sdk: Sdk): (waiting: Declaration | DeclarationStub) => Declaration {
  // A file of several declarations is kept, or it would be read again for each.
  const kept = new Map<string, Map<string, Declaration>>();
  return (waiting) => {
    const file = 'line' in waiting && sdk.file(waiting.file);
    if (!file) return asDeclaration(waiting);
    const inFile =
      kept.get(file.path) ?? new Map(sdk.reader.declarations(file).map((each) => [declarationKey(each), each]));
    if (inFile.size > 1) kept.set(file.path, inFile);
    return inFile.get(declarationKey(waiting)) ?? asDeclaration(waiting);
  };
}
