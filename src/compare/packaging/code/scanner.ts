import type { Release } from '../../release.js';
import { type CodeFacts, type Language, noFacts } from './facts.js';

/** A release whose source files can be asked what they do. Each is read at most once, whichever rules ask. */
export interface ScannedRelease extends Release {
  language: Language;
  /** Empty for a file that is no source code. */
  factsOf(path: string): CodeFacts;
  /** The files that were asked about and did not parse. */
  unparsed: ReadonlySet<string>;
}

export async function withScanner(release: Release): Promise<ScannedRelease> {
  const { tree, registry } = release;
  const language =
    registry === 'npm'
      ? (await import('./javascript.js')).javascript
      : (await import('./python.js')).python(tree.paths);
  const known = new Map<string, CodeFacts>();
  const unparsed = new Set<string>();

  function scan(path: string): CodeFacts {
    const bytes = tree.read(path);
    const facts = bytes ? language.scan(path, bytes) : noFacts();
    if (!facts) unparsed.add(path);
    return facts ?? noFacts();
  }

  function factsOf(path: string): CodeFacts {
    if (!language.isSource(path)) return noFacts();
    const facts = known.get(path) ?? scan(path);
    known.set(path, facts);
    return facts;
  }

  return { ...release, language, factsOf, unparsed };
}
