// Finds what two releases declare differently, and parses no more than that.
import type { Unanalysed } from '../../report/report.js';
import type { SdkPair } from './compatibility.js';
import { createOwner, isUnreadable, type NestedDeclaration, type Owner, type SourceFile } from './model.js';
import { type NestedTypes, type Sdk, stemOf } from './sdk.js';
import { detached } from './text.js';

type Release = keyof SdkPair;
const RELEASES: readonly Release[] = ['before', 'after'];

/** At least one of the two is present. */
export type Pair<T> = Partial<Record<Release, T>>;

/** Matches things by key as they arrive, so that a declaration may move to another file. */
class Matcher<T> {
  readonly #waiting = new Map<string, Pair<T>>();

  constructor(private readonly onMatch: (before: T, after: T) => void) {}

  add(release: Release, key: string, item: T): void {
    const pair = this.#waiting.get(key) ?? {};
    pair[release] = item;
    if (pair.before && pair.after) {
      this.#waiting.delete(key);
      this.onMatch(pair.before, pair.after);
    } else {
      this.#waiting.set(key, pair);
    }
  }

  unmatched(): Pair<T>[] {
    return [...this.#waiting.values()];
  }
}

/**
 * Calls `compare` with each owner that may have changed, and returns the files that could not be read.
 * A nested type that comes or goes with its holder is left out.
 */
export function pairOwners(
  sdks: SdkPair,
  changed: ReadonlySet<string>,
  compare: (pair: Pair<Owner>) => void,
): Unanalysed[] {
  const unanalysed: Unanalysed[] = [];
  const skip = (path: string, reason: string) => {
    const { tree } = sdks.after.tree.read(path) ? sdks.after : sdks.before;
    unanalysed.push({ file: tree.archivePath(path), reason });
  };
  const guarded = (path: string, work: () => void) => {
    try {
      work();
    } catch (error) {
      if (!isUnreadable(error)) throw error;
      skip(path, `Could not be read: ${error.message}`);
    }
  };

  const owners = new Matcher<Owner>((before, after) =>
    guarded(after.file, () => compare({ before: inFull(before, sdks.before), after: inFull(after, sdks.after) })),
  );
  const nested = new Matcher<{ path: string; declaration: NestedDeclaration }>((before, after) => {
    guarded(after.path, () => compare({ before: before.declaration.read(), after: after.declaration.read() }));
  });

  // Both versions are read before either is used: half of a file would look like removals.
  function pairFile(path: string): void {
    const contents = { before: contentsOf(sdks.before, path), after: contentsOf(sdks.after, path) };
    const isModelled = RELEASES.some(
      (release) => contents[release].types.size > 0 || contents[release].owners.some(({ kind }) => kind !== 'other'),
    );
    if (!isModelled && !sdks.after.reader.generated) skip(path, 'Declares no Pulumi resource, function or type');
    const unchanged = new Set<NestedDeclaration>();
    for (const [key, before] of contents.before.types) {
      const after = contents.after.types.get(key);
      if (before.text === after?.text) unchanged.add(before).add(after);
    }
    for (const release of RELEASES) {
      const { holds, owners: declared, types } = contents[release];
      for (const [key, declaration] of types) {
        if (!unchanged.has(declaration)) nested.add(release, `${holds} ${key}`, { path, declaration });
      }
      const isLoneFile = !contents.before.holds || !contents.after.holds;
      for (const owner of isLoneFile ? declared.map(inBrief) : declared) owners.add(release, ownerKey(owner), owner);
    }
  }

  for (const path of changedSources(sdks, changed, skip)) guarded(path, () => pairFile(path));

  const isExplained = mentionTest(sdks.before, changed);
  for (const pair of owners.unmatched()) {
    if (pair.before?.kind !== 'enum' || !isExplained(pair.before.name)) compare(pair);
  }
  for (const { before } of nested.unmatched()) {
    if (!before || isExplained(before.declaration.name)) continue;
    guarded(before.path, () => compare({ before: before.declaration.read() }));
  }
  return unanalysed;
}

function contentsOf(sdk: Sdk, path: string): { holds?: SourceFile['holds']; owners: Owner[]; types: NestedTypes } {
  const file = sdk.file(path);
  if (!file) return { owners: [], types: new Map() };
  const { holds } = file;
  if (holds === 'input' || holds === 'output') return { holds, owners: [], types: sdk.locateNestedTypes(file, holds) };
  return { holds, owners: sdk.reader.owners(file), types: new Map() };
}

const briefs = new WeakSet<Owner>();

/** A major release can remove tens of thousands of files. What waits for a match must not keep them in memory. */
function inBrief(owner: Owner): Owner {
  const { kind, module, file } = owner;
  if (kind !== 'resource' && kind !== 'function') return owner;
  const [name, deprecation] = [detached(owner.name), owner.deprecation && detached(owner.deprecation)];
  const line = owner.lineAt(owner.offset);
  const brief = createOwner({ kind, module, name, file, deprecation, offset: 0, lineAt: () => line });
  briefs.add(brief);
  return brief;
}

function inFull(owner: Owner, sdk: Sdk): Owner {
  const file = briefs.has(owner) && sdk.file(owner.file);
  return (file && sdk.reader.owners(file).find((candidate) => ownerKey(candidate) === ownerKey(owner))) || owner;
}

/** Hand-written files may repeat a name within a module. */
function ownerKey({ kind, module, name, file }: Owner): string {
  return `${kind} ${kind === 'other' ? file : module} ${name}`;
}

function changedSources(
  { before, after }: SdkPair,
  changed: ReadonlySet<string>,
  skip: (path: string, reason: string) => void,
): string[] {
  const isSource = (path: string) => before.file(path) !== undefined || after.file(path) !== undefined;
  const sources = new Set<string>();
  for (const path of changed) {
    const source = isSource(path) ? path : (after.reader.declaredIn(path) ?? before.reader.declaredIn(path));
    if (source === null) continue;
    if (isSource(source)) sources.add(source);
    // Code that is new to a generated SDK cannot have had callers.
    else if (!after.reader.generated || before.tree.read(path)) skip(path, 'Has no type declarations');
  }
  return [...sources].sort();
}

/** Whatever referred to a type that is gone must have changed as well, and that change is the finding. */
function mentionTest(sdk: Sdk, changed: ReadonlySet<string>): (typeName: string) => boolean {
  const mentioned = new Set<string>();
  const unsearched = sdk.reader.files.filter(({ path }) => changed.has(path));
  return (typeName) => {
    const stem = stemOf(typeName);
    while (!mentioned.has(stem)) {
      const file = unsearched.pop();
      if (!file) return false;
      for (const found of sdk.mentionsInFile(file)) if (!mentioned.has(found)) mentioned.add(detached(found));
    }
    return true;
  };
}
