// A major release can remove tens of thousands of files. What waits for a match must not keep them in memory.
import { createOwner, type Owner, ownerKey, type SourceFile } from './model.js';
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

/** Gives back the whole of a brief that has only moved. */
export function rereader(sdk: Sdk): (owner: Owner) => Owner {
  // A file of several owners is kept, or it would be read again for each.
  const kept = new Map<SourceFile, Map<string, Owner>>();
  return (owner) => {
    const file = owner.offset === NOWHERE && sdk.file(owner.file);
    if (!file) return owner;
    const owners = kept.get(file) ?? new Map(sdk.reader.owners(file).map((each) => [ownerKey(each), each]));
    if (owners.size > 1) kept.set(file, owners);
    return owners.get(ownerKey(owner)) ?? owner;
  };
}
