// Turns a family's news into alerts. It may run at any time and in any number: what is not ready is left for later.

import type { Report } from '../../report/report.js';
import { decodeRelease, selectReleases } from '../../store/releases.js';
import { loadReport } from '../../store/reports.js';
import { storedSubscriptions } from '../../store/subscriptions.js';
import type { Db } from '../../store/tables.js';
import { groupBy } from '../../support/collections.js';
import { reasonOf } from '../../support/reasons.js';
import { MINUTE } from '../../support/units.js';
import { enqueue, type Service } from '../service.js';
import { routeRelease } from './release.js';
import { type Item, LostRace, type Routing, Wait, type Watch } from './routing.js';
import { routeWithdrawals } from './withdrawals.js';

/** Whatever news waits for also wakes it. Looking again this often is only a safety net. */
const LONGEST_SLEEP = MINUTE;

export async function route(service: Service, family: string): Promise<void> {
  const { db } = service;
  const news = await newsOf(db, family);
  if (news.length === 0) return;
  const watches = await watchesOf(db, family);
  const reportOf = recentReports(db);

  for (const [destination, rows] of groupBy(news, (row) => row.destination)) {
    const routing = { service, family, destination, reportOf, watches: watches.get(destination) ?? [] };
    const items: Item[] = [];
    for (const row of rows) {
      const watch = routing.watches.find(({ packageId }) => packageId === row.release.package_id);
      // Without a subscription it is about to be deleted, or to get the subscription's new name.
      if (watch?.subscriptions.length) items.push({ ...row, watch });
      else await sleep(service, [row], new Wait('other'));
    }
    await routeDestination(routing, items);
  }
}

async function routeDestination(routing: Routing, items: Item[]): Promise<void> {
  const releases = items.filter(({ kind }) => kind !== 'withdrawal');
  let held = false;
  for (const [versionKey, twins] of groupBy(releases, ({ release }) => release.version_key)) {
    await attempt(routing, twins, async () => {
      const wait = await routeRelease(routing, versionKey, twins, held);
      held ||= wait?.why === 'comparing';
      return wait;
    });
  }
  const withdrawals = items.filter(({ kind }) => kind === 'withdrawal');
  await attempt(routing, withdrawals, async () => void (await routeWithdrawals(routing, withdrawals)));
}

/** A failure is kept on its own rows, and holds up no others. */
async function attempt(
  { service, family }: Routing,
  items: Item[],
  step: () => Promise<Wait | undefined>,
): Promise<void> {
  try {
    const wait = await step();
    if (wait) await sleep(service, items, wait);
  } catch (error) {
    if (error instanceof LostRace) return enqueue(service, 'route', [family]);
    service.log.error({ family, reason: reasonOf(error) }, 'Could not route');
    await sleep(service, items, new Wait('other'), reasonOf(error));
  }
}

async function sleep(
  { db, now }: Service,
  rows: Pick<Item, 'id' | 'wakes'>[],
  { until }: Wait,
  error?: string,
): Promise<void> {
  const asleep = {
    next_try_at: Math.min(until, now() + LONGEST_SLEEP),
    error: error ?? null,
    tried_at: error ? now() : null,
  };
  for (const { id, wakes } of rows) {
    await db.updateTable('news').set(asleep).where('id', '=', id).where('wakes', '=', wakes).execute();
  }
}

/** Oldest first, which within one poll is the order of versions. */
async function newsOf(db: Db, family: string) {
  const rows = await selectReleases(db)
    .innerJoin('news', 'news.release_id', 'releases.id')
    .select(['news.id as newsId', 'news.destination', 'news.kind', 'news.created_at', 'news.wakes'])
    .where('packages.family', '=', family)
    // Starts the search at the few rows of news, rather than at the family's many releases.
    .where('releases.id', 'in', db.selectFrom('news').select('release_id'))
    .orderBy('news.id')
    .execute();
  return rows.map(({ newsId, destination, kind, created_at, wakes, ...release }) => ({
    id: newsId,
    destination,
    kind,
    created_at,
    wakes,
    release: decodeRelease(release),
  }));
}

async function watchesOf(db: Db, family: string): Promise<Map<string, Watch[]>> {
  const rows = await db
    .selectFrom('watches')
    .innerJoin('packages', 'packages.id', 'watches.package_id')
    .selectAll('watches')
    .select(['registry', 'name', 'state', 'error'])
    .where('family', '=', family)
    .execute();
  const subscriptions = await storedSubscriptions(db);
  const watches = rows.map(({ destination, registry, name, state, error, ...row }) => {
    const names: string[] = JSON.parse(row.subscriptions);
    return {
      destination,
      registry,
      name,
      state,
      error,
      packageId: row.package_id,
      started: row.started_at !== null,
      byPattern: row.by_pattern === 1,
      announced: row.announce === 1,
      subscriptions: subscriptions.filter((subscription) => names.includes(subscription.name)),
    };
  });
  return groupBy(watches, ({ destination }) => destination);
}

/** Many destinations read the same few reports; a long backlog must not keep them all. */
function recentReports(db: Db): (comparisonId: number) => Promise<Report> {
  const reports = new Map<number, Promise<Report>>();
  return (comparisonId) => {
    if (reports.size > 16) reports.clear();
    const report = reports.get(comparisonId) ?? loadReport(db, comparisonId);
    reports.set(comparisonId, report);
    return report;
  };
}
