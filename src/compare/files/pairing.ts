import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { bytesOf, sameContent } from '../../archives/content.js';
import type { Entry } from '../../archives/entry.js';
import { groupBy } from '../../support/collections.js';
import type { Release } from '../release.js';

/** One file in the two releases. Either side may be missing, never both. */
export type FilePair = { before: Entry; after: Entry | undefined } | { before: undefined; after: Entry };

/** The files that were added, removed, changed or renamed, in the order of their paths. */
export function pairFiles(from: Release, to: Release): FilePair[] {
  const pairs: FilePair[] = [];
  const retyped = new Set<string>();
  let [removed, added] = [from.archive.entries, to.archive.entries];

  /** Pairs the files that are left and have the same key. A link never pairs with a file. */
  function pairBy(keyOf: (entry: Entry, release: Release) => string | undefined): void {
    const fullKey = (entry: Entry, release: Release) => {
      const key = retyped.has(entry.path) ? undefined : keyOf(entry, release);
      return key !== undefined && entry.kind === 'symlink' ? `${key}\0` : key;
    };
    const waiting = groupBy(removed.toReversed(), (entry) => fullKey(entry, from));
    waiting.delete(undefined);
    const taken = new Set<Entry>();
    added = added.filter((after) => {
      const before = waiting.get(fullKey(after, to))?.pop();
      if (!before) return true;
      taken.add(before);
      const untouched = before.path === after.path && before.kind === after.kind && sameContent(before, after);
      if (!untouched) pairs.push({ before, after });
      return false;
    });
    removed = removed.filter((entry) => !taken.has(entry));
  }

  pairBy(({ path }) => path);
  // A path that is still on both sides changed between link and file. Git takes that only as a removal and an addition.
  const oldPaths = new Set(removed.map(({ path }) => path));
  for (const { path } of added) if (oldPaths.has(path)) retyped.add(path);
  // What is left may have been renamed: first by a version in its path, then with its content unchanged.
  pairBy(({ path }, release) => withoutVersions(release.innerPath(path)));
  const digestOf = digester(removed, added);
  pairBy((entry) => digestOf(entry)?.concat(posix.basename(entry.path)));
  pairBy(digestOf);

  for (const before of removed) pairs.push({ before, after: undefined });
  for (const after of added) pairs.push({ before: undefined, after });
  const placeOf = (pair: FilePair) =>
    pair.after ? to.innerPath(pair.after.path) : from.innerPath(pair.before?.path ?? '');
  return pairs
    .map((pair) => ({ pair, place: placeOf(pair) }))
    .sort((a, b) => (a.place < b.place ? -1 : Number(a.place > b.place)))
    .map(({ pair }) => pair);
}

/** Python's metadata folders carry the version, as in `w-1.0.dist-info/`. A wheel's METADATA is an sdist's PKG-INFO. */
function withoutVersions(path: string): string {
  return path
    .replace(/^[^/]+\.dist-info\/METADATA$/, 'PKG-INFO')
    .replace(/^(?:src\/)?[^/]+\.(?:dist|egg)-info\//, '.info/')
    .replace(/^[^/]+-[^/]+\.data\//, '.data/');
}

/** Hashes only the files that could have moved: those whose size occurs on both sides. Empty files are never renames. */
function digester(removed: readonly Entry[], added: readonly Entry[]): (entry: Entry) => string | undefined {
  const sizesOf = (entries: readonly Entry[]) => new Set(entries.map(({ content }) => content.size));
  const [oldSizes, newSizes] = [sizesOf(removed), sizesOf(added)];
  const digests = new Map<Entry, string>();
  for (const entry of [...removed, ...added]) {
    const { size } = entry.content;
    if (size > 0 && oldSizes.has(size) && newSizes.has(size))
      digests.set(entry, hash('sha256', bytesOf(entry), 'base64'));
  }
  return (entry) => digests.get(entry);
}
