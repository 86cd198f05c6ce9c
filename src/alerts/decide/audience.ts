// Which of a destination's subscriptions have a say in an alert, and when they hear of it.
import { isFollowed } from '../interest.js';
import { IMMEDIATE, nextDigestTime, scheduleId } from '../schedule.js';
import type { Subscription } from '../subscription.js';
import { type PendingAlert, type Snapshot, subscriptionsTo } from './snapshot.js';

/** A new provider is announced whichever version it has reached. */
export function followersOf(snapshot: Snapshot, { kind, release }: Pick<PendingAlert, 'kind' | 'release'>) {
  return subscriptionsTo(snapshot, release).filter(
    (subscription) =>
      kind === 'new-provider' || isFollowed(subscription, release, release.parsed, snapshot.settings.twins),
  );
}

/** The schedule whose digest comes first; null where any of the subscriptions is immediate, or there is none. */
export function soonestSchedule(subscriptions: readonly Subscription[], now: number): string | null {
  if (subscriptions.some(({ digest }) => digest === IMMEDIATE)) return null;
  const [soonest] = subscriptions.toSorted((a, b) => nextDigestTime(a, now) - nextDigestTime(b, now));
  return soonest ? scheduleId(soonest) : null;
}

/** The schedule of the next digest that covers these releases' packages, if there is one. */
export function nextDigestOf(snapshot: Snapshot, pending: readonly PendingAlert[], now: number): string | null {
  const subscriptions = pending.flatMap(({ release }) => subscriptionsTo(snapshot, release));
  const withDigests = subscriptions.filter(({ digest }) => digest !== IMMEDIATE);
  return soonestSchedule(withDigests, now);
}
