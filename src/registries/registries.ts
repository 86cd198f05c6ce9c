import type { RegistryName } from '../ecosystems/ecosystems.js';
import { remember } from '../support/collections.js';
import { createNpmRegistry } from './npm/npm.js';
import { createPypiRegistry } from './pypi/pypi.js';
import type { Registries, Registry } from './registry.js';

/** The config's `registries`. A registry left out is the one that the user's own tools would use. */
type RegistrySettings = Partial<Record<RegistryName, { url?: string }>>;

/** Each is set up on first use, so that a fault in pip's settings does not trouble someone who watches only npm. */
export function createRegistries(settings: RegistrySettings): Registries {
  const created = new Map<RegistryName, Registry>();
  const once = (name: RegistryName, create: (url: string | undefined) => Registry) =>
    remember(created, name, () => create(settings[name]?.url));
  return {
    get npm() {
      return once('npm', createNpmRegistry);
    },
    get pypi() {
      return once('pypi', createPypiRegistry);
    },
  };
}
