// Brings the patterns, packages and watches in the store into line with the subscriptions.

import { IMMEDIATE, nextDigestTime, scheduleId } from '../alerts/schedule.js';
import type { Config } from '../config/schema.js';
import { packageId, providerKeyOf } from '../ecosystems/package.js';
import { batches } from '../store/batches.js';
import { optedOut } from '../store/opt-outs.js';
import { wakePendingAlerts } from '../store/pending-alerts.js';
import { beginSubscriptionChange } from '../store/settings.js';
import { type StoredSubscription, storedSubscriptions } from '../store/subscriptions.js';
import { type Db, flag } from '../store/tables.js';
import { cancelDeliveries, dropOldOrphans, dropUnwatchedNews } from './cleanup.js';
import { handOver, prepareHandover } from './handover.js';
import { copyFileSubscriptions } from './subscriptions.js';
import { type Match, type PlannedPackage, planPackages, planPatterns } from './watch-plan.js';

export interface Reconciled {
  /** Of the subscriptions that were applied. */
  revision: string;
  /** The destination of each unsent message that nobody wants any more. */
  cancelled: string[];
}

/** Only for the scheduler that holds the lease. */
export function reconcile(db: Db, config: Config, now: number): Promise<Reconciled> {
  return db.transaction().execute(async (trx) => {
    const revision = await beginSubscriptionChange(trx);
    await copyFileSubscriptions(trx, config.subscriptions);
    const silenced = await optedOut(trx);
    const subscriptions = (await storedSubscriptions(trx))
      .map((subscription) => ({ ...subscription, to: subscription.to.filter((to) => !silenced.has(to)) }))
      .filter(({ to }) => to.length > 0);

    await dropOldOrphans(trx, now);
    await applyPatterns(trx, subscriptions, now);
    const planned = planPackages(subscriptions, await takeMatches(trx));
    await applyWatches(trx, planned, await applyPackages(trx, planned, config), now);
    await schedulePolls(trx, config, now);
    await applyDigests(trx, subscriptions, now);
    await dropUnwatchedNews(trx);
    await wakePendingAlerts(trx, now);
    return { revision, cancelled: await cancelDeliveries(trx, subscriptions, config.operator) };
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

/** A match is new once, for the destinations of that moment. One whose owners are not known yet stays new. */
async function takeMatches(trx: Db): Promise<Match[]> {
  const rows = await trx
    .selectFrom('matches')
    .innerJoin('patterns', 'patterns.id', 'matches.pattern_id')
    .select(['registry', 'pattern', 'name', 'is_new', 'owners'])
    .execute();
  const ownerless = trx.selectFrom('patterns').select('id').where('needs_owners', '=', 0);
  await trx
    .updateTable('matches')
    .set({ is_new: 0 })
    .where('is_new', '=', 1)
    .where((eb) => eb('owners', 'is not', null).or('pattern_id', 'in', ownerless))
    .execute();
  return rows.map((row) => ({ ...row, isNew: row.is_new === 1, owners: JSON.parse(row.owners ?? 'null') }));
}

/** Returns each planned package's row id, in order. */
async function applyPackages(trx: Db, planned: PlannedPackage[], { twins }: Config): Promise<number[]> {
  const rows = await trx.selectFrom('packages').select(['id', 'registry', 'name', 'family', 'required']).execute();
  const stored = new Map(rows.map((row) => [packageId(row), row]));
  const ids: number[] = [];
  for (const { registry, name, required } of planned) {
    const wanted = { family: providerKeyOf({ registry, name }, twins), required: flag(required) };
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
  const before = await trx.selectFrom('watches').selectAll().execute();
  const moves = await prepareHandover(trx, before, wanted);
  for (const { package_id, destination } of before) {
    const watch = { package_id, destination };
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
  await handOver(trx, moves, now);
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
