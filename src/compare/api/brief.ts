// A major release can remove tens of thousands of files. What waits for a match must not keep them in memory.
import { createOwner, type Owner, ownerKey } from './model.js';
import type { Sdk } from './sdk.js';
import { detached } from './text.js';

/** A brief has a line, but no text for an offset to lie in. */
const NOWHERE = -1;

/** Enough of an owner to report that it came or went. */
export function inBrief(owner: Owner): Owner {
  const { kind, module, file } = owner;
  if (kind === 'other' || kind === 'config') return owner;
  const [name, deprecation] = [detached(owner.name), owner.deprecation && detached(owner.deprecation)];
  const line = owner.lineAt(owner.offset);
  return createOwner({ kind, module, name, file, deprecation, offset: NOWHERE, lineAt: () => line });
}

/** Gives back the whole of a brief that has only moved. A file's owners move together, so the last file is kept. */
export function rereader(sdk: Sdk): (owner: Owner) => Owner {
  let last = { path: '', owners: new Map<string, Owner>() };
  return (owner) => {
    const file = owner.offset === NOWHERE && sdk.file(owner.file);
    if (!file) return owner;
    if (last.path !== file.path) {
      last = { path: file.path, owners: new Map(sdk.reader.owners(file).map((each) => [ownerKey(each), each])) };
    }
    return last.owners.get(ownerKey(owner)) ?? owner;
  };
}
