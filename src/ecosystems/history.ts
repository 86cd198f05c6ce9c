import { HOUR } from '../support/units.js';
import type { Version } from './version-schemes.js';

interface Sighting {
  parsed: Version;
  publishedAt: number | null;
  discoveredAt: number;
}

/** A release can be listed minutes after its publication time, and clocks differ. */
const LISTING_DELAY = HOUR;

export function predates({ publishedAt }: Sighting, watchedSince: number): boolean {
  return publishedAt !== null && publishedAt < watchedSince - LISTING_DELAY;
}

/**
 * Whether a release that has just appeared is an old one that a mirror lists late, for someone watching since
 * `watchedSince`. `ordered` holds every known release, lowest first, this one included.
 */
export function isListedLate<T extends Sighting>(release: T, ordered: readonly T[], watchedSince: number): boolean {
  const { publishedAt, parsed } = release;
  if (publishedAt !== null) {
    return predates(release, watchedSince) && ordered.some((other) => (other.publishedAt ?? 0) > publishedAt);
  }
  // Without publication times, the version number has to tell. If 4.5.9 was known already, a 4.5.3 that appears is old.
  // A 4.5.10 is new, even beside a known 5.0.0: it is a backport.
  return ordered
    .slice(ordered.indexOf(release) + 1)
    .some((higher) => higher.discoveredAt <= watchedSince && continuesLine(higher.parsed, parsed));
}

function continuesLine(higher: Version, lower: Version): boolean {
  // Alphas are named after the next minor, so they say nothing about the stable releases below them.
  if (higher.stage !== null && lower.stage === null) return false;
  const [major, minor, patch] = lower.numbers;
  return higher.numbers[0] === major && (higher.numbers[1] === minor || (patch === 0 && higher.stage === null));
}
