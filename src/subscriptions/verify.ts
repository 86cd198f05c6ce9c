import type { PackageRef } from '../ecosystems/package.js';
import { type PackageSpec, parsePackageSpec } from '../ecosystems/spec.js';
import { requireReleases } from '../registries/lookup.js';
import type { Registries } from '../registries/registry.js';
import { InputError } from '../support/errors.js';

/** Throws unless the package exists; a provider needs only one of its packages. A pattern may match nothing yet. */
export async function requirePackage(registries: Registries, written: string): Promise<void> {
  const spec = parsePackageSpec(written);
  if (spec.kind !== 'pattern') await listedPackages(registries, spec, written).next();
}

/** Yields each of the packages that its registry lists. Throws at the end if a registry failed, or none has any. */
export async function* listedPackages(
  registries: Registries,
  spec: Exclude<PackageSpec, { kind: 'pattern' }>,
  written: string,
): AsyncGenerator<PackageRef> {
  const failures: unknown[] = [];
  let found = false;
  for (const ref of spec.refs) {
    try {
      if ((await registries[ref.registry].list(ref.name)).state !== 'listed') continue;
      found = true;
      yield ref;
    } catch (error) {
      failures.push(error);
    }
  }
  // While a registry cannot answer, nobody can say that the name is wrong.
  if (failures.length > 0) throw failures[0];
  if (found) return;
  const [{ registry, name }] = spec.refs;
  await requireReleases(registries[registry], name).catch((error) => {
    if (spec.kind === 'package' || !(error instanceof InputError)) throw error;
    throw new InputError(`${written} is on neither registry. ${error.message}`);
  });
}
