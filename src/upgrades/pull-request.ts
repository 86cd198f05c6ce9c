// Checks each provider version that differs between a merge base and the working tree.
import { packageId } from '../ecosystems/package.js';
import type { ProjectAssessment } from '../projects/assess/assess.js';
import type { Gap, Project, VersionInUse } from '../projects/inventory/project.js';
import { distinctGaps } from '../projects/inventory/versions.js';
import type { RepositoryReport, UpgradeReport } from '../report/repository.js';
import { groupBy } from '../support/collections.js';
import type { Assessor } from './assessor.js';
import { Base } from './base.js';
import { assessGenerated } from './generated.js';
import {
  type Dependency,
  dependenciesIn,
  NOTHING_FOUND,
  notChecked,
  projectReport,
  type Repository,
  releaseFor,
  subjectOf,
  upgradeReport,
} from './repository.js';

/** `used` is the version in the working tree. */
interface Update extends Dependency {
  before: VersionInUse;
  /** What puts either version in doubt. */
  gaps: Gap[];
}

interface Check {
  repository: Repository;
  base: Base;
  assessor: Assessor;
}

export async function checkPullRequest(
  repository: Repository,
  mergeBase: string,
  assessor: Assessor,
): Promise<RepositoryReport> {
  const base = new Base(repository, mergeBase);
  const check = { repository, base, assessor };
  const updates = dependenciesIn(repository).flatMap((dependency) => updateOf(dependency, check) ?? []);
  const alike = groupBy(updates, ({ before, used }) => [packageId(used.ref), ...[before, used].map(keyOf)].join(' '));
  const checked = await Promise.all([...alike.values()].map((group) => checkGroup(group, check)));

  const byProject = groupBy(checked.flat(), ({ project }) => project);
  // A manifest that no longer parses shows no packages, and so no update.
  const isListed = (project: Project) =>
    byProject.has(project) || (project.packages.length === 0 && project.gaps.some(({ file }) => base.isChanged(file)));
  const packagesOf = (project: Project) =>
    (byProject.get(project) ?? []).map(({ report }) => report).sort((a, b) => (a.package < b.package ? -1 : 1));
  const projects = repository.projects
    .filter(isListed)
    .map((project) => projectReport(repository, project, packagesOf(project)));
  return { schemaVersion: 1, projects };
}

function keyOf({ current, exact, folder }: VersionInUse): string {
  return JSON.stringify([current, exact, folder]);
}

/** Undefined where the pull request leaves the package as it was, or adds it. */
function updateOf(dependency: Dependency, { repository, base }: Check): Update | undefined {
  const { project, used } = dependency;
  const { gaps: earlierGaps, ...before } = base.versionOf(dependency);
  const gaps = distinctGaps([...earlierGaps, ...repository.versions.of(project, used).gaps]);
  const wasUsed = before.source !== null || before.folder !== undefined;
  // A generated SDK can change while its version stays, so only its files can tell.
  const mayDiffer = wasUsed && (before.current !== used.current || Boolean(before.folder ?? used.folder));
  return mayDiffer || gaps.some(({ file }) => base.isChanged(file)) ? { ...dependency, before, gaps } : undefined;
}

async function checkGroup(updates: [Update, ...Update[]], check: Check) {
  const { repository, assessor } = check;
  const assessments = await assessGroup(updates, check).catch((error) =>
    updates.map(() => notChecked(assessor.explain(error))),
  );
  return updates.flatMap((update, index) => {
    const { project, used, before, gaps } = update;
    const assessment = assessments[index] ?? (gaps.length > 0 ? NOTHING_FOUND : undefined);
    if (!assessment) return [];
    const from = { ...before, note: used.note ?? before.note, gaps };
    const report: UpgradeReport = {
      ...upgradeReport(repository, update, from, used.current, assessment),
      targetExact: used.exact,
    };
    return { project, report };
  });
}

/** None where the two sides turn out to be the same. */
async function assessGroup(updates: [Update, ...Update[]], check: Check): Promise<ProjectAssessment[]> {
  const { repository, base, assessor } = check;
  const [{ before, used }] = updates;
  const { ref } = used;
  const subjects = updates.map((update) => subjectOf(repository, update));
  if (before.folder ?? used.folder) {
    const sides = [
      { version: before, tree: base },
      { version: used, tree: repository.files },
    ] as const;
    return assessGenerated(ref, sides, subjects, assessor);
  }
  const releases = await assessor.releasesOf(ref);
  const [from, to] = [releaseFor(ref, releases, before), releaseFor(ref, releases, used)];
  return from === to ? [] : assessor.assessAll({ ref, from, to }, subjects);
}
