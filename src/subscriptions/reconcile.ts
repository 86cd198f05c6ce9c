// Brings the patterns, packages and watches in the store into line with the subscriptions.
import { IMMEDIATE, nextDigestTime, scheduleId } from '../config/schedule.js';
import type { Config } from '../config/schema.js';
import { packageId } from '../packages/package.js';
import { familyOf } from '../packages/twins.js';
import { batches } from '../store/batches.js';
import { wakeNews } from '../store/news.js';
import { touchSubscriptions } from '../store/settings.js';
import { type Db, flag } from '../store/tables.js';
import { optedOut } from './opt-out.js';
import { copyFileSubscriptions, type StoredSubscription, storedSubscriptions } from './subscriptions.js';
import { type Match, type PlannedPackage, planPackages, planPatterns } from './watch-plan.js';

/** Only for the scheduler that holds the lease. Returns the revision of the subscriptions that it has applied. */
export function reconcile(db: Db, config: Config, now: number): Promise<string> {
  return db.transaction().execute(async (trx) => {
    const revision = await touchSubscriptions(trx);
    await copyFileSubscriptions(trx, config.subscriptions, now);
    const silenced = await optedOut(trx);
    const subscriptions = (await storedSubscriptions(trx))
      .map((subscription) => ({ ...subscription, to: subscription.to.filter((to) => !silenced.has(to)) }))
      .filter(({ to }) => to.length > 0);

    await applyPatterns(trx, subscriptions, now);
    const planned = planPackages(subscriptions, await storedMatches(trx));
    await applyWatches(trx, planned, await applyPackages(trx, planned, config), now);
    await schedulePolls(trx, config, now);
    await applyDigests(trx, subscriptions, now);
    await dropUnwanted(trx, [...new Set(subscriptions.flatMap(({ to }) => to))]);
    await wakeNews(trx, now);
    return revision;
  });
}

async function applyPatterns(trx: Db, subscriptions: StoredSubscription[], now: number): Promise<void> {
  const kept = [0];
  for (const { registry, pattern, needsOwners } of planPatterns(subscriptions)) {
    const needs_owners = flag(needsOwners);
    const stored = await trx
      .insertInto('patterns')
      .values({ registry, pattern, needs_owners, next_try_at: now })
      .onConflict((conflict) => conflict.columns(['registry', 'pattern']).doUpdateSet({ pattern }))
      .returning(['id', 'needs_owners'])
      .executeTakeFirstOrThrow();
    kept.push(stored.id);
    if (stored.needs_owners === needs_owners) continue;
    const relist = { needs_owners, next_try_at: now, claimed_by: null };
    await trx.updateTable('patterns').set(relist).where('id', '=', stored.id).execute();
  }
  await trx.deleteFrom('patterns').where('id', 'not in', kept).execute();
}

async function storedMatches(trx: Db): Promise<Match[]> {
  const rows = await trx
    .selectFrom('matches')
    .innerJoin('patterns', 'patterns.id', 'matches.pattern_id')
    .select(['registry', 'pattern', 'name', 'found_at as foundAt', 'owners'])
    .execute();
  return rows.map((row) => ({ ...row, owners: JSON.parse(row.owners ?? 'null') }));
}

/** Returns each planned package's row id, in order. */
async function applyPackages(trx: Db, planned: PlannedPackage[], { twins }: Config): Promise<number[]> {
  const rows = await trx.selectFrom('packages').select(['id', 'registry', 'name', 'family', 'required']).execute();
  const stored = new Map(rows.map((row) => [packageId(row), row]));
  const ids: number[] = [];
  for (const { registry, name, required } of planned) {
    const wanted = { family: familyOf({ registry, name }, twins), required: flag(required) };
    const row =
      stored.get(packageId({ registry, name })) ??
      (await trx
        .insertInto('packages')
        .values({ registry, name, ...wanted })
        .returningAll()
        .executeTakeFirstOrThrow());
    if (row.family !== wanted.family || row.required !== wanted.required) {
      await trx.updateTable('packages').set(wanted).where('id', '=', row.id).execute();
    }
    ids.push(row.id);
  }
  return ids;
}

