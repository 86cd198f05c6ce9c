import type { RegistryName } from './ecosystems.js';
import { compareVersions, parseVersion } from './version.js';

type Maturity = 'stable' | 'prerelease';

export interface Transition {
  kind: `${Maturity}-to-${Maturity}`;
  bump: 'major' | 'minor' | 'patch' | 'none';
}

const BUMPS = ['major', 'minor', 'patch'] as const;

export function transitionBetween(registry: RegistryName, fromText: string, toText: string): Transition {
  const [from, to] = [parseVersion(registry, fromText), parseVersion(registry, toText)];
  const bump = from && to ? BUMPS.find((_, place) => from.numbers[place] !== to.numbers[place]) : undefined;
  return {
    kind: `${from?.stage ? 'prerelease' : 'stable'}-to-${to?.stage ? 'prerelease' : 'stable'}`,
    bump: bump ?? 'none',
  };
}

export function isDowngrade(registry: RegistryName, from: string, to: string): boolean {
  return parseVersion(registry, to) !== null && compareVersions(registry, from, to) > 0;
}

/** `alpha`, where a pair leads from an alpha up to a stable release. */
export function promotedStage(registry: RegistryName, from: string, to: string): string | null {
  if (parseVersion(registry, to)?.stage || isDowngrade(registry, from, to)) return null;
  return parseVersion(registry, from)?.stage ?? null;
}
