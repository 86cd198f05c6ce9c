import type { Requirement, Stated } from '../../manifests/dependency.js';
import { LOCK_FORMATS } from '../../manifests/lock-formats.js';
import { npmRequirement, readPackageJson } from '../../manifests/node/package-json.js';
import { readWorkspaceYaml, type WorkspaceSettings } from '../../manifests/node/workspace.js';
import type { ManifestFiles } from '../manifest-files.js';
import type { Gap } from '../project.js';
import { isMember } from './members.js';
import { type Level, locksIn, type Setup, statedIn, withLockfile } from './setup.js';

/** Node looks for a package in each `node_modules` on the way up, so each `package.json` on the way is a level. */
export function* nodeLevels(files: ManifestFiles, start: string): Iterable<Level> {
  for (const folder of files.upFrom(start)) {
    const hasLock = locksIn(files, folder, LOCK_FORMATS.npm).length > 0;
    if (hasLock || files.named(folder, 'package.json').length > 0) yield levelAt(files, folder);
  }
}

function levelAt(files: ManifestFiles, folder: string): Level {
  const gaps: Gap[] = [];
  const roots = [folder, ...workspaceRootOf(files, folder, gaps)];
  const settings = roots.flatMap((root) => settingsIn(files, root, gaps));
  const manifests = roots.map((root) => packageJsonIn(files, root, gaps));
  const [own] = manifests;
  const requirements = own?.requirements.map((requirement) => asInstalled(requirement, settings));
  const stated = own ? statedIn(files, own.file, requirements) : [];
  const root = roots.at(-1) ?? folder;
  const unlocked: Setup = { requirements: stated.map((each) => linked(files, each, root, settings)), gaps };
  const locks = roots.flatMap((root) => locksIn(files, root, LOCK_FORMATS.npm));
  return {
    folder,
    tool: manifests.find((manifest) => manifest?.packageManager)?.packageManager,
    setups: locks.length > 0 ? locks.map((lock) => withLockfile(files, unlocked, folder, lock)) : [unlocked],
  };
}

function packageJsonIn(files: ManifestFiles, folder: string, gaps: Gap[]) {
  const [file] = files.named(folder, 'package.json');
  const content = file && files.read(file, readPackageJson, gaps);
  return content ? { ...content, file } : undefined;
}

function settingsIn(files: ManifestFiles, folder: string, gaps: Gap[]): WorkspaceSettings[] {
  const yamlFiles = files.named(folder, 'pnpm-workspace.yaml', '.yarnrc.yml');
  return [
    ...yamlFiles.map((file) => files.read(file, readWorkspaceYaml, gaps)),
    packageJsonIn(files, folder, gaps)?.workspace,
  ].filter((settings) => settings !== undefined);
}

/** The nearest folder above whose workspace takes this one in, if there is one. */
function workspaceRootOf(files: ManifestFiles, folder: string, gaps: Gap[]): string[] {
  const takesItIn = (root: string) => {
    const member = files.between(root, folder);
    return settingsIn(files, root, gaps).some(({ members }) => isMember(member, members));
  };
  const root = files.upFrom(folder).slice(1).find(takesItIn);
  return root === undefined ? [] : [root];
}

/** A member of the workspace is linked, not downloaded. pnpm does so only where the range says `workspace:`. */
function linked(files: ManifestFiles, requirement: Stated, root: string, settings: WorkspaceSettings[]): Stated {
  const isPnpm = files.named(root, 'pnpm-workspace.yaml').length > 0;
  const patterns = settings.flatMap(({ members }) => members);
  if (requirement.local || patterns.length === 0 || (isPnpm && requirement.local === undefined)) return requirement;
  const local = files
    .foldersOfNodePackage(requirement.name)
    .find((folder) => isMember(files.between(root, folder), patterns));
  return local ? { ...requirement, local } : requirement;
}

/** What the package manager goes by: an override, else the range that a catalog gives, else the manifest's own. */
function asInstalled(requirement: Requirement, settings: WorkspaceSettings[]): Requirement {
  const { key } = requirement;
  const override = settings.map(({ overrides }) => overrides.get(key)).find(Boolean);
  const wanted = override && requirement.local === undefined ? npmRequirement(key, override) : requirement;
  const [isInCatalog, catalog] = /^catalog:(.*)/.exec(wanted.range) ?? [];
  const listed =
    isInCatalog && settings.map(({ catalogs }) => catalogs.get(catalog || 'default')?.get(key)).find(Boolean);
  return listed ? npmRequirement(key, listed) : wanted;
}
