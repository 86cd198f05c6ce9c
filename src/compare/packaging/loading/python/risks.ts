// The places at which a large Python release can have a fault that the release before did not.
import { posix } from 'node:path';
import { remember } from '../../../../support/collections.js';
import { parsePython } from '../../../../syntax/python/parse.js';
import type { Release } from '../../../release.js';
import type { Changes, Span } from '../modules.js';
import { importLinesIn } from './imports.js';
import { maskNames } from './shapes.js';

export function placesAtRisk(now: Release, { from: old, written }: Changes): (path: string) => Span[] {
  const importsOfLostModules = lostImportFinder(old, now);
  const withoutSubscripts = subscriptRemover();
  return (path) => {
    const spans = written.get(path) ?? [];
    const [before, after] = spans.length > 0 ? [old.tree.read(path), now.tree.read(path)] : [];
    const gistOf = (bytes: Buffer | undefined, { start, end }: Span) =>
      withoutSubscripts(bytes?.toString('latin1', start, end) ?? '');
    const risky = spans.filter((span) => !span.replaced || gistOf(before, span.replaced) !== gistOf(after, span));
    return [...risky, ...importsOfLostModules(path)];
  };
}

/** A line up to its first subscript, which holds only names: `size: Input` and `[Union[int, 'Size']]`. */
const FIRST_SUBSCRIPT = /^([\w :.(]*\w)(\[[\w.,'[\] ]*\])/gm;
const QUOTED_NAME = /(?<![\w'])'[\w.]+'/g;

/**
 * One valid subscript can stand for another, in code as in a docstring. Most of what a new generator changes is how
 * it spells annotations, and passing over those edits takes a third off the check of such a release.
 */
function subscriptRemover(): (lines: string) => string {
  const validShapes = new Map<string, boolean>();
  function isValid(subscript: string): boolean {
    const shape = maskNames(subscript.replace(QUOTED_NAME, '""'));
    return remember(validShapes, shape, () => !shape.includes("'") && !parsePython(`a${shape}`).error);
  }
  const known = new Map<string, boolean>();
  return (lines) =>
    lines.replace(FIRST_SUBSCRIPT, (whole, opening: string, subscript: string) =>
      remember(known, subscript, () => isValid(subscript)) ? `${opening}\0` : whole,
    );
}

function lostImportFinder(old: Release, now: Release): (path: string) => Span[] {
  const lost = old.tree.paths
    .filter((path) => path.endsWith('.py') && old.isInstalled(path) && !now.files.has(path))
    .map((path) => posix.parse(path.replace(/\/__init__\.py$/, '')));
  if (lost.length === 0) return () => [];
  const [names, folders] = [new Set(lost.map(({ name }) => name)), new Set(lost.map(({ dir }) => dir))];
  // Generated code imports only from its own folder and those above. Reading every other file would cost the most.
  const isNear = (path: string) => [...path.matchAll(/\//g)].some(({ index }) => folders.has(path.slice(0, index)));
  return (path) =>
    (isNear(path) ? importLinesIn(now.tree.read(path)?.toString('latin1') ?? '') : [])
      .filter((statement) => [...statement.module.split('.'), ...statement.names].some((name) => names.has(name)))
      .map(({ start }) => ({ start, end: start }));
}
