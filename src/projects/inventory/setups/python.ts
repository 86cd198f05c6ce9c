import { posix } from 'node:path';
import type { Stated } from '../../manifests/dependency.js';
import { LOCK_FORMATS } from '../../manifests/lock-formats.js';
import { readPipfile, readPyproject } from '../../manifests/python/pyproject.js';
import { readRequirements } from '../../manifests/python/requirements.js';
import { generatedSdkIn, isInSdks, sdkName } from '../generated-sdks.js';
import type { ManifestFiles } from '../manifest-files.js';
import type { Gap } from '../project.js';
import { isMember } from './members.js';
import { type Level, locksIn, type Setup, statedIn, withLockfile } from './setup.js';

// requirements-dev.txt, prod-requirements.in
const OTHER_REQUIREMENTS = /^(?!requirements\.(txt|in)$).*requirements.*\.(txt|in)$/i;

/**
 * A program has one environment, which the nearest folder that has Pulumi describes. A nearer manifest may be that of
 * an application which the program deploys.
 */
export function pythonLevels(files: ManifestFiles, start: string): Level[] {
  let nearest: Level[] = [];
  for (const folder of files.upFrom(start)) {
    const levels = levelsAt(files, folder);
    if (levels.some(({ setups }) => setups.some(mayHavePulumi))) return levels;
    if (nearest.length === 0) nearest = levels;
  }
  return nearest;
}

function mayHavePulumi({ requirements, lock, gaps }: Setup): boolean {
  return (
    gaps.length > 0 || [...requirements, ...(lock?.content.packages ?? [])].some(({ name }) => name.includes('pulumi'))
  );
}

function levelsAt(files: ManifestFiles, folder: string): Level[] {
  const pip = (file: string) => pipSetup(files, folder, file);
  const main = [
    ...pyprojectSetups(files, folder),
    ...pipenvSetups(files, folder),
    ...files.named(folder, 'requirements.txt', 'requirements.in').map(pip),
  ];
  const others = [
    ...files.matching(folder, OTHER_REQUIREMENTS),
    ...files.matching(posix.join(folder, 'requirements'), /\.(txt|in)$/),
  ].map(pip);
  return [main, others].filter((setups) => setups.length > 0).map((setups) => ({ folder, setups }));
}

/** pip finds a folder from where it is run, whichever file names it. */
function pipSetup(files: ManifestFiles, folder: string, file: string): Setup {
  const gaps: Gap[] = [];
  const stated = statedIn(files, file, files.read(file, readRequirements, gaps), folder);
  return { tool: 'pip', requirements: stated.flatMap((each) => (each.name ? each : namedByFolder(files, each))), gaps };
}

/** A line such as `sdks/random`. None for a folder that is no SDK's. */
function namedByFolder(files: ManifestFiles, requirement: Stated): Stated[] {
  const folder = requirement.local ?? '.';
  const name = generatedSdkIn(files, folder)?.ref.name ?? (isInSdks(folder) && sdkName('pypi', posix.basename(folder)));
  return name ? [{ ...requirement, name, key: name }] : [];
}

function pipenvSetups(files: ManifestFiles, folder: string): Setup[] {
  const gaps: Gap[] = [];
  const requirements = files
    .named(folder, 'Pipfile')
    .flatMap((file) => statedIn(files, file, files.read(file, readPipfile, gaps)));
  return withLocks(files, { requirements, gaps }, [folder], 'Pipfile');
}

function pyprojectSetups(files: ManifestFiles, folder: string): Setup[] {
  const gaps: Gap[] = [];
  const own = pyprojectIn(files, folder, gaps);
  const takesItIn = (root: string) =>
    isMember(files.between(root, folder), pyprojectIn(files, root, gaps)?.members ?? []);
  const root = own && files.upFrom(folder).slice(1).find(takesItIn);
  const overrides = (root === undefined ? own : pyprojectIn(files, root, gaps))?.overrides ?? [];
  const requirements = own?.requirements.map((each) => overrides.find(({ name }) => name === each.name) ?? each);
  const setup = { requirements: own ? statedIn(files, own.file, requirements) : [], gaps };
  return withLocks(files, setup, root === undefined ? [folder] : [folder, root], 'pyproject.toml');
}

function pyprojectIn(files: ManifestFiles, folder: string, gaps: Gap[]) {
  const [file] = files.named(folder, 'pyproject.toml');
  const content = file && files.read(file, readPyproject, gaps);
  return content ? { ...content, file } : undefined;
}

/** None for a manifest that only holds the settings of tools. */
function withLocks(files: ManifestFiles, setup: Setup, folders: [string, ...string[]], manifest: string): Setup[] {
  const formats = LOCK_FORMATS.pypi.filter((format) => format.manifest === manifest);
  const locks = folders.flatMap((folder) => locksIn(files, folder, formats));
  if (locks.length > 0) return locks.map((lock) => withLockfile(files, setup, folders[0], lock));
  return setup.requirements.length > 0 || setup.gaps.length > 0 ? [setup] : [];
}
