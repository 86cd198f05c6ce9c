import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import { packageId } from '../../ecosystems/package.js';
import type { Listing } from '../../registries/registry.js';
import { wakePendingAlerts } from '../../store/pending-alerts.js';
import type { Db, Row } from '../../store/tables.js';
import { handBack, postponed, settle, succeeded, withClaim } from '../../store/work.js';
import { unlessAborted } from '../../support/abort.js';
import { OutageError } from '../../support/errors.js';
import { reasonOf } from '../../support/reasons.js';
import { enqueue, type Service } from '../service.js';
import { spreadNews } from './news.js';
import { prepareReleases, recordReleases } from './releases.js';

export async function poll(service: Service, id: number): Promise<void> {
  const { db, log, now, config } = service;
  await withClaim(service, 'packages', id, async (claim) => {
    const pkg = await db.selectFrom('packages').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
    try {
      const registry = service.registries[pkg.registry];
      const url = registry.urlFor(pkg.name);
      const moved = pkg.source_url !== null && pkg.source_url !== url;
      const listing = await unlessAborted(service.stopping, registry.list(pkg.name, moved ? null : pkg.cursor));
      if (pkg.state === 'listed' && !moved) requirePlausible(pkg, listing, url);
      const plan = await prepareReleases(db, pkg, listing, moved, now());

      const { discovered, woken } = await db.transaction().execute(async (trx) => {
        if (!(await settle(trx, claim, succeeded(now(), now() + config.poll)))) return { discovered: [], woken: false };
        await recordState(trx, pkg, listing, url, now());
        const changes = await recordReleases(trx, pkg, plan, moved, now());
        // An empty first reply may be a glitch, after which the whole history would look new.
        const doubtful = isEmpty(listing) && pkg.state === null;
        const started = !doubtful && (await spreadNews(trx, pkg, changes, plan.order, config.twins, now()));
        const eventful = started || listing.state !== 'unchanged' || changes.withdrawn.length > 0;
        return { discovered: changes.discovered, woken: eventful && (await wakePendingAlerts(trx, now(), pkg.family)) };
      });
      if (pkg.polled_at === null && listing.state === 'listed') {
        log.info({ package: packageId(pkg), releases: listing.releases.length }, 'Watching');
      } else if (discovered.length > 0) {
        log.info(
          { package: packageId(pkg), versions: discovered.slice(-10).map(({ version }) => version) },
          'Found releases',
        );
      }
      if (woken) await enqueue(service, 'route', [pkg.family]);
    } catch (error) {
      if (service.stopping.aborted) return handBack(db, claim, now());
      log.warn({ package: packageId(pkg), reason: reasonOf(error) }, 'Could not poll');
      await settle(db, claim, postponed(pkg, error, now(), config.poll));
    }
  });
}

function isEmpty(listing: Listing): boolean {
  return listing.state === 'listed' && listing.releases.length === 0;
}

/** A lapsed token and a broken mirror also answer like this, so it is a failed poll and no withdrawal. */
function requirePlausible({ registry, name }: Row<'packages'>, listing: Listing, url: string): void {
  if (listing.state !== 'unknown' && !isEmpty(listing)) return;
  throw new OutageError(
    `${ECOSYSTEMS[registry].label} (${url}) no longer lists any release of ${name}. Check the registry and its credentials.`,
  );
}

async function recordState(trx: Db, pkg: Row<'packages'>, listing: Listing, url: string, now: number): Promise<void> {
  const update = trx.updateTable('packages').set({ polled_at: now, source_url: url }).where('id', '=', pkg.id);
  if (listing.state === 'unchanged') {
    await update.execute();
  } else if (listing.state === 'listed' && !isEmpty(listing)) {
    await update.set({ state: 'listed', cursor: listing.cursor, revision: listing.revision }).execute();
  } else {
    await update.set({ state: listing.state === 'listed' ? 'unknown' : listing.state, cursor: null }).execute();
  }
}
