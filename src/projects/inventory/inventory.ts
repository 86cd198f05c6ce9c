// Finds a repository's projects.
import { basename, posix, resolve } from 'node:path';
import { ECOSYSTEMS, REGISTRY_NAMES } from '../../ecosystems/ecosystems.js';
import { groupBy } from '../../support/collections.js';
import { readPulumiProject } from '../manifests/pulumi-yaml.js';
import type { ProjectFiles } from '../program/files.js';
import { isOutside, isWithin } from '../program/imports.js';
import type { Program } from '../program/program.js';
import type { PulumiProject } from '../program/pulumi-projects.js';
import type { RepositoryCode } from '../program/repository-code.js';
import { generatedSdkIn } from './generated-sdks.js';
import { goImportsOf } from './go-imports.js';
import type { Gap, Project } from './project.js';
import { RUNTIME_OF, runtimeNamed } from './runtimes.js';
import { type ProjectCode, packagesUsedBy } from './used-packages.js';
import { distinctGaps, openVersions, type Versions } from './versions.js';

type Found = Pick<Project, 'name' | 'gaps'> & Omit<ProjectCode, 'ownsManifest' | 'mentions'>;

/** Every project in the listing, or `within` one of its folders, by path, with the providers that it uses. */
export async function takeInventory(
  files: ProjectFiles,
  code: RepositoryCode,
  versions = openVersions(files),
  within = '.',
): Promise<Project[]> {
  const found: Found[] = [];
  const wanted = code.projects.all.filter(({ path }) => isWithin(within, path));
  // Where a folder has both `Pulumi.yaml` and `Pulumi.yml`, Pulumi reads the first.
  for (const [project] of groupBy(wanted, ({ path }) => path).values()) {
    // Some generators leave an empty `Pulumi.yaml` in an SDK.
    if (!generatedSdkIn(versions.manifests, project.path)) found.push(await declaredProject(project, code, versions));
  }
  const programs = found.flatMap(({ program }) => program ?? []);
  found.push(...(await strayProjects(programs, code, versions, within)));

  const homeOf = ({ runtime, folder }: Found) => versions.installationAt(runtime, folder).home;
  const sharers = groupBy(found, (project) => `${project.runtime} ${homeOf(project)}`);
  const projects = found.map((project): Project => {
    const { path, name, runtime, folder, program } = project;
    const home = homeOf(project);
    const isAlone = sharers.get(`${runtime} ${home}`)?.length === 1;
    const ownsManifest = isAlone && (home === path || home === folder);
    const mentions = goImportsOf(code, path);
    const { packages, core, gaps } = packagesUsedBy({ ...project, ownsManifest, mentions }, versions);
    return { path, name, runtime, gaps: distinctGaps([...project.gaps, ...gaps]), program, packages, core };
  });
  return projects.sort((a, b) => (a.path === b.path ? 0 : a.path < b.path ? -1 : 1));
}

async function declaredProject(project: PulumiProject, code: RepositoryCode, versions: Versions): Promise<Found> {
  const { file, path, codeFolder, runtime = 'unknown' } = project;
  const gaps: Gap[] = [];
  const declared = versions.manifests.read(file, readPulumiProject, gaps);
  if (declared && !project.runtime) gaps.push({ file, reason: 'It names no runtime' });
  const { language } = runtimeNamed(runtime);
  // `main` may lead out of the project, whose own manifest then still counts.
  const hasOwnManifest = versions.installationAt(runtime, path).home === path;
  const isOutward = isOutside(posix.relative(path, codeFolder));
  return {
    path,
    name: declared?.name ?? folderName(code.files, path),
    runtime,
    gaps,
    folder: hasOwnManifest && isOutward ? path : codeFolder,
    program: language ? await code.programOf({ path, codeFolder, language }) : null,
  };
}

/** Provider code that no project imports stands as a project of its own, at its nearest manifest. */
async function strayProjects(
  programs: Program[],
  code: RepositoryCode,
  versions: Versions,
  within: string,
): Promise<Found[]> {
  const strays = await code.strayFiles(programs, within);
  const projects: Found[] = [];
  for (const registry of REGISTRY_NAMES) {
    const [runtime, { language }] = [RUNTIME_OF[registry], ECOSYSTEMS[registry]];
    const pathOf = (file: string) => {
      const { home = '.' } = versions.installationAt(runtime, posix.dirname(file));
      return isWithin(within, home) ? home : within;
    };
    const inLanguage = strays.filter((stray) => stray.language === language).map(({ file }) => file);
    for (const [path, files] of groupBy(inLanguage, pathOf)) {
      const program = await code.programOfStrays({ path, files, language });
      projects.push({ path, name: folderName(code.files, path), runtime, gaps: [], folder: path, program });
    }
  }
  return projects;
}

function folderName({ folder }: ProjectFiles, path: string): string {
  return basename(resolve(folder, path));
}
