// Who should be watching what, given the subscriptions and what their patterns have matched.
import type { Subscription } from '../alerts/subscription.js';
import type { RegistryName } from '../ecosystems/ecosystems.js';
import { type PackageRef, packageId } from '../ecosystems/package.js';
import { type PackageSpec, parsePackageSpec, specCovers } from '../ecosystems/spec.js';

export interface Match extends PackageRef {
  pattern: string;
  isNew: boolean;
  owners: string[] | null;
}

interface PlannedWatch {
  subscriptions: string[];
  byPattern: boolean;
  announce: boolean;
  backfill: number;
}

export interface PlannedPackage extends PackageRef {
  required: boolean;
  /** By destination. */
  watches: Map<string, PlannedWatch>;
}

export interface PlannedPattern {
  registry: RegistryName;
  pattern: string;
  needsOwners: boolean;
}

export function planPatterns(subscriptions: readonly Subscription[]): PlannedPattern[] {
  const planned = new Map<string, PlannedPattern>();
  for (const { packages, pypiOwners } of subscriptions) {
    for (const written of packages) {
      const spec = parsePackageSpec(written);
      if (spec.kind !== 'pattern') continue;
      const needsOwners = planned.get(written)?.needsOwners || (spec.registry === 'pypi' && pypiOwners.length > 0);
      planned.set(written, { registry: spec.registry, pattern: spec.pattern, needsOwners });
    }
  }
  return [...planned.values()];
}

export function planPackages(subscriptions: readonly Subscription[], matches: readonly Match[]): PlannedPackage[] {
  const planned = new Map<string, PlannedPackage>();
  for (const subscription of subscriptions) {
    for (const candidate of candidatesOf(subscription, matches)) {
      const { registry, name, isNew, via } = candidate;
      const entry: PlannedPackage = planned.get(packageId(candidate)) ?? {
        registry,
        name,
        required: false,
        watches: new Map(),
      };
      planned.set(packageId(candidate), entry);
      entry.required ||= via === 'package';
      for (const destination of subscription.to) {
        const earlier = entry.watches.get(destination);
        entry.watches.set(destination, {
          subscriptions: [...new Set([...(earlier?.subscriptions ?? []), subscription.name])],
          byPattern: via === 'pattern' && (earlier?.byPattern ?? true),
          announce: isNew || (earlier?.announce ?? false),
          backfill: Math.max(subscription.backfill, earlier?.backfill ?? 0),
        });
      }
    }
  }
  return [...planned.values()];
}

interface Candidate extends PackageRef {
  via: PackageSpec['kind'];
  isNew: boolean;
}

function candidatesOf({ packages, exclude, pypiOwners }: Subscription, matches: readonly Match[]): Candidate[] {
  const excluded = exclude.map(parsePackageSpec);
  const isTrusted = ({ registry, owners }: Match) =>
    registry !== 'pypi' || pypiOwners.length === 0 || pypiOwners.some((owner) => owners?.includes(owner));
  return packages
    .map(parsePackageSpec)
    .flatMap((spec): Candidate[] => {
      if (spec.kind !== 'pattern') return spec.refs.map((ref) => ({ ...ref, via: spec.kind, isNew: false }));
      return matches
        .filter((match) => match.registry === spec.registry && match.pattern === spec.pattern && isTrusted(match))
        .map((match) => ({ ...match, via: spec.kind }));
    })
    .filter((candidate) => !excluded.some((spec) => specCovers(spec, candidate)));
}
