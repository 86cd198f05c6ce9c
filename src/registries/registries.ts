import { createNpmRegistry } from './npm/npm.js';
import { createPypiRegistry } from './pypi/pypi.js';
import type { Registries, Registry } from './registry.js';

interface RegistrySettings {
  npm?: { url?: string };
  pypi?: { url?: string };
}

/**
 * A registry left out is the one that the user's own tools would use. Each is set up on first use, so that a fault
 * in pip's settings does not trouble someone who watches only npm.
 */
export function createRegistries(settings: RegistrySettings): Registries {
  let npm: Registry | undefined;
  let pypi: Registry | undefined;
  return {
    get npm() {
      npm ??= createNpmRegistry(settings.npm?.url);
      return npm;
    },
    get pypi() {
      pypi ??= createPypiRegistry(settings.pypi?.url);
      return pypi;
    },
  };
}
