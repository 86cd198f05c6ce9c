// A major release can remove tens of thousands of files. What waits for a match must not keep them in memory.
import { createDeclaration, type Declaration, declarationKey } from '../../sdk/model.js';
import type { SourceFile } from '../../sdk/reader.js';
import type { Sdk } from '../../sdk/sdk.js';
import { copyString } from '../../support/text.js';

/** A brief has a line, but no text for an offset to lie in. */
const NOWHERE = -1;

/** Enough of an owner to report that it came or went. */
export function stubOf(owner: Declaration): Declaration {
  const { kind, module, file } = owner;
  if (kind === 'other' || kind === 'config') return owner;
  const [name, deprecation] = [copyString(owner.name), owner.deprecation && copyString(owner.deprecation)];
  const line = owner.lineAt(owner.offset);
  return createDeclaration({ kind, module, name, file, deprecation, offset: NOWHERE, lineAt: () => line });
}

/** Gives back the whole of a brief that has only moved. */
export function rereader(sdk: Sdk): (owner: Declaration) => Declaration {
  // A file of several owners is kept, or it would be read again for each.
  const kept = new Map<SourceFile, Map<string, Declaration>>();
  return (owner) => {
    const file = owner.offset === NOWHERE && sdk.file(owner.file);
    if (!file) return owner;
    const owners = kept.get(file) ?? new Map(sdk.reader.declarations(file).map((each) => [declarationKey(each), each]));
    if (owners.size > 1) kept.set(file, owners);
    return owners.get(declarationKey(owner)) ?? owner;
  };
}
