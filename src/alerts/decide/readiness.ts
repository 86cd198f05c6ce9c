// Whether a release can be announced yet: it may be waiting for a better file, for its comparison or for a twin.
import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import { HOUR } from '../../support/units.js';
import { type Decision, need, wait } from './decision.js';
import {
  type Comparison,
  comparisonOf,
  type PendingAlert,
  type Release,
  type ReleaseSnapshot,
  releaseWithId,
  releaseWithKey,
  subscriptionsTo,
  type Watch,
} from './snapshot.js';

/** After its comparison has failed for this long, a release is announced as not analysed. The result follows. */
export const LONGEST_OUTAGE = 6 * HOUR;

/** Splits one version's pending alerts into those that can go out together now, and what holds up the rest. */
export function checkReadiness(
  snapshot: ReleaseSnapshot,
  pending: PendingAlert[],
  now: number,
): { ready: PendingAlert[]; held: Decision[] } {
  const holdAll = (decision: Decision) => ({ ready: [], held: [decision] });
  const deadline = Math.min(...pending.map(({ createdAt }) => createdAt)) + snapshot.settings.twinWait;
  const canWait = now < deadline;

  const comparable = canWait ? pending.filter((entry) => !lacksPreferredFile(snapshot, entry)) : pending;
  const missing = comparable.filter((entry) => ownComparison(snapshot, entry)?.purpose !== 'release');
  if (missing.length > 0) {
    return holdAll(need(missing.map((entry) => ({ ...ownPair(entry), purpose: 'release' }))));
  }
  if (comparable.some((entry) => isUnderWay(ownComparison(snapshot, entry))))
    return holdAll(wait(pending, 'comparing'));
  if (comparable.length < pending.length) return holdAll(wait(pending, 'preferred-file', deadline));

  const failing = pending.filter((entry) => awaitsRetry(snapshot, entry, now));
  const compared = pending.filter((entry) => !failing.includes(entry));
  const held = [wait(failing, 'comparison-failing')];
  if (canWait && (failing.length > 0 || expectsTwin(snapshot, pending))) {
    return { ready: [], held: [...held, wait(compared, 'twin', deadline)] };
  }
  if (snapshot.isBehindEarlierRelease) return { ready: [], held: [...held, wait(compared, 'earlier-release')] };
  return { ready: compared, held };
}

/** A provider that a pattern has just found is only identified: its history is not news. */
function ownPair({ kind, release }: PendingAlert) {
  return { fromId: kind === 'new-provider' ? null : release.baselineId, toId: release.id };
}

export function ownComparison(snapshot: ReleaseSnapshot, pending: PendingAlert): Comparison | undefined {
  const { fromId, toId } = ownPair(pending);
  return comparisonOf(snapshot, fromId, toId);
}

function isUnderWay(comparison: Comparison | undefined): boolean {
  return comparison?.phase === 'queued' || comparison?.phase === 'running';
}

/** A reanalysis waits however long it takes, since the destination has already heard that the comparison fails. */
function awaitsRetry(snapshot: ReleaseSnapshot, pending: PendingAlert, now: number): boolean {
  const comparison = ownComparison(snapshot, pending);
  if (comparison?.phase !== 'postponed') return false;
  return pending.kind === 'reanalysis' || now - (comparison.failingSince ?? now) < LONGEST_OUTAGE;
}

/** A new release's files are uploaded one by one. If its baseline has a wheel, say, then its own is probably coming. */
function lacksPreferredFile(snapshot: ReleaseSnapshot, { kind, release }: PendingAlert): boolean {
  const [preferred] = ECOSYSTEMS[release.registry].artifacts;
  if (kind !== 'release' || release.artifacts.includes(preferred)) return false;
  return releaseWithId(snapshot, release.baselineId)?.artifacts.includes(preferred) ?? false;
}

/** The watched packages on registries that none of `releases` is from, unless they are known not to exist. */
export function absentTwins({ watches }: ReleaseSnapshot, releases: readonly Release[]): Watch[] {
  return watches.filter(
    ({ registry, isListed }) => isListed !== false && releases.every((release) => release.registry !== registry),
  );
}

function expectsTwin(snapshot: ReleaseSnapshot, pending: PendingAlert[]): boolean {
  const releases = pending.map(({ release }) => release);
  return absentTwins(snapshot, releases).some(({ hasStarted, packageId }) => {
    if (!hasStarted) return true;
    const twin = releaseWithKey(snapshot, packageId, snapshot.versionKey);
    // Only a new release's twin may still be published: a backfilled release is old.
    if (!twin) return pending.some(({ kind }) => kind === 'release');
    return snapshot.justArrivedIds.includes(twin.id) || awaitsItsSubscription(snapshot, twin);
  });
}

function awaitsItsSubscription(snapshot: ReleaseSnapshot, twin: Release): boolean {
  return subscriptionsTo(snapshot, twin).length === 0 && snapshot.pending.some(({ release }) => release.id === twin.id);
}
