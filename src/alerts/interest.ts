// Which packages a subscription has, and which of their versions it wants.
import satisfies from 'semver/functions/satisfies.js';
import { keyAppliesTo, type Subscription } from '../config/subscription.js';
import type { PackageRef } from '../packages/package.js';
import { parsePackageSpec, specCovers } from '../packages/spec.js';
import type { Twins } from '../packages/twins.js';
import { compareVersions, parseAnyVersion, type Version } from '../versions/version.js';

/** `named`: by its own name. `provider`: as one of a provider's two packages, of which one may not exist. */
export type Interest = 'named' | 'provider' | 'pattern';

/** `owners` are those of a PyPI package, or null where they are not known. */
export function interestIn(
  subscription: Subscription,
  ref: PackageRef,
  owners: readonly string[] | null,
): Interest | null {
  const covering = (specs: string[]) => specs.map(parsePackageSpec).filter((spec) => specCovers(spec, ref));
  const kinds = covering(subscription.packages).map(({ kind }) => kind);
  if (kinds.length === 0 || covering(subscription.exclude).length > 0) return null;
  if (kinds.includes('package')) return 'named';
  if (kinds.includes('provider')) return 'provider';
  const { pypiOwners } = subscription;
  const trusted =
    ref.registry !== 'pypi' || pypiOwners.length === 0 || pypiOwners.some((owner) => owners?.includes(owner));
  return trusted ? 'pattern' : null;
}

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

/** Whether the version is in the subscription's range, and ahead of its pin. */
export function isFollowed(subscription: Subscription, ref: PackageRef, version: Version, twins: Twins): boolean {
  const range = entryFor(subscription.ranges, ref, twins);
  if (range !== undefined && !satisfies(version.numbers.join('.'), range)) return false;
  const pin = pinOf(subscription, ref, twins);
  // Alphas are named after the next minor, so a stable patch can be newer than a pinned alpha above it.
  if (!pin || (pin.stage !== null && version.stage === null)) return true;
  return compareVersions(ref.registry, version.key, pin.key) > 0;
}
