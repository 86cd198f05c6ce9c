// What a release without findings did, where that is no more than new docs or a new version number.
// It only words the result: no verdict rests on it.
import { bytesOf } from '../../archives/content.js';
import { parseVersion } from '../../ecosystems/version.js';
import type { OnlyChanged } from '../../report/report.js';
import { commentsAndStrings } from '../../syntax/python/logical-lines.js';
import type { SourceRange } from '../../syntax/python/tree.js';
import { parseScript } from '../../syntax/typescript/parse.js';
import { isUnreadable } from '../../syntax/unreadable.js';
import type { Release } from '../release.js';
import type { FileDiff } from './file-diff.js';

/** Files that build tools write about the others, or about themselves: `index.js.map`, `RECORD`, `WHEEL`. */
const DERIVED = /\.(?:map|tsbuildinfo)$|\/(?:RECORD|WHEEL|SOURCES\.txt)$/;
/** Headers, an empty line, and then the README. */
const PYTHON_METADATA = /(?:^|\/)(?:METADATA|PKG-INFO)$/;

/** Gives a line of the old release the new version. */
type Renumber = (line: string) => string;

/** Null where anything else changed, or nothing did. */
export function whatAloneChanged(from: Release, to: Release, diffs: readonly FileDiff[]): OnlyChanged | null {
  const renumber = renumbering(from, to);
  let found: OnlyChanged | null = null;
  for (const diff of diffs) {
    if (DERIVED.test(diff.change.newPath ?? diff.change.oldPath ?? '')) continue;
    const change = changeIn(diff, renumber);
    if (!change) return null;
    if (found !== 'docs') found = change;
  }
  return found;
}

function changeIn({ pair: { before, after }, change }: FileDiff, renumber: Renumber): OnlyChanged | null {
  const isMoved = before && after && before.path !== after.path && renumber(before.path) !== after.path;
  if (!before || !after || isMoved || change.binary) return change.category === 'docs' ? 'docs' : null;
  const [oldText, newText] = [bytesOf(before).toString(), bytesOf(after).toString()];
  if (areAlike(oldText, newText, renumber)) return 'version';
  if (change.category === 'docs') return 'docs';
  const [oldCode, newCode] = [withoutDocs(before.path, oldText), withoutDocs(after.path, newText)];
  return oldCode !== null && newCode !== null && areAlike(oldCode, newCode, renumber) ? 'docs' : null;
}

/** A Python package also has its version as npm would spell it, for its plugin. */
function renumbering(from: Release, to: Release): Renumber {
  const spellings = ({ registry, manifest: { version } }: Release) =>
    [version, parseVersion(registry, version)?.key ?? version] as const;
  const [[oldVersion, oldKey], [newVersion, newKey]] = [spellings(from), spellings(to)];
  return (line) =>
    line.includes(oldVersion) ? line.replaceAll(oldVersion, newVersion) : line.replaceAll(oldKey, newKey);
}

function areAlike(oldText: string, newText: string, renumber: Renumber): boolean {
  const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trimEnd() || []);
  const [oldLines, newLines] = [linesOf(oldText), linesOf(newText)];
  return (
    oldLines.length === newLines.length &&
    oldLines.every((line, at) => line === newLines[at] || renumber(line) === newLines[at])
  );
}

/** Null for a file in which docs cannot be told from the rest. */
function withoutDocs(path: string, text: string): string | null {
  if (PYTHON_METADATA.test(path)) return text.split(/\r?\n\r?\n/, 1).join();
  const docs = /\.pyi?$/.test(path) ? pythonDocs(text) : /\.[cm]?[jt]s$/.test(path) ? scriptDocs(path, text) : null;
  if (!docs) return null;
  const starts = [0, ...docs.map(({ end }) => end)];
  return starts.map((start, at) => text.slice(start, docs[at]?.start)).join('');
}

function scriptDocs(path: string, text: string): SourceRange[] | null {
  const parsed = parseScript(path, text, { sourceType: 'unambiguous' });
  return parsed?.errors.length === 0 ? parsed.comments : null;
}

/** Three quotes that open a line, where the line before does not leave an expression open, as `x = (` does. */
function isDocstring(text: string, start: number): boolean {
  if (!text.startsWith('"""', start) && !text.startsWith("'''", start)) return false;
  const code = text.slice(0, start).trimEnd();
  return code === '' || (text.slice(code.length, start).includes('\n') && !'(,=[{+%\\'.includes(code.slice(-1)));
}

function pythonDocs(text: string): SourceRange[] | null {
  try {
    return [...commentsAndStrings(text)].filter(({ start }) => text[start] === '#' || isDocstring(text, start));
  } catch (error) {
    if (isUnreadable(error)) return null;
    throw error;
  }
}