async function applyWatches(trx: Db, planned: PlannedPackage[], packageIds: number[], now: number): Promise<void> {
  const wanted = packageIds.flatMap((package_id, index) =>
    [...(planned[index]?.watches ?? [])].map(([destination, watch]) => ({
      package_id,
      destination,
      subscriptions: JSON.stringify(watch.subscriptions),
      by_pattern: flag(watch.byPattern),
      announce: flag(watch.announce),
      backfill: watch.backfill,
    })),
  );
  const keyOf = (watch: { package_id: number; destination: string }) => `${watch.package_id} ${watch.destination}`;
  const wantedKeys = new Set(wanted.map(keyOf));
  for (const watch of await trx.selectFrom('watches').select(['package_id', 'destination']).execute()) {
    if (!wantedKeys.has(keyOf(watch)))
      await trx
        .deleteFrom('watches')
        .where((eb) => eb.and(watch))
        .execute();
  }
  for (const batch of batches(wanted)) {
    await trx
      .insertInto('watches')
      .values(batch)
      .onConflict((conflict) =>
        conflict.columns(['package_id', 'destination']).doUpdateSet(({ ref }) => ({
          subscriptions: ref('excluded.subscriptions'),
          by_pattern: ref('excluded.by_pattern'),
          backfill: ref('excluded.backfill'),
        })),
      )
      .execute();
  }
  // A new watch starts with a poll, and so does a backfill.
  const beginning = trx
    .selectFrom('watches')
    .select('package_id')
    .where((eb) => eb('started_at', 'is', null).or('backfilled', '<', eb.ref('backfill')));
  await trx
    .updateTable('packages')
    .set({ next_try_at: now })
    .where('id', 'in', beginning)
    .where('claimed_by', 'is', null)
    .where('error', 'is', null)
    .execute();
}

async function schedulePolls(trx: Db, { poll }: Config, now: number): Promise<void> {
  await trx
    .updateTable('packages')
    .set({ next_try_at: null, claimed_by: null, failures: 0, error: null, failing_since: null })
    .where('next_try_at', 'is not', null)
    .where('id', 'not in', trx.selectFrom('watches').select('package_id'))
    .execute();
  // A shortened interval applies at once.
  await trx
    .updateTable('packages')
    .set({ next_try_at: now + poll })
    .where('next_try_at', '>', now + poll)
    .where('claimed_by', 'is', null)
    .where('error', 'is', null)
    .execute();
}

async function applyDigests(trx: Db, subscriptions: StoredSubscription[], now: number): Promise<void> {
  const wanted = subscriptions
    .filter(({ digest }) => digest !== IMMEDIATE)
    .flatMap((subscription) =>
      subscription.to.map((destination) => ({
        destination,
        schedule: scheduleId(subscription),
        opened_at: now,
        due_at: nextDigestTime(subscription, now),
      })),
    );
  for (const { destination, schedule } of await trx.selectFrom('digests').selectAll().execute()) {
    if (wanted.some((digest) => digest.destination === destination && digest.schedule === schedule)) continue;
    await trx
      .deleteFrom('digests')
      .where((eb) => eb.and({ destination, schedule }))
      .execute();
  }
  for (const batch of batches(wanted)) {
    await trx
      .insertInto('digests')
      .values(batch)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** Whatever was still on its way to a destination that no longer wants it. */
async function dropUnwanted(trx: Db, subscribed: string[]): Promise<void> {
  const destinations = ['', ...subscribed];
  await trx
    .deleteFrom('news')
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('watches')
            .innerJoin('releases', 'releases.package_id', 'watches.package_id')
            .select('releases.id')
            .whereRef('releases.id', '=', 'news.release_id')
            .whereRef('watches.destination', '=', 'news.destination'),
        ),
      ),
    )
    .execute();
  await trx
    .deleteFrom('alerts')
    .where('schedule', 'is not', null)
    .where('destination', 'not in', destinations)
    .execute();
  await trx.deleteFrom('left_out').where('destination', 'not in', destinations).execute();
  await trx
    .updateTable('deliveries')
    .set({ state: 'cancelled', next_try_at: null, claimed_by: null, error: null, failing_since: null })
    .where((eb) => eb('next_try_at', 'is not', null).or('failing_since', 'is not', null))
    .where('kind', '!=', 'notice')
    .where('destination', 'not in', destinations)
    .execute();
}
