// Turns a version that is ready into one alert for all of a destination's subscriptions, or into nothing.
import { isWanted, releaseAlert } from '../release-alert.js';
import type { Subscription } from '../subscription.js';
import { announcementOf } from './announcement.js';
import { nextDigestOf, soonestSchedule } from './audience.js';
import { alert, type Decision, drop, need, wait } from './decision.js';
import { releaseFacts } from './facts.js';
import { type AlertKind, type Comparison, comparisonOf, type PendingAlert, type ReleaseSnapshot } from './snapshot.js';
import { pairsFrom, startingPointsOf } from './starting-points.js';

export function announce(snapshot: ReleaseSnapshot, pending: PendingAlert[], now: number): Decision {
  const announcement = announcementOf(snapshot, pending);
  if (!announcement) return drop(pending, 'already-told');
  const { releases, followers } = announcement;

  // These are asked for only now, when the release's own comparison is over, and a failure of theirs blocks nothing.
  const { prerelease, pins } = startingPointsOf(snapshot, announcement, followers);
  const pairs = (prerelease ? [prerelease, ...pins] : pins).flatMap((point) => pairsFrom(snapshot, point));
  const missing = pairs.filter(({ from, to }) => !comparisonOf(snapshot, from.id, to.id));
  if (missing.length > 0)
    return need(missing.map(({ from, to }) => ({ fromId: from.id, toId: to.id, purpose: 'extra' })));
  if (pairs.some(({ from, to }) => isOnFirstTry(comparisonOf(snapshot, from.id, to.id)))) {
    return wait(pending, 'comparing-pin-or-prerelease');
  }

  const { publicUrl } = snapshot.settings;
  const { recentAlerts } = snapshot;
  const compose = (subscriptions: Subscription[], pinHolders: Subscription[], heard = recentAlerts) => {
    const earlier = heard.map(({ message }) => message);
    return releaseAlert(releaseFacts(snapshot, announcement, pinHolders), { subscriptions, now, publicUrl, earlier });
  };
  const wanting = followers.filter((subscription) => isWanted(compose([subscription], [subscription]), subscription));
  const first = snapshot.alerts.find(({ kind }) => kind === 'release');
  if (wanting.length === 0) {
    const reason = announcement.kind === 'late-twin' ? 'twin-adds-nothing' : 'below-min-severity';
    return drop(pending, reason, first ? null : nextDigestOf(snapshot, pending, now));
  }

  // Every follower's pin is told, whether or not it asked for this release: all of them read the destination, and an
  // all-clear for one pin would reassure those whose pin is broken.
  const forDigest = compose(wanting, followers);
  const isUrgent = forDigest.analysis?.state === 'compared' && forDigest.analysis.problematic;
  const kind: AlertKind = announcement.kind === 'late-twin' ? `late-twin:${releases[0].id}` : announcement.kind;
  const schedule = isUrgent ? null : soonestSchedule(wanting, now);
  // What goes out at once cannot lean on an alert that still waits for its digest.
  const sent = recentAlerts.filter(({ isHeld }) => !isHeld);
  const message = schedule === null ? compose(wanting, followers, sent) : forDigest;
  const draft = { kind, versionKey: snapshot.versionKey, releases, message, schedule };
  return alert(pending, [draft], first?.schedule ? first.id : null);
}

function isOnFirstTry(comparison: Comparison | undefined): boolean {
  return comparison?.phase !== 'done' && comparison?.error === null;
}
