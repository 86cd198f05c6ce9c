// A folder's projects, and the report that `outdated` and `pr` both make of them.
import { type PackageRef, packageId } from '../ecosystems/package.js';
import { compareVersions, findVersion, sortByVersion } from '../ecosystems/version.js';
import { type ProjectAssessment, type Subject, whyUnread } from '../projects/assess/assess.js';
import { type Ignored, withDoubtsWaived } from '../projects/assess/waivers.js';
import { takeInventory } from '../projects/inventory/inventory.js';
import type { Gap, Project, UsedPackage, VersionInUse } from '../projects/inventory/project.js';
import { runtimeNamed } from '../projects/inventory/runtimes.js';
import { distinctGaps, openVersions, type StatedVersion, type Versions } from '../projects/inventory/versions.js';
import { listProject, type ProjectFiles } from '../projects/program/files.js';
import { foldersAround } from '../projects/program/imports.js';
import { openRepositoryCode } from '../projects/program/repository-code.js';
import { requireRelease } from '../registries/lookup.js';
import type { ListedRelease } from '../registries/registry.js';
import { type Doubt, outcomeOf, type Use } from '../report/assessment.js';
import { WHOLE_PROJECT } from '../report/impact.js';
import type { ProjectReport, UpgradeReport } from '../report/repository.js';
import { RULES } from '../report/rules.js';
import { InputError } from '../support/errors.js';

export interface Repository {
  files: ProjectFiles;
  versions: Versions;
  projects: Project[];
  ignored: Ignored[];
}

/** One project's use of one provider. */
export interface Dependency {
  project: Project;
  used: UsedPackage;
}

export const NOTHING_FOUND: ProjectAssessment = { usages: [], unchecked: [] };

export async function readRepository(folder: string, ignored: Ignored[]): Promise<Repository> {
  const files = listProject(folder);
  const versions = openVersions(files);
  const projects = await takeInventory(files, openRepositoryCode(files), versions);
  if (projects.length > 0) return { files, versions, projects, ignored };
  throw new InputError(
    `${folder} holds no Pulumi.yaml, and no code that imports a provider. Name the folder that holds your projects.`,
  );
}

export function dependenciesIn({ projects }: Repository): Dependency[] {
  return projects.flatMap((project) => project.packages.map((used) => ({ project, used })));
}

/** A YAML, Go, .NET or Java project does not install the packages that are compared for it. */
export function installsPackages({ runtime }: Project): boolean {
  return runtimeNamed(runtime).core !== undefined;
}

export function subjectOf({ ignored }: Repository, { project, used }: Dependency): Subject {
  const { program, runtime, core, path } = project;
  return { program, runtime, core, manifest: used.source ?? path, ignored };
}

/** A range's lower bound need not be a release: `>=6.0.0` stands for the first that there is. */
export function releaseFor(ref: PackageRef, releases: ListedRelease[], version: VersionInUse): ListedRelease {
  const { current, exact, source } = version;
  if (current === null) {
    throw new InputError(`${source ?? 'The project'} gives no version of ${ref.name}. Pin it, or commit a lockfile.`);
  }
  const listed = findVersion(ref.registry, releases, current);
  if (listed) return listed;
  const firstAllowed = exact ? undefined : stableAbove(ref, releases, current)[0];
  return firstAllowed ?? requireRelease(ref.registry, ref.name, releases, current);
}

/** Lowest first, without those that are withdrawn. */
export function stableAbove({ registry }: PackageRef, releases: ListedRelease[], floor: string): ListedRelease[] {
  return sortByVersion(registry, releases).filter(
    ({ version, parsed, withdrawal }) =>
      parsed.stage === null && !withdrawal && compareVersions(registry, version, floor) > 0,
  );
}

export function notChecked(reason: string): ProjectAssessment {
  return { usages: [], unchecked: [mayHideAnything({ file: WHOLE_PROJECT, reason })] };
}

/** `from.gaps` put the versions themselves in doubt, and so could hide anything. */
export function upgradeReport(
  { ignored }: Repository,
  dependency: Dependency,
  from: StatedVersion,
  target: string | null,
  { usages, unchecked, findings }: ProjectAssessment,
): UpgradeReport {
  const { project, used } = dependency;
  const { current, source, exact, note, gaps } = from;
  const doubts = [...gaps.map(mayHideAnything), ...unchecked];
  const assessment = {
    usages: usages.map((use) => withOtherCopyInMind(use, dependency)),
    unchecked: withDoubtsWaived(doubts, ignored, project.path),
  };
  // A program that was not read is never called clear, even where the npm package has no break.
  const outcome = findings ? 'unchecked' : outcomeOf(assessment);
  const versions = { current, source, exact, target };
  return { package: packageId(used.ref), ...versions, outcome, ...assessment, findings, folder: used.folder, note };
}

/** `unknown` is what may conceal a provider that is not among `packages`. */
export function projectReport(
  { ignored }: Repository,
  project: Project,
  packages: UpgradeReport[],
  unknown: Gap[],
): ProjectReport {
  const { path, name, runtime, program } = project;
  const unread = program ? program.problems : [{ file: path, reason: whyUnread(runtime) }];
  const gaps = [...project.gaps, ...unread.map(({ file, reason }) => ({ file, reason }))];
  const report = { path, name, runtime, gaps: distinctGaps(gaps), packages };
  if (unknown.length === 0) return report;
  return { ...report, unchecked: withDoubtsWaived(unknown.map(mayHideAnything), ignored, path) };
}

/** Where a project has two versions of a provider, a line may be using the other, unless this one is installed nearer. */
function withOtherCopyInMind(use: Use, { project, used }: Dependency): Use {
  const others = project.packages.filter((other) => other !== used && other.ref.name === used.ref.name);
  const around = foldersAround(use.file);
  const distanceTo = ({ origins }: UsedPackage) => {
    const steps = origins.map(({ folder }) => around.indexOf(folder));
    return Math.min(around.length, ...steps.filter((count) => count >= 0));
  };
  const mayBeOther = others.some((other) => distanceTo(other) <= distanceTo(used));
  return mayBeOther && RULES[use.rule].area !== 'packaging' ? { ...use, certainty: 'possible' } : use;
}

function mayHideAnything({ file, reason }: Gap): Doubt {
  return { file, reason, hides: 'breaking' };
}
