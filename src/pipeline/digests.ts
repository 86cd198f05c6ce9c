// Closes the digests that are due: one message for each destination, however many schedules and replicas it has.
import { randomUUID } from 'node:crypto';
import type { Alert, Coverage, Digest } from '../alerts/message.js';
import { byPriority } from '../alerts/priority.js';
import { nextDigestTime, scheduleFromId } from '../alerts/schedule.js';
import { batches } from '../store/batches.js';
import { addDelivery } from '../store/deliveries.js';
import { storedSubscriptions } from '../store/subscriptions.js';
import type { Db } from '../store/tables.js';
import { MINUTE } from '../support/units.js';
import { findProblems } from './problems.js';
import type { Service } from './service.js';

export async function closeDigests(service: Service): Promise<void> {
  const { db, now } = service;
  const due = await db
    .selectFrom('digests')
    .select('destination')
    .where('due_at', '<=', now())
    // Alerts whose schedule has been changed or removed go out at once.
    .union(
      db
        .selectFrom('alerts')
        .select('destination')
        .where('schedule', 'is not', null)
        .where('destination', 'in', db.selectFrom('watches').select('destination'))
        .where(({ not, exists, selectFrom }) =>
          not(
            exists(
              selectFrom('digests')
                .select('due_at')
                .whereRef('digests.destination', '=', 'alerts.destination')
                .whereRef('digests.schedule', '=', 'alerts.schedule'),
            ),
          ),
        ),
    )
    .execute();
  for (const { destination } of due) await db.transaction().execute((trx) => close(trx, service, destination));
}

async function close(trx: Db, service: Service, destination: string): Promise<void> {
  const now = service.now();
  const schedules = await trx.selectFrom('digests').selectAll().where('destination', '=', destination).execute();
  const closing = schedules.filter(({ due_at }) => due_at <= now);
  for (const { schedule, due_at } of closing) {
    // From now, not from when it was due, so that periods missed during downtime make one late digest.
    const { numUpdatedRows } = await trx
      .updateTable('digests')
      .set({ opened_at: now, due_at: nextDigestTime(scheduleFromId(schedule), now) })
      .where((eb) => eb.and({ destination, schedule, due_at }))
      .executeTakeFirst();
    if (numUpdatedRows === 0n) return;
  }

  const stillOpen = ['', ...schedules.filter(({ due_at }) => due_at > now).map(({ schedule }) => schedule)];
  const rows = await trx
    .updateTable('alerts')
    .set({ schedule: null })
    .where('destination', '=', destination)
    .where('schedule', 'is not', null)
    .where('schedule', 'not in', stillOpen)
    .returning(['id', 'message', 'created_at'])
    .execute();
  const leftOut = await trx
    .deleteFrom('left_out')
    .where('destination', '=', destination)
    .where('schedule', 'not in', stillOpen)
    .returning('prerelease')
    .execute();
  if (rows.length === 0) return;

  const alerts = rows.sort((a, b) => a.id - b.id).map(({ message }): Alert => JSON.parse(message ?? 'null'));
  const from = [...closing.map(({ opened_at }) => opened_at), ...rows.map(({ created_at }) => created_at)].reduce(
    (a, b) => Math.min(a, b),
  );
  const [timezone = 'UTC'] = [...closing, ...schedules].map(({ schedule }) => scheduleFromId(schedule).timezone);
  const prereleases = leftOut.filter(({ prerelease }) => prerelease).length;
  const findings = alerts.reduce((sum, alert) => sum + (alert.kind === 'withdrawal' ? 0 : alert.leftOut), 0);
  const uid = randomUUID();
  const { publicUrl } = service.config.web;
  const message: Digest = {
    kind: 'digest',
    period: { from, to: now, timezone },
    alerts: alerts.sort(byPriority),
    leftOut: { prereleases, releases: leftOut.length - prereleases, findings },
    coverage: await coverageOf(trx, service, destination, from),
    url: publicUrl ? `${publicUrl}/digests/${uid}` : null,
    command: `provider-watch digest ${uid}`,
  };
  const delivery_id = await addDelivery(trx, { destination, message, uid }, now);
  for (const ids of batches(rows.map(({ id }) => id))) {
    await trx.updateTable('alerts').set({ delivery_id }).where('id', 'in', ids).execute();
  }
}

async function coverageOf(
  trx: Db,
  { config, now }: Service,
  destination: string,
  periodStart: number,
): Promise<Coverage> {
  const withinMs = Math.max(15 * MINUTE, 3 * config.poll);
  const watched = await trx
    .selectFrom('watches')
    .innerJoin('packages', 'packages.id', 'watches.package_id')
    .select(['id', 'state', 'polled_at'])
    .where('destination', '=', destination)
    .execute();
  const own = (await storedSubscriptions(trx)).filter(({ to }) => to.includes(destination));
  const subjects = own.flatMap(({ packages, to }) => [...packages, ...to]);
  const troubles = (await findProblems(trx, config.poll, now(), periodStart)).filter(({ subject, packageId }) =>
    packageId === undefined ? subjects.includes(subject) : watched.some(({ id }) => id === packageId),
  );
  // The missing half of a provider that publishes to one registry is no gap.
  const packages = watched.filter(
    ({ id, state }) => state !== 'unknown' || troubles.some(({ packageId }) => packageId === id),
  );
  return {
    watched: packages.length,
    checked: packages.filter(({ state, polled_at }) => state !== 'unknown' && now() - (polled_at ?? 0) <= withinMs)
      .length,
    withinMs,
    problems: troubles.filter(({ serious }) => serious).map(({ subject, problem }) => `${subject} ${problem}`),
  };
}
