import { normalizeName, type PackageRef, packageId } from './package.js';

/** npm name → PyPI name, for twins whose names do not show it. */
export type Twins = Record<string, string>;

/**
 * The name that a package shares with its twin on the other registry. It comes from names and the user's own map
 * alone: a package that could claim a twin could hide behind another's alert.
 */
export function familyOf(ref: PackageRef, twins: Twins): string {
  if (ref.registry === 'pypi') return ref.name;
  const mapped = Object.hasOwn(twins, ref.name) ? twins[ref.name] : undefined;
  if (mapped) return mapped;
  if (!ref.name.startsWith('@')) return packageId(ref);
  const implied = normalizeName('pypi', ref.name.slice(1).replace('/', '-'));
  return Object.values(twins).includes(implied) ? packageId(ref) : implied;
}
