// Turns a provider's pending alerts into alerts, or into nothing: load a snapshot, decide, commit. It may run at any
// time and in any number, since what is not ready is left for later and only one router can commit each row.
import { decide, holdsUpLaterReleases } from '../../alerts/decide/decide.js';
import type { Decision } from '../../alerts/decide/decision.js';
import type { PendingAlert, Snapshot } from '../../alerts/decide/snapshot.js';
import { groupBy } from '../../support/collections.js';
import type { Service } from '../service.js';
import { commit, commitFailure } from './commit.js';
import { type Inbox, loadInboxes, loadReleaseSnapshot, loadWithdrawalSnapshot } from './load.js';

export async function route(service: Service, providerKey: string): Promise<void> {
  for (const inbox of await loadInboxes(service, providerKey)) {
    // One version at a time, and withdrawals last, since each decision rests on the alerts made before it.
    const releases = inbox.pending.filter(({ kind }) => kind !== 'withdrawal');
    let isBehindEarlierRelease = false;
    for (const [versionKey, twins] of groupBy(releases, ({ release }) => release.parsed.key)) {
      const load = () => loadReleaseSnapshot(service, inbox, { versionKey, pending: twins, isBehindEarlierRelease });
      const decisions = await routeTogether(service, inbox, twins, load);
      isBehindEarlierRelease ||= decisions.some(holdsUpLaterReleases);
    }

    const withdrawals = inbox.pending.filter(({ kind }) => kind === 'withdrawal');
    if (withdrawals.length > 0) {
      await routeTogether(service, inbox, withdrawals, () => loadWithdrawalSnapshot(service, inbox, withdrawals));
    }
  }
}

/** A failure is kept on these rows, and holds up no others. */
async function routeTogether(
  service: Service,
  inbox: Inbox,
  pending: PendingAlert[],
  load: () => Promise<Snapshot>,
): Promise<Decision[]> {
  try {
    let decisions: Decision[];
    do {
      decisions = decide(await load(), service.now());
      for (const decision of decisions) await commit(service, inbox, decision);
    } while (decisions.some(({ action }) => action === 'need'));
    return decisions;
  } catch (error) {
    await commitFailure(service, inbox, pending, error);
    return [];
  }
}
