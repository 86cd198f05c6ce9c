// One row for each kind of file that a release is published as.
import { type ArchiveFile, type Entry, withoutTopFolder } from '../archives/entry.js';
import type { Archive } from '../archives/read.js';
import { type PackageTree, treeOf } from '../archives/tree.js';
import type { Artifact, RegistryName } from '../ecosystems/ecosystems.js';
import { InputError } from '../support/errors.js';
import type { Manifest } from './manifests/manifest.js';
import { readNpmManifest } from './manifests/npm.js';
import { readSdistManifest, readWheelManifest, WHEEL_METADATA } from './manifests/python.js';
import { readSourceManifest } from './manifests/python-source.js';
import { startupHookFindings } from './packaging/binaries.js';
import { buildScriptFindings } from './packaging/build-script.js';
import type { PackagingCheck } from './packaging/context.js';
import { undeclaredImportFindings } from './packaging/imports.js';
import { installScriptFindings } from './packaging/install-scripts.js';
import { recordFindings } from './packaging/record.js';
import type { Layout, Release } from './release.js';

interface ArchiveFormat {
  registry: RegistryName;
  /** No archive may match two formats. */
  matches(archive: Archive): boolean;
  layout: Layout;
  readManifest(tree: PackageTree, file: ArchiveFile): Manifest;
  /** The checks that run when either release has this format, beside those that run for all. */
  checks: PackagingCheck[];
}

const PKG_INFO = /^[^/]+\/PKG-INFO$/;
const AS_IT_IS = { isInside: () => true, innerPath: (path: string) => path };
const IN_TOP_FOLDER = { isInside: (path: string) => path.includes('/'), innerPath: withoutTopFolder };

export const ARCHIVE_FORMATS: Record<Artifact, ArchiveFormat> = {
  tarball: {
    registry: 'npm',
    matches: isTarball,
    layout: { ...IN_TOP_FOLDER, isInstalled: () => true },
    readManifest: readNpmManifest,
    checks: [installScriptFindings],
  },
  wheel: {
    registry: 'pypi',
    matches: isWheel,
    layout: { ...AS_IT_IS, isInstalled: () => true },
    readManifest: readWheelManifest,
    checks: [recordFindings, startupHookFindings, undeclaredImportFindings],
  },
  sdist: {
    registry: 'pypi',
    matches: (archive) => !isWheel(archive) && !isTarball(archive) && has(archive, PKG_INFO),
    layout: {
      ...IN_TOP_FOLDER,
      // An sdist also carries files that serve its build and its tests, and that a wheel leaves out.
      isInstalled: (path) => path.includes('/') && !/^(?:tests?|docs?|examples?|scripts|tools)\//.test(path),
      buildScript: 'setup.py',
    },
    readManifest: readSdistManifest,
    checks: [buildScriptFindings, startupHookFindings, undeclaredImportFindings],
  },
};

/** A generated SDK's folder is what its archive would be packed from, so it gets that archive's checks. */
const FOLDER_FORMATS: (ArchiveFormat & { artifact: Artifact })[] = [
  {
    ...ARCHIVE_FORMATS.tarball,
    artifact: 'tarball',
    matches: (folder) => has(folder, /^package\.json$/),
    layout: { ...ARCHIVE_FORMATS.tarball.layout, ...AS_IT_IS },
  },
  {
    ...ARCHIVE_FORMATS.sdist,
    artifact: 'sdist',
    matches: (folder) => has(folder, /^(?:pyproject\.toml|setup\.py)$/),
    layout: { ...ARCHIVE_FORMATS.sdist.layout, ...AS_IT_IS },
    readManifest: readSourceManifest,
  },
];

function has({ entries }: Archive, pattern: RegExp): boolean {
  return entries.some(({ path, kind }) => kind !== 'symlink' && pattern.test(path));
}

function isWheel(archive: Archive): boolean {
  return archive.container === 'zip' && has(archive, WHEEL_METADATA);
}

/** An sdist may ship a package.json, and a tarball a PKG-INFO. The name of npm's own top folder settles it. */
function isTarball(archive: Archive): boolean {
  if (archive.container !== 'tar') return false;
  return (
    has(archive, /^package\/package\.json$/) || (has(archive, /^[^/]+\/package\.json$/) && !has(archive, PKG_INFO))
  );
}

export function releaseOf(archive: Archive): Release {
  const { artifact, registry, layout, readManifest } =
    archive.container === 'folder' ? folderFormatOf(archive) : formatOf(archive);
  const files = new Map<string, Entry>();
  for (const entry of archive.entries) {
    if (entry.kind !== 'symlink' && layout.isInside(entry.path)) files.set(layout.innerPath(entry.path), entry);
  }
  const tree = treeOf(files);
  return { archive, registry, artifact, manifest: readManifest(tree, archive.file), tree, files, ...layout };
}

function folderFormatOf(folder: Archive): ArchiveFormat & { artifact: Artifact } {
  const format = FOLDER_FORMATS.find(({ matches }) => matches(folder));
  if (format) return format;
  throw new InputError(
    `${folder.file.filename} is a folder without a package.json, pyproject.toml or setup.py. ` +
      'Give the folder of an SDK for Node.js or Python, such as sdks/NAME.',
  );
}

function formatOf(archive: Archive): ArchiveFormat & { artifact: Artifact } {
  const artifact = (Object.keys(ARCHIVE_FORMATS) as Artifact[]).find((each) => ARCHIVE_FORMATS[each].matches(archive));
  if (artifact) return { ...ARCHIVE_FORMATS[artifact], artifact };
  throw new InputError(
    `${archive.file.filename} is not an npm tarball, a wheel or an sdist: its top folder has no package.json, ` +
      'METADATA or PKG-INFO. Give an archive from `npm pack` or `pip download`.',
  );
}
