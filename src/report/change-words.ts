// An old and a new value in a few words. What has to be cut is what the two share, never what tells them apart.
import type { BeforeAfter } from './sites.js';

/** In characters, for each of the two values. */
const MAX_VALUE = 70;
/** A shorter start, such as `list`, is worth more than the room that it takes. */
const MIN_SHARED = 12;
const MAX_OPTIONS = 2;

/** `list<A | B>`, which captures `list` and `A | B`. */
const COLLECTION = /^(list|map)<(.*)>$/;

export function describeChange(change: BeforeAfter): string {
  const [before, after] = [change.before ?? '', change.after ?? ''];
  if (before.length <= MAX_VALUE && after.length <= MAX_VALUE) return `${before} → ${after}`;
  const ofUnion = unionChange(before, after);
  if (ofUnion) return ofUnion;
  const shared = sharedStart(before, after);
  const rest = (value: string) => shorten(shared >= MIN_SHARED ? `…${value.slice(shared)}` : value);
  return `${rest(before)} → ${rest(after)}`;
}

/** `union gains C and loses A`. Null unless the two types have an option in common. */
function unionChange(before: string, after: string): string | null {
  const [oldOptions, newOptions] = [optionsOf(before), optionsOf(after)];
  if (oldOptions.size === 1 && newOptions.size === 1) {
    const [[, oldKind, oldElement] = [], [, newKind, newElement] = []] = [before, after].map(
      (type) => COLLECTION.exec(type) ?? undefined,
    );
    return oldElement && newElement && oldKind === newKind ? unionChange(oldElement, newElement) : null;
  }
  const gained = [...newOptions].filter((option) => !oldOptions.has(option));
  const lost = [...oldOptions].filter((option) => !newOptions.has(option));
  if (lost.length === oldOptions.size) return null;
  // One option gave way to another, which may be a collection that holds a union of its own.
  const [oldOption, newOption] = [lost[0], gained[0]];
  const inner = oldOption && newOption && lost.length + gained.length === 2 && unionChange(oldOption, newOption);
  return inner || `union ${[...phrase('gains', gained), ...phrase('loses', lost)].join(' and ')}`;
}

function phrase(verb: string, options: string[]): string[] {
  const shown = options.slice(0, MAX_OPTIONS).map(shorten).join(', ');
  if (options.length === 0) return [];
  return options.length > MAX_OPTIONS ? [`${verb} ${options.length} options (${shown}, …)`] : [`${verb} ${shown}`];
}

/** `A` and `list<B | C>` for `A | list<B | C>`. */
function optionsOf(type: string): Set<string> {
  const options = new Set<string>();
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of type.matchAll(/[<>]| \| /g)) {
    if (mark === '<') depth++;
    else if (mark === '>') depth--;
    else if (depth === 0) {
      options.add(type.slice(start, index));
      start = index + mark.length;
    }
  }
  return options.add(type.slice(start));
}

/** The length of the start that can be left out of both. It stops a word short, so that neither is left empty. */
function sharedStart(before: string, after: string): number {
  let length = 0;
  while (length < before.length && before[length] === after[length]) length++;
  while (length > 0 && !/[A-Z\W]/.test(before.charAt(length - 1))) length--;
  return Math.max(0, length - 1);
}

/** Generated names differ most at their ends, so both ends stay. */
function shorten(value: string): string {
  return value.length <= MAX_VALUE ? value : `${value.slice(0, MAX_VALUE / 2)}…${value.slice(1 - MAX_VALUE / 2)}`;
}
