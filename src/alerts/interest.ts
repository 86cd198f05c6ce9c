// Which versions of a package a subscription wants.
import satisfies from 'semver/functions/satisfies.js';
import type { Twins } from '../ecosystems/ecosystems.js';
import type { PackageRef } from '../ecosystems/package.js';
import { parsePackageSpec, specCovers } from '../ecosystems/spec.js';
import { compareVersions, parseAnyVersion } from '../ecosystems/version.js';
import type { Version } from '../ecosystems/version-schemes.js';
import type { DropReason } from './reasons.js';
import { keyAppliesTo, type Subscription } from './subscription.js';

/** The entry of `pins` or `ranges` for a package; one that names it wins over one that names its twin. */
function entryFor(entries: Record<string, string>, ref: PackageRef, twins: Twins): string | undefined {
  const keys = Object.keys(entries).filter((key) => keyAppliesTo(key, ref, twins));
  const key = keys.find((candidate) => specCovers(parsePackageSpec(candidate), ref)) ?? keys[0];
  return key === undefined ? undefined : entries[key];
}

export function pinOf({ pins }: Subscription, ref: PackageRef, twins: Twins): Version | null {
  const pin = entryFor(pins, ref, twins);
  return pin === undefined ? null : parseAnyVersion(pin);
}

/** Whether the subscription takes versions of this maturity, and this one is in its range and above its pin. */
export function isFollowed(subscription: Subscription, ref: PackageRef, version: Version, twins: Twins): boolean {
  return whyUnfollowed(subscription, ref, version, twins) === null;
}

export function whyUnfollowed(
  subscription: Subscription,
  ref: PackageRef,
  version: Version,
  twins: Twins,
): DropReason | null {
  if (version.stage !== null && !subscription.prereleases) return 'prerelease';
  const range = entryFor(subscription.ranges, ref, twins);
  if (range !== undefined && !satisfies(version.numbers.join('.'), range)) return 'out-of-range';
  const pin = pinOf(subscription, ref, twins);
  // Alphas are named after the next minor, so 1.0.1 can be newer than a pinned 1.1.0-alpha.7, although it is lower.
  if (!pin || (pin.stage !== null && version.stage === null)) return null;
  return compareVersions(ref.registry, version.key, pin.key) > 0 ? null : 'not-above-pin';
}
