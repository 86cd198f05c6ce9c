// How far behind each project is, and how far it can go without a change.
import { type PackageRef, packageId } from '../ecosystems/package.js';
import { compareVersions } from '../ecosystems/version.js';
import type { ProjectAssessment } from '../projects/assess/assess.js';
import { withDoubtsWaived } from '../projects/assess/waivers.js';
import { requireRelease } from '../registries/lookup.js';
import type { ListedRelease } from '../registries/registry.js';
import { type Assessment, countedUses, passes, type Threshold, type Use } from '../report/assessment.js';
import { WHOLE_PROJECT } from '../report/impact.js';
import type { Holder, RepositoryReport, UpgradeReport } from '../report/repository.js';
import { isSuspiciousRule } from '../report/rules.js';
import { groupBy } from '../support/collections.js';
import type { Assessor } from './assessor.js';
import { allows, holdersOf } from './holders.js';
import { type Fitness, newestClear } from './newest-clear.js';
import {
  type Dependency,
  dependenciesIn,
  NOTHING_FOUND,
  notChecked,
  projectReport,
  type Repository,
  releaseFor,
  stableAbove,
  subjectOf,
  upgradeReport,
} from './repository.js';

interface Search {
  repository: Repository;
  assessor: Assessor;
  /** What keeps a release from being clear. */
  threshold: Threshold;
}

/** A dependency, and what is learnt about it step by step. */
interface Row extends Dependency {
  from?: ListedRelease;
  latest?: ListedRelease;
  /** Of the latest release. */
  assessment: ProjectAssessment;
  holders: Holder[];
  newestClear?: ListedRelease | undefined;
}

/** It has no releases to look up, which is no fault of the project. */
const LOCAL: ProjectAssessment = {
  usages: [],
  unchecked: [{ file: WHOLE_PROJECT, reason: 'The SDK is generated locally', hides: 'info' }],
};

export async function findOutdated(
  repository: Repository,
  assessor: Assessor,
  certainOnly: boolean,
): Promise<RepositoryReport> {
  const search: Search = { repository, assessor, threshold: { severity: 'breaking', certainOnly } };
  const rows = await Promise.all(dependenciesIn(repository).map((dependency) => lookUp(dependency, assessor)));
  const onOneVersion = groupBy(rows, ({ used, from }) => `${packageId(used.ref)} ${from?.version}`);
  await Promise.all([...onOneVersion.values()].map((group) => checkGroup(group, search)));

  const byProject = groupBy(rows, ({ project }) => project);
  const projects = repository.projects.map((project) =>
    projectReport(repository, project, byProject.get(project)?.map((row) => reportOf(row, repository)) ?? []),
  );
  return { schemaVersion: 1, projects };
}

async function lookUp(dependency: Dependency, assessor: Assessor): Promise<Row> {
  const { used } = dependency;
  const row: Row = { ...dependency, assessment: NOTHING_FOUND, holders: [] };
  if (used.folder) return { ...row, assessment: LOCAL };
  try {
    const releases = await assessor.releasesOf(used.ref);
    row.latest = requireRelease(used.ref.registry, used.ref.name, releases, 'latest');
    row.from = releaseFor(used.ref, releases, used);
  } catch (error) {
    row.assessment = notChecked(assessor.explain(error));
  }
  return row;
}

async function checkGroup(rows: [Row, ...Row[]], search: Search): Promise<void> {
  const { repository, assessor } = search;
  const [{ used, from, latest }] = rows;
  if (!from || !latest) return;
  const { ref } = used;
  const readRows = rows.filter(({ project }) => project.program);
  if (compareVersions(ref.registry, from.version, latest.version) >= 0) {
    for (const row of rows) row.newestClear = from;
    return;
  }

  const assessAt = async (to: ListedRelease, some: Row[]) => {
    if (some.length === 0) return [];
    const subjects = some.map((row) => subjectOf(repository, row));
    return assessor.assessAll({ ref, from, to }, subjects);
  };
  try {
    const ofLatest = await assessAt(latest, rows);
    for (const [index, row] of rows.entries()) row.assessment = ofLatest[index] ?? row.assessment;
  } catch (error) {
    for (const row of rows) row.assessment = notChecked(assessor.explain(error));
    return;
  }
  for (const row of rows) row.holders = await holdersOf(row, from.version, assessor);

  async function probe(release: ListedRelease, some: Row[]): Promise<Fitness[]> {
    const free = some.filter((row) => isFree(ref, row, release));
    try {
      const assessments = await assessAt(release, free);
      return some.map((row) => fitnessOf(row, assessments[free.indexOf(row)], search));
    } catch (error) {
      assessor.explain(error);
      return some.map((row) => (free.includes(row) ? 'faulty' : 'blocked'));
    }
  }
  const takesLatest = (row: Row) => isFree(ref, row, latest) && fitnessOf(row, row.assessment, search) === 'clear';
  const between = stableAbove(ref, await assessor.releasesOf(ref), from.version).slice(0, -1);
  const behind = readRows.filter((row) => !takesLatest(row));
  const found = await newestClear(between, behind, probe);
  for (const row of readRows) row.newestClear = takesLatest(row) ? latest : (found.get(row) ?? from);
}

function isFree(ref: PackageRef, { holders }: Row, { version }: ListedRelease): boolean {
  return holders.every((holder) => allows(ref, holder, version));
}

/** Without an assessment, another package holds the project back. */
function fitnessOf(row: Row, assessment: Assessment | undefined, { repository, threshold }: Search): Fitness {
  if (!assessment) return 'blocked';
  const { usages } = assessment;
  const unchecked = withDoubtsWaived(assessment.unchecked, repository.ignored, row.project.path);
  const faults = countedUses(assessment, { ...threshold, severity: 'warning' }).filter(({ rule }) =>
    isSuspiciousRule(rule),
  );
  if (!passes({ usages: usages.filter((use) => !faults.includes(use)), unchecked }, threshold)) return 'blocked';
  // A warning that the latest release has too is in the report. Any other would be recommended without a word.
  const isReported = ({ rule }: Use) => row.assessment.usages.some((use) => use.rule === rule);
  return faults.some((fault) => fault.severity === 'breaking' || !isReported(fault)) ? 'faulty' : 'clear';
}

function reportOf(row: Row, repository: Repository): UpgradeReport {
  const { project, used, from, latest, assessment, holders } = row;
  const { gaps } = repository.versions.of(project, used);
  const inUse = { ...used, current: from?.version ?? used.current, gaps };
  const report = upgradeReport(repository, row, inUse, latest?.version ?? null, assessment);
  return {
    ...report,
    ...(used.folder && { outcome: 'unchecked' }),
    newestClear: gaps.length > 0 ? null : (row.newestClear?.version ?? null),
    heldBy: holders.filter((holder) => latest && !allows(used.ref, holder, latest.version)),
  };
}
