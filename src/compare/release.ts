import { sameContent } from '../archives/content.js';
import type { Entry } from '../archives/entry.js';
import type { Archive } from '../archives/read.js';
import type { PackageTree, TreePair } from '../archives/tree.js';
import type { Artifact, RegistryName } from '../ecosystems/ecosystems.js';
import type { Manifest } from './manifests/manifest.js';

/** Where a format keeps a package's files, and what installing does with them. */
export interface Layout {
  /** False for what lies beside the top folder, which is never installed and must not stand in for what is. */
  isInside(archivePath: string): boolean;
  /** An archive's path as `tree` spells it: without the top folder, if the format has one. */
  innerPath(archivePath: string): string;
  /** Whether installing puts the file on the user's machine. Takes a path of `tree`. */
  isInstalled(path: string): boolean;
  /** The file that is run to build the package when it is installed. */
  buildScript?: string;
}

/** An archive, understood as one version of a package. */
export interface Release extends Layout {
  archive: Archive;
  registry: RegistryName;
  artifact: Artifact;
  manifest: Manifest;
  tree: PackageTree;
  /** The regular files, by their path in `tree`. */
  files: ReadonlyMap<string, Entry>;
}

export function treePair(from: Release, to: Release): TreePair {
  const changed = new Set<string>();
  for (const [path, after] of to.files) {
    const before = from.files.get(path);
    if (!before || !sameContent(before, after)) changed.add(path);
  }
  for (const path of from.files.keys()) if (!to.files.has(path)) changed.add(path);
  return { before: from.tree, after: to.tree, changed };
}
