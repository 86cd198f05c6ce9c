import { ECOSYSTEMS, type Language } from '../../../ecosystems/ecosystems.js';
import { remember } from '../../../support/collections.js';
import type { Release } from '../../release.js';
import type { Modules } from '../loading/modules.js';
import { type CodeFacts, noFacts, type Scanner } from './facts.js';

/** Loaded on demand, so that a comparison pays for one parser only. `paths` are all the package's files. */
const SCANNERS: Record<Language, (paths: readonly string[]) => Promise<Scanner>> = {
  typescript: async () => (await import('./javascript.js')).javascriptScanner,
  python: async (paths) => (await import('./python.js')).pythonScanner(paths),
};

const MODULES: Record<Language, (release: Release) => Promise<Modules>> = {
  typescript: async (release) => (await import('../loading/typescript/modules.js')).typescriptModules(release),
  python: async (release) => (await import('../loading/python/modules.js')).pythonModules(release),
};

/** A release whose source files can be asked what they do. Each is read at most once, whichever rules ask. */
export interface ScannedRelease extends Release {
  scanner: Scanner;
  modules: Modules;
  /** Empty for a file that is no source code. */
  factsOf(path: string): CodeFacts;
  /** The files that were asked about so far and did not parse. */
  unparsedPaths(): string[];
}

export async function withScanner(release: Release): Promise<ScannedRelease> {
  const { tree, registry } = release;
  const { language } = ECOSYSTEMS[registry];
  const scanner = await SCANNERS[language](tree.paths);
  const known = new Map<string, CodeFacts>();

  function scan(path: string): CodeFacts {
    const bytes = tree.read(path);
    return bytes ? scanner.scan(path, bytes) : noFacts();
  }

  return {
    ...release,
    scanner,
    modules: await MODULES[language](release),
    factsOf: (path) => (scanner.isSource(path) ? remember(known, path, () => scan(path)) : noFacts()),
    unparsedPaths: () => [...known].filter(([, facts]) => facts.isUnparsed).map(([path]) => path),
  };
}
