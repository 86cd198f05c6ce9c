import { sameContent } from '../archives/content.js';
import { type Entry, withoutTopFolder } from '../archives/entry.js';
import type { Archive } from '../archives/read.js';
import { type PackageTree, type TreePair, treeOf } from '../archives/tree.js';
import type { Artifact, RegistryName } from '../ecosystems/ecosystems.js';
import { InputError } from '../support/errors.js';
import type { Manifest } from './manifests/manifest.js';
import { readNpmManifest } from './manifests/npm.js';
import { readPythonManifest } from './manifests/python.js';

/** An archive, understood as one version of a package. */
export interface Release {
  archive: Archive;
  registry: RegistryName;
  artifact: Artifact;
  manifest: Manifest;
  tree: PackageTree;
  /** The regular files, by their path in `tree`. */
  files: ReadonlyMap<string, Entry>;
  /** An archive's path without its top folder, if it has one. */
  innerPath(archivePath: string): string;
}

export function releaseOf(archive: Archive): Release {
  const artifact = artifactOf(archive);
  const innerPath = artifact === 'wheel' ? (path: string) => path : withoutTopFolder;
  const files = new Map<string, Entry>();
  for (const entry of archive.entries) {
    // What lies beside the top folder is never installed, and must not stand in for what is.
    const isInside = artifact === 'wheel' || entry.path.includes('/');
    if (isInside && entry.kind !== 'symlink') files.set(innerPath(entry.path), entry);
  }
  const tree = treeOf(files);
  const registry = artifact === 'tarball' ? 'npm' : 'pypi';
  const manifest = (registry === 'npm' ? readNpmManifest : readPythonManifest)(tree, archive.file);
  return { archive, registry, artifact, manifest, tree, files, innerPath };
}

function artifactOf({ file, format, entries }: Archive): Artifact {
  const has = (pattern: RegExp) => entries.some(({ path, kind }) => kind !== 'symlink' && pattern.test(path));
  if (format === 'zip' && has(/^[^/]+\.dist-info\/METADATA$/)) return 'wheel';
  // An sdist may ship a package.json, and a tarball a PKG-INFO; npm's own top folder settles it.
  if (format === 'tar' && has(/^package\/package\.json$/)) return 'tarball';
  if (has(/^[^/]+\/PKG-INFO$/)) return 'sdist';
  if (format === 'tar' && has(/^[^/]+\/package\.json$/)) return 'tarball';
  throw new InputError(
    `${file.filename} is not an npm tarball, a wheel or an sdist: its top folder has no package.json, METADATA or ` +
      'PKG-INFO. Give an archive from `npm pack` or `pip download`.',
  );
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
