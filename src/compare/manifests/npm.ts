import { type ArchiveFile, refusedArchive } from '../../archives/entry.js';
import type { PackageTree } from '../../archives/tree.js';
import { normalizeName } from '../../ecosystems/package.js';
import { JsonFile, type Located, type Manifest, objectOf, readPlugin, repositoryUrl, stringOf } from './manifest.js';

/** The hooks that run when a package is installed from a registry. `prepare` is not among them. */
const INSTALL_HOOKS = ['preinstall', 'install', 'postinstall'];
const DEPENDENCY_KINDS = ['peerDependencies', 'dependencies', 'optionalDependencies'];

export function readNpmManifest(tree: PackageTree, archive: ArchiveFile): Manifest {
  const json = parsePackageJson(tree, archive);
  const [declaredName, version] = [stringOf(json.at('name')), stringOf(json.at('version'))];
  if (!declaredName || !version) throw refusedArchive(archive, 'its package.json lacks a name or a version');
  const name = normalizeName('npm', declaredName);

  const locatedUnder = (section: string, keys: string[]) =>
    keys.flatMap((key): [string, Located][] => {
      const located = json.located(section, key);
      return located ? [[key, located]] : [];
    });
  const installScripts = new Map(locatedUnder('scripts', INSTALL_HOOKS).filter(([, { value }]) => value.trim() !== ''));
  // npm supplies this script itself, which makes it a way to run code that package.json does not show.
  if (tree.paths.includes('binding.gyp') && !installScripts.has('install') && !installScripts.has('preinstall')) {
    installScripts.set('install', { value: 'node-gyp rebuild', file: tree.archivePath('binding.gyp'), line: 1 });
  }

  return {
    file: json.file,
    name,
    // Older Pulumi packages say `v4.2.4`, which the registry lists as `4.2.4`.
    version: version.trim().replace(/^v(?=\d)/, ''),
    repository: repositoryUrl(stringOf(json.at('repository')) ?? stringOf(json.at('repository', 'url'))),
    plugin: readPlugin(json, ['pulumi'], name),
    dependencies: new Map(DEPENDENCY_KINDS.flatMap((kind) => locatedUnder(kind, Object.keys(objectOf(json.at(kind)))))),
    runtime: json.located('engines', 'node'),
    installScripts,
  };
}

function parsePackageJson(tree: PackageTree, archive: ArchiveFile): JsonFile {
  try {
    return new JsonFile(tree, 'package.json');
  } catch (error) {
    throw error instanceof SyntaxError ? refusedArchive(archive, 'its package.json is not valid JSON') : error;
  }
}
