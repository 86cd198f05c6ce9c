// What two `replaceOnChanges` lists mean for each property. A path covers all that lies below it.
import { listed } from '../../report/summary.js';
import { groupBy } from '../../support/collections.js';

type Effect = 'replace' | 'update';

export interface ReplacementChange {
  property: string;
  before: Effect;
  after: Effect;
  /** Where only part of the property is concerned. */
  note: string | null;
}

export function diffReplacements(before: string[], after: string[]): ReplacementChange[] {
  const [oldPaths, newPaths] = [before.map(withoutFinalWildcard), after.map(withoutFinalWildcard)];
  return [
    ...uncovered(newPaths, oldPaths).map((part) => ({ ...part, before: 'update', after: 'replace' }) as const),
    ...uncovered(oldPaths, newPaths).map((part) => ({ ...part, before: 'replace', after: 'update' }) as const),
  ];
}

/** The properties of which `paths` cover something that `others` do not. */
function uncovered(paths: string[], others: string[]): Pick<ReplacementChange, 'property' | 'note'>[] {
  const own = paths.filter((path) => !others.some((other) => covers(other, path)));
  return [...groupBy(own, propertyOf)].map(([property, parts]) => {
    if (!parts.includes(property)) return { property, note: `This concerns only ${listed(parts)}` };
    const exceptions = others.filter((other) => covers(property, other));
    return { property, note: exceptions.length > 0 ? `Nothing changes for ${listed(exceptions)}` : null };
  });
}

function covers(outer: string, path: string): boolean {
  return path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);
}

/** `rules` in `rules[*].port`. */
function propertyOf(path: string): string {
  return path.replace(/[.[].*/, '');
}

/** `triggers[*]` and `tags.*` stand for the whole list or map. */
function withoutFinalWildcard(path: string): string {
  return path.replace(/(?:\[\*\]|\.\*)$/, '');
}
