import { parsePackageSpec } from '../packages/spec.js';
import { requireReleases } from '../registries/lookup.js';
import type { Registries } from '../registries/registry.js';
import { InputError } from '../support/errors.js';

/** Throws unless the package exists; a provider needs only one of its two. A pattern may match nothing yet. */
export async function requirePackage(registries: Registries, written: string): Promise<void> {
  const spec = parsePackageSpec(written);
  if (spec.kind === 'pattern') return;
  const failures: unknown[] = [];
  for (const { registry, name } of spec.refs) {
    try {
      if ((await registries[registry].list(name)).state === 'listed') return;
    } catch (error) {
      failures.push(error);
    }
  }
  // While a registry cannot answer, nobody can say that the name is wrong.
  if (failures.length > 0) throw failures[0];
  const [{ registry, name }] = spec.refs;
  await requireReleases(registries[registry], name).catch((error) => {
    if (spec.kind === 'package' || !(error instanceof InputError)) throw error;
    throw new InputError(`${written} is on neither registry. ${error.message}`);
  });
}
