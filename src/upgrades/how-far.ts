// Which releases are fit for a project, and so how far it can go.
import type { PackageRef } from '../ecosystems/package.js';
import type { ListedRelease } from '../registries/registry.js';
import { type Assessment, countedUses, passes, type Threshold, type Use } from '../report/assessment.js';
import type { Holder } from '../report/repository.js';
import { isSuspiciousRule } from '../report/rules.js';
import type { Assessor, ReleasePair } from './assessor.js';
import { allows } from './holders.js';
import { type Fitness, newestClear } from './newest-clear.js';
import { shownDoubts } from './reports.js';
import { type Dependency, type Repository, stableAbove, subjectOf } from './repository.js';

export interface Search {
  repository: Repository;
  assessor: Assessor;
  /** What keeps a release from being clear. */
  threshold: Threshold;
}

interface Candidate extends Dependency {
  /** Of going to the latest release. */
  assessment: Assessment;
  holders: Holder[];
}

/** Each candidate's newest clear release. That is the one in use, where no later one is clear. */
export async function howFar(
  { ref, from, to: latest }: ReleasePair,
  candidates: Candidate[],
  search: Search,
): Promise<Map<Candidate, ListedRelease>> {
  const takesLatest = (candidate: Candidate) =>
    isFree(ref, candidate, latest) && fitnessOf(candidate, candidate.assessment, search) === 'clear';
  const between = stableAbove(ref, await search.assessor.releasesOf(ref), from.version).slice(0, -1);
  const behind = candidates.filter((candidate) => !takesLatest(candidate));
  const found = await newestClear(between, behind, (to, some) => probe({ ref, from, to }, some, search));
  return new Map(candidates.map((each) => [each, takesLatest(each) ? latest : (found.get(each) ?? from)]));
}

async function probe(pair: ReleasePair, candidates: Candidate[], search: Search): Promise<Fitness[]> {
  const { repository, assessor } = search;
  const free = candidates.filter((candidate) => isFree(pair.ref, candidate, pair.to));
  const subjects = free.map((candidate) => subjectOf(repository, candidate));
  const assessments = await assessor.attempt(() => assessor.assessAll(pair, subjects));
  return candidates.map((candidate) => {
    if (!free.includes(candidate)) return 'blocked';
    const assessment = assessments?.[free.indexOf(candidate)];
    return assessment ? fitnessOf(candidate, assessment, search) : 'faulty';
  });
}

/** Whether no other package holds the project back from the release. */
function isFree(ref: PackageRef, { holders }: Candidate, { version }: ListedRelease): boolean {
  return holders.every((holder) => allows(ref, holder, version));
}

function fitnessOf({ project, assessment: ofLatest }: Candidate, assessment: Assessment, search: Search): Fitness {
  const { repository, threshold } = search;
  const faults = countedUses(assessment, { ...threshold, severity: 'warning' }).filter(({ rule }) =>
    isSuspiciousRule(rule),
  );
  const usages = assessment.usages.filter((use) => !faults.includes(use));
  const unchecked = shownDoubts(repository, project, assessment.unchecked);
  if (!passes({ usages, unchecked }, threshold)) return 'blocked';
  // A warning that the latest release has too is in the report. Any other would be recommended without a word.
  const isReported = ({ rule }: Use) => ofLatest.usages.some((use) => use.rule === rule);
  return faults.some((fault) => fault.severity === 'breaking' || !isReported(fault)) ? 'faulty' : 'clear';
}
