import { bytesOf } from '../../archives/content.js';
import type { Entry } from '../../archives/entry.js';
import type { Finding } from '../../report/report.js';
import { isBinary } from '../files/lines.js';
import type { Release } from '../release.js';
import { type Context, isComparable } from './context.js';
import { finding, firstFew, goodNews, maskVersions, missingFrom } from './finding.js';

const EXECUTABLE = /\.(?:node|wasm|so|dylib|dll|exe|pyd|pyc|jar)$/i;

export function* binaryFindings(context: Context): Generator<Finding> {
  const { from, to, diffs } = context;
  const suspects = diffs.filter(
    ({ change }) => change.binary || EXECUTABLE.test(change.newPath ?? change.oldPath ?? ''),
  );
  /** `own`, if it is a binary where the other release has none. */
  const binaryOnlyIn = (release: Release, own: Entry | undefined, other: Entry | undefined) => {
    if (!own || !isOpaque(own) || (other && isOpaque(other))) return [];
    return isComparable(context, release, release.innerPath(own.path)) ? [own] : [];
  };
  const added = suspects.flatMap(({ pair }) => binaryOnlyIn(to, pair.after, pair.before));
  const removed = suspects.flatMap(({ pair }) => binaryOnlyIn(from, pair.before, pair.after));
  // A rebuilt binary often has the version in its name.
  const keyOf = ({ path }: Entry) => maskVersions(path);
  yield* report(finding, 'New binary, which no diff can show', to, missingFrom(removed, added, keyOf));
  yield* report(goodNews, 'Binary removed', from, missingFrom(added, removed, keyOf));
}

export function* startupHookFindings({ from, to, diffs }: Context): Generator<Finding> {
  const pairs = diffs.map(({ pair }) => pair);
  const addedHooks = pairs.flatMap(({ before, after }) =>
    isStartupHook(after) && !(isStartupHook(before) && gistOf(before) === gistOf(after)) ? [after] : [],
  );
  const removedHooks = pairs.flatMap(({ before, after }) => (isStartupHook(before) && !after ? [before] : []));
  yield* report(finding, 'New or changed .pth file, which Python runs at every start', to, addedHooks);
  yield* report(goodNews, '.pth file removed', from, removedHooks);
}

function isOpaque(entry: Entry): boolean {
  return EXECUTABLE.test(entry.path) || isBinary(bytesOf(entry));
}

const isStartupHook = (entry: Entry | undefined): entry is Entry => entry?.path.endsWith('.pth') === true;
const gistOf = (entry: Entry) => maskVersions(bytesOf(entry).toString('latin1'));

function report(create: typeof finding, what: string, release: Release, entries: Entry[]): Finding[] {
  if (entries.length === 0) return [];
  const summary = `${what}: ${firstFew(entries.map(({ path }) => release.innerPath(path)))}`;
  const places = entries.map(({ path }) => ({ file: path, line: 1 }));
  return [create('binary-added', summary, places)];
}
