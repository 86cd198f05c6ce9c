import { ECOSYSTEMS, type Language } from '../../../ecosystems/ecosystems.js';
import { remember } from '../../../support/collections.js';
import type { Release } from '../../release.js';
import { type CodeFacts, noFacts, type Scanner } from './facts.js';

/** Loaded on demand, so that a comparison pays for one parser only. `paths` are all the package's files. */
const SCANNERS: Record<Language, (paths: readonly string[]) => Promise<Scanner>> = {
  typescript: async () => (await import('./javascript.js')).javascriptScanner,
  python: async (paths) => (await import('./python.js')).pythonScanner(paths),
};

/** A release whose source files can be asked what they do. Each is read at most once, whichever rules ask. */
export interface ScannedRelease extends Release {
  scanner: Scanner;
  /** Empty for a file that is no source code. */
  factsOf(path: string): CodeFacts;
  /** The files that were asked about so far and did not parse. */
  unparsedPaths(): string[];
}

export async function withScanner(release: Release): Promise<ScannedRelease> {
  const { tree, registry } = release;
  const scanner = await SCANNERS[ECOSYSTEMS[registry].language](tree.paths);
  const known = new Map<string, CodeFacts>();

  function scan(path: string): CodeFacts {
    const bytes = tree.read(path);
    return bytes ? scanner.scan(path, bytes) : noFacts();
  }

  return {
    ...release,
    scanner,
    factsOf: (path) => (scanner.isSource(path) ? remember(known, path, () => scan(path)) : noFacts()),
    unparsedPaths: () => [...known].filter(([, facts]) => facts.isUnparsed).map(([path]) => path),
  };
}
