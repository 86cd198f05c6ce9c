// Twins that only the watched packages together can show, since their names differ by more than the registries' habits.
import { groupBy } from '../support/collections.js';
import { ECOSYSTEMS, REGISTRY_NAMES, type Twins } from './ecosystems.js';
import { type PackageRef, providerKeyOf } from './package.js';

interface Watched extends PackageRef {
  /** A subscription gives this very name, and not a pattern or a provider's short name. */
  required: boolean;
}

/**
 * Gives each package its provider key. `@ovhcloud/pulumi-ovh` takes that of `pulumi-ovh` where both are named, neither
 * has another twin, and no other such package has their stem: a fork or a look-alike must not pass for a twin.
 */
export function withProviderKeys<T extends Watched>(
  watched: readonly T[],
  twins: Twins,
): (T & { providerKey: string })[] {
  const keyed = watched.map((pkg) => ({ ...pkg, providerKey: providerKeyOf(pkg, twins) }));
  const mapped = new Set(Object.values(twins));
  const singles = [...groupBy(keyed, ({ providerKey }) => providerKey).values()]
    .filter((family) => family.length === 1)
    .flat()
    .filter(({ required, providerKey }) => required && !mapped.has(providerKey));

  for (const [stem, alike] of groupBy(singles, ({ registry, name }) => ECOSYSTEMS[registry].stemOf(name))) {
    const registries = new Set(alike.map(({ registry }) => registry));
    if (stem === null || registries.size < alike.length) continue;
    // Keys are the names on the last registry.
    const namesake = alike.find(({ registry }) => registry === REGISTRY_NAMES.at(-1));
    if (namesake) for (const pkg of alike) pkg.providerKey = namesake.providerKey;
  }
  return keyed;
}
