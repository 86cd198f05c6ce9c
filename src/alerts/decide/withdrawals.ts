// Decides about a provider's withdrawn versions. Those that went in the same way share one message.
import { shortName } from '../../ecosystems/package.js';
import { compareVersions } from '../../ecosystems/version.js';
import { groupBy } from '../../support/collections.js';
import { pinOf, whyUnfollowed } from '../interest.js';
import type { WithdrawalAlert } from '../message.js';
import type { DropReason } from '../reasons.js';
import { followersOf, soonestSchedule } from './audience.js';
import { type AlertDraft, alert, type Decision, drop } from './decision.js';
import { packageVersionOf } from './facts.js';
import {
  type EarlierAlert,
  type PendingAlert,
  type Release,
  subscriptionsTo,
  type WithdrawalSnapshot,
  watchOf,
} from './snapshot.js';

/** One version's withdrawal, from one registry or several. */
interface Withdrawal {
  pending: PendingAlert[];
  release: Release;
  message: WithdrawalAlert;
  wasAnnounced: boolean;
  schedule: string | null;
}

export function decideWithdrawals(snapshot: WithdrawalSnapshot, pending: PendingAlert[], now: number): Decision[] {
  const alertsByVersion = groupBy(snapshot.alerts, ({ versionKey }) => versionKey);
  const withdrawals: Withdrawal[] = [];
  const dropped: { pending: PendingAlert[]; reason: DropReason }[] = [];
  for (const [versionKey, twins] of groupBy(pending, ({ release }) => release.parsed.key)) {
    const outcome = assess(snapshot, twins, alertsByVersion.get(versionKey) ?? [], now);
    if (typeof outcome === 'string') dropped.push({ pending: twins, reason: outcome });
    else withdrawals.push(outcome);
  }
  const drops = [...groupBy(dropped, ({ reason }) => reason)].map(([reason, alike]) => drop(pendingOf(alike), reason));
  const groups = groupBy(withdrawals, ({ message }) => `${message.how} ${message.reason}`);
  return [...drops, ...[...groups.values()].map(sharedAlert)];
}

function assess(
  snapshot: WithdrawalSnapshot,
  pending: PendingAlert[],
  earlierAlerts: EarlierAlert[],
  now: number,
): Withdrawal | DropReason {
  const { twins } = snapshot.settings;
  const releases = pending.map(({ release }) => release).filter(({ withdrawn }) => withdrawn !== null);
  const [release] = releases;
  if (!release?.withdrawn) return 'restored';

  const pinned = releases.some((twin) =>
    subscriptionsTo(snapshot, twin).some((subscription) => pinOf(subscription, twin, twins)?.key === twin.parsed.key),
  );
  // Publishers purge old alphas to stay within their quotas.
  if (release.parsed.stage !== null && release.withdrawn === 'unpublished' && !pinned) return 'purged-prerelease';
  if (earlierAlerts.some(({ kind }) => kind === 'withdrawal')) return 'already-told';

  const releaseAlert = earlierAlerts.find(({ kind }) => kind === 'release');
  const followers = releases.flatMap((twin) => followersOf(snapshot, { kind: 'withdrawal', release: twin }));
  const wanting = followers.filter(({ minSeverity }) => minSeverity !== 'breaking');
  // The withdrawal of a version that is neither pinned nor announced is a warning, and goes through the filters.
  if (!pinned && !releaseAlert) {
    const [first] = subscriptionsTo(snapshot, release);
    const unfollowed = first && followers.length === 0 && whyUnfollowed(first, release, release.parsed, twins);
    if (unfollowed) return unfollowed;
    if (wanting.length === 0) return 'below-min-severity';
    if (!releases.some((twin) => isKnownProvider(snapshot, twin))) return 'not-a-provider';
  }

  // It goes with the release's own alert: in the same digest, or at once if that has been sent.
  const schedule = releaseAlert ? releaseAlert.schedule : soonestSchedule(wanting, now);
  return {
    pending,
    release,
    wasAnnounced: releaseAlert?.schedule === null,
    schedule: pinned ? null : schedule,
    message: {
      kind: 'withdrawal',
      name: shortName(release),
      version: release.version,
      packages: releases.map(packageVersionOf),
      how: release.withdrawn,
      reason: release.withdrawalReason,
      pinned,
      others: [],
      otherPins: [],
    },
  };
}

function isKnownProvider(snapshot: WithdrawalSnapshot, release: Release): boolean {
  const standing = watchOf(snapshot, release)?.standing;
  return standing === 'named' || standing === 'provider';
}

/** The most pressing version carries the message. The others get an alert without one, which stops a repeat. */
function sharedAlert(alike: [Withdrawal, ...Withdrawal[]]): Decision {
  const [lead, ...others] = alike.sort(mostPressingFirst);
  const messages = others.map(({ message }) => message);
  const message = {
    ...lead.message,
    others: messages.map(({ version }) => version),
    otherPins: messages.filter(({ pinned }) => pinned).map(({ version }) => version),
  };
  const pending = pendingOf(alike);
  return alert(pending, [...others.map((other) => draftOf(other, null)), draftOf({ ...lead, pending }, message)]);
}

function draftOf({ pending, release, schedule }: Withdrawal, message: WithdrawalAlert | null): AlertDraft {
  const releases = pending.map((entry) => entry.release);
  return { kind: 'withdrawal', versionKey: release.parsed.key, releases, message, schedule };
}

function pendingOf(groups: { pending: PendingAlert[] }[]): PendingAlert[] {
  return groups.flatMap(({ pending }) => pending);
}

function mostPressingFirst(a: Withdrawal, b: Withdrawal): number {
  return (
    Number(b.message.pinned) - Number(a.message.pinned) ||
    Number(b.wasAnnounced) - Number(a.wasAnnounced) ||
    Number(b.schedule === null) - Number(a.schedule === null) ||
    compareVersions(a.release.registry, b.release.parsed.key, a.release.parsed.key)
  );
}
