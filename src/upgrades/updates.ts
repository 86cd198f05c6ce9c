// Which provider versions a pull request changes, and from what to what.
import type { PackageRef } from '../ecosystems/package.js';
import { compareVersions } from '../ecosystems/version.js';
import type { Gap, Project } from '../projects/inventory/project.js';
import { distinctGaps, type StatedVersion } from '../projects/inventory/versions.js';
import type { Assessor } from './assessor.js';
import type { Base } from './base.js';
import { versionAmong } from './indirect.js';
import { type Dependency, installsPackages, type Repository, stableAbove } from './repository.js';

export interface PullRequest {
  repository: Repository;
  base: Base;
  assessor: Assessor;
}

export interface Update extends Dependency {
  before: StatedVersion;
  after: StatedVersion;
}

/** A package that the pull request adds is no update. */
export async function updatesIn(project: Project, pullRequest: PullRequest): Promise<Update[]> {
  const { base, assessor } = pullRequest;
  const stated = await Promise.all(project.packages.map((used) => statedChange({ project, used }, pullRequest)));
  const moved = installsPackages(project) ? stated.filter(movesVersion) : [];
  const changes = await Promise.all(stated.map((change) => withIndirectChange(change, moved, assessor)));
  // A generated SDK can change while its version stays, so only its files can tell.
  const hasSdk = ({ before, after }: Update) => before.source !== null && Boolean(before.folder ?? after.folder);
  return changes.filter(
    (change) => movesVersion(change) || hasSdk(change) || gapsOf(change).some(({ file }) => base.isChanged(file)),
  );
}

/** What puts either version in doubt. A fault that the pull request mends is none, if it left a version to start from. */
export function gapsOf({ before, after }: Update): Gap[] {
  return distinctGaps([...(before.current === null ? before.gaps : []), ...after.gaps]);
}

function movesVersion({ before, after }: Update): boolean {
  if (before.source === null) return false;
  return before.current !== after.current || (after.current === null && before.leeway?.text !== after.leeway?.text);
}

async function statedChange(dependency: Dependency, { repository, base, assessor }: PullRequest): Promise<Update> {
  const { project, used } = dependency;
  const before = base.versionOf(dependency);
  const after = { ...repository.versions.of(project, used), ...used };
  return { ...dependency, before, after: { ...after, ...(await newlyAllowed(used.ref, before, after, assessor)) } };
}

/**
 * The version to check in place of the lower bound, where that hides the change: `>=6,<7` becomes `>=6,<8`, a pin or a
 * lockfile goes, or only the lockfile moves.
 */
async function newlyAllowed(ref: PackageRef, before: StatedVersion, after: StatedVersion, assessor: Assessor) {
  const [from, lowest, { leeway }] = [before.current, after.current, after];
  if (!leeway || from === null || lowest === null) return undefined;
  const { locked } = leeway;
  if (locked && locked !== from && locked !== before.leeway?.locked && !rises(ref, from, lowest)) {
    return { current: locked, exact: false };
  }
  const wasAllowed = (version: string) => before.leeway?.allows(version) ?? version === from;
  const overlaps = leeway.allows(from) || wasAllowed(lowest);
  if (!overlaps || leeway.text === before.leeway?.text) return undefined;

  const releases = await assessor.attempt(() => assessor.releasesOf(ref));
  if (!releases) return { current: null };
  const newest = stableAbove(ref, releases, from).findLast(({ version }) => leeway.allows(version))?.version;
  if (!newest || wasAllowed(newest)) return rises(ref, from, lowest) ? undefined : { current: from };
  return { current: newest, note: after.note ?? `${newest} is the newest release that ${after.source} now allows` };
}

function rises({ registry }: PackageRef, from: string, to: string): boolean {
  return compareVersions(registry, from, to) < 0;
}

/** A provider that another brings in moves with it, even if no file says so yet. */
async function withIndirectChange(change: Update, moved: Update[], assessor: Assessor): Promise<Update> {
  if (moved.includes(change)) return change;
  const versionOn = (side: 'before' | 'after') => {
    const others = moved.map((other) => ({ ...other[side], ref: other.used.ref }));
    // What a lockfile that is up to date says is the truth.
    return change[side].exact ? change[side] : versionAmong(others, change.used.ref, change[side], assessor);
  };
  return { ...change, before: await versionOn('before'), after: await versionOn('after') };
}
