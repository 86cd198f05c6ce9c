// Routes a family's withdrawals to one destination. Versions that went together share one message.
import { isFollowed, pinOf } from '../../alerts/interest.js';
import type { WithdrawalAlert } from '../../alerts/message.js';
import { shortName } from '../../ecosystems/package.js';
import { compareVersions, parseVersion } from '../../ecosystems/version.js';
import { groupBy } from '../../support/collections.js';
import { isProvider } from './comparisons.js';
import { addAlert, conclude, findAlert, type Item, type Routing, soonestSchedule } from './routing.js';

/** One version's withdrawal, from one registry or both. */
interface Withdrawal {
  versionKey: string;
  items: Item[];
  message: WithdrawalAlert;
  announced: boolean;
  schedule: string | null;
}

export async function routeWithdrawals(routing: Routing, items: Item[]): Promise<void> {
  const withdrawals: Withdrawal[] = [];
  const dismissed: Item[] = [];
  for (const [versionKey, twins] of groupBy(items, ({ release }) => release.version_key)) {
    const withdrawal = await assess(routing, versionKey, twins);
    if (withdrawal) withdrawals.push(withdrawal);
    else dismissed.push(...twins);
  }
  await conclude(routing, dismissed);

  for (const alike of groupBy(withdrawals, ({ message }) => `${message.how} ${message.reason}`).values()) {
    const [lead, ...others] = alike.sort(mostPressingFirst);
    const message = { ...lead.message, others: others.map((other) => other.message.version) };
    const covered = alike.flatMap((withdrawal) => withdrawal.items);
    await conclude(routing, covered, async (trx) => {
      const add = ({ versionKey, schedule }: Withdrawal, about: Item[], text: WithdrawalAlert | null) => {
        const releases = about.map(({ release }) => release);
        return addAlert(trx, routing, {
          kind: 'withdrawal',
          version_key: versionKey,
          releases,
          message: text,
          schedule,
        });
      };
      for (const other of others) await add(other, other.items, null);
      return add(lead, covered, message);
    });
  }
}

async function assess(routing: Routing, versionKey: string, items: Item[]): Promise<Withdrawal | null> {
  const { twins } = routing.service.config;
  // One that was taken back before it was routed is no news.
  const current = items.filter(({ release }) => release.withdrawn !== null);
  const [first] = current;
  const how = first?.release.withdrawn;
  if (!how) return null;
  const { release, watch } = first;
  const version = parseVersion(release.registry, release.version);
  const subscriptions = current.flatMap((item) => item.watch.subscriptions);

  const pinned = subscriptions.some((subscription) => pinOf(subscription, release, twins)?.key === versionKey);
  // Publishers purge old alphas to stay within their quotas.
  const purged = release.stage !== null && how === 'unpublished';
  if (!version || (purged && !pinned) || (await findAlert(routing, versionKey, 'withdrawal'))) return null;

  const alert = await findAlert(routing, versionKey, 'release');
  const announced = alert?.schedule === null;
  const following = subscriptions.filter(
    (subscription) => subscription.minSeverity !== 'breaking' && isFollowed(subscription, release, version, twins),
  );
  // A version that nobody has heard of needs a follower; and if only a pattern matches it, to be a provider's.
  if (!pinned && !alert && (following.length === 0 || (watch.byPattern && !(await isProvider(routing, watch)))))
    return null;
  // One whose own alert waits for a digest goes with it.
  const schedule = alert ? alert.schedule : soonestSchedule(following, routing.service.now());

  return {
    versionKey,
    items,
    announced,
    schedule: pinned ? null : schedule,
    message: {
      kind: 'withdrawal',
      name: shortName(release),
      version: release.version,
      packages: current.map(({ release: { registry, name, version } }) => ({ registry, name, version })),
      how,
      reason: release.withdrawal_reason,
      pinned,
      others: [],
    },
  };
}

function mostPressingFirst(a: Withdrawal, b: Withdrawal): number {
  return (
    Number(b.message.pinned) - Number(a.message.pinned) ||
    Number(b.announced) - Number(a.announced) ||
    Number(b.schedule === null) - Number(a.schedule === null) ||
    compareVersions('npm', b.versionKey, a.versionKey)
  );
}
