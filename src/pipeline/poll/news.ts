// Decides, for each destination that watches a package, what in a poll is news to it.
import { isFollowed } from '../../alerts/interest.js';
import type { Twins } from '../../ecosystems/ecosystems.js';
import { isListedLate, predates } from '../../ecosystems/history.js';
import { addPendingAlerts, type NewPendingAlert } from '../../store/pending-alerts.js';
import { storedSubscriptions } from '../../store/subscriptions.js';
import type { Db, Row } from '../../store/tables.js';
import { fixBaselines, type KnownRelease, knownReleases } from './baselines.js';
import type { ReleaseChanges, ReleasePlan } from './releases.js';

type Watch = Row<'watches'>;

/** More undated releases than this, of a package that had none, are a history that has become visible. */
const PLAUSIBLE_DEBUT = 5;

/** Returns whether a watch was started or backfilled. */
export async function spreadNews(
  trx: Db,
  pkg: Row<'packages'>,
  { discovered, withdrawn }: ReleaseChanges,
  order: ReleasePlan['order'],
  twins: Twins,
  now: number,
): Promise<boolean> {
  const watches = await trx.selectFrom('watches').selectAll().where('package_id', '=', pkg.id).execute();
  const beginning = watches.filter(
    ({ started_at, backfill, backfilled }) => started_at === null || backfilled < backfill,
  );
  if (discovered.length + withdrawn.length + beginning.length === 0) return false;

  const ordered = await knownReleases(trx, pkg, order);
  const discoveredIds = new Set(discovered.map(({ id }) => id));
  const news: NewPendingAlert[] = [];
  const tell = ({ destination }: Watch, kind: NewPendingAlert['kind'], releases: readonly { id: number }[]) => {
    for (const { id } of releases) news.push({ destination, kind, release_id: id });
  };

  for (const watch of watches) {
    if (watch.started_at === null) continue;
    tell(watch, 'release', newSince(watch.started_at, ordered, discoveredIds));
    tell(watch, 'withdrawal', withdrawn);
  }

  const standing = ordered.filter(({ available }) => available);
  const stable = standing.filter(({ parsed }) => parsed.stage === null);
  const subscriptions = beginning.some(({ backfill }) => backfill > 0) ? await storedSubscriptions(trx) : [];
  for (const watch of beginning) {
    if (watch.announce && watch.started_at === null) {
      tell(watch, 'new-provider', (stable.length > 0 ? stable : standing).slice(-1));
    } else {
      const names: string[] = JSON.parse(watch.subscriptions);
      for (const subscription of subscriptions.filter(({ name, backfill }) => backfill > 0 && names.includes(name))) {
        const followed = stable.filter(({ parsed }) => isFollowed(subscription, pkg, parsed, twins));
        tell(watch, 'backfill', followed.slice(-subscription.backfill));
      }
    }
    await trx
      .updateTable('watches')
      .set({ started_at: watch.started_at ?? now, backfilled: ordered.length > 0 ? watch.backfill : 0 })
      .where((eb) => eb.and({ package_id: pkg.id, destination: watch.destination }))
      .execute();
  }

  await addPendingAlerts(trx, news, now);
  await fixBaselines(trx, pkg, ordered);
  return beginning.length > 0;
}

function newSince(watchedSince: number, ordered: KnownRelease[], discoveredIds: ReadonlySet<number>): KnownRelease[] {
  const fresh = ordered.filter(
    (release) => discoveredIds.has(release.id) && !isListedLate(release, ordered, watchedSince),
  );
  if (discoveredIds.size < ordered.length) return fresh;
  // The package had no releases. It may be new, or have been hidden by a missing token.
  const recent = fresh.filter((release) => !predates(release, watchedSince));
  if (recent.length <= PLAUSIBLE_DEBUT || recent.some(({ publishedAt }) => publishedAt !== null)) return recent;
  return recent.filter(({ parsed }) => parsed.stage === null).slice(-1);
}
