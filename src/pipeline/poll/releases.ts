// Brings a package's stored releases into line with what its registry lists.
import type { Updateable } from 'kysely';
import type { ListedRelease, Listing } from '../../registries/registry.js';
import { batches } from '../../store/batches.js';
import type { Db, Row, Tables } from '../../store/tables.js';
import { MINUTE } from '../../support/units.js';
import { sortByVersion } from '../../versions/version.js';

type Release = Row<'releases'>;

export interface ReleaseChanges {
  /** Lowest version first. */
  discovered: Release[];
  withdrawn: Release[];
}

/** Caches in front of both registries serve a stale page for up to about a quarter of an hour. */
const LONGEST_STALE_REPLY = 30 * MINUTE;

/** What a registry that has `moved` adds or lacks is recorded, and is no news. */
export async function recordReleases(
  trx: Db,
  pkg: Row<'packages'>,
  listing: Listing,
  moved: boolean,
  now: number,
): Promise<ReleaseChanges> {
  const changes: ReleaseChanges = { discovered: [], withdrawn: [] };
  const releases = trx.selectFrom('releases').selectAll().where('package_id', '=', pkg.id);
  const update = async (release: Release, values: Updateable<Tables['releases']>) => {
    await trx.updateTable('releases').set(values).where('id', '=', release.id).execute();
    if (values.withdrawn && !release.withdrawn) changes.withdrawn.push(release);
  };

  if (listing.state === 'unpublished' || listing.state === 'quarantined') {
    const gone = {
      missing_since: now,
      withdrawn: listing.state,
      withdrawal_reason: listing.reason,
    };
    for (const release of await releases.where('missing_since', 'is', null).execute()) await update(release, gone);
  }

  if (listing.state === 'listed') {
    const known = await releases.execute();
    const listed = new Map(
      sortByVersion(pkg.registry, listing.releases).map((release) => [release.parsed.key, release]),
    );
    const knownKeys = new Set(known.map(({ version_key }) => version_key));
    const fresh = [...listed.values()].filter(({ parsed }) => !knownKeys.has(parsed.key));
    for (const batch of batches(fresh)) {
      const rows = batch.map((release) => ({
        package_id: pkg.id,
        version_key: release.parsed.key,
        stage: release.parsed.stage,
        discovered_at: now,
        ...columnsOf(release),
      }));
      changes.discovered.push(...(await trx.insertInto('releases').values(rows).returningAll().execute()));
    }
    changes.discovered.sort((a, b) => a.id - b.id);

    const stillListed = [...known, ...changes.discovered].filter(({ version_key }) => listed.has(version_key));
    const revised = listing.revision !== null && pkg.revision !== null && listing.revision > pkg.revision;
    const latestDiscovery = stillListed.reduce((latest, { discovered_at }) => Math.max(latest, discovered_at), 0);
    for (const release of known) {
      const entry = listed.get(release.version_key);
      if (entry) {
        const columns = columnsOf(entry);
        if (differs(release, columns)) await update(release, columns);
      } else if (release.missing_since === null || !release.withdrawn) {
        // A stale reply is an old one. This one is not, if it is a later revision or holds a later release.
        const certain = moved || revised || latestDiscovery > release.discovered_at;
        const withdrawn = release.withdrawn ?? (certain ? 'unpublished' : null);
        await update(release, { missing_since: release.missing_since ?? now, withdrawn });
      }
    }
  }

  const longMissing = releases.where('missing_since', '<=', now - LONGEST_STALE_REPLY).where('withdrawn', 'is', null);
  for (const release of await longMissing.execute()) await update(release, { withdrawn: 'unpublished' });
  return moved ? { discovered: [], withdrawn: [] } : changes;
}

function columnsOf({ version, files, publishedAt, withdrawal }: ListedRelease) {
  return {
    version,
    files: JSON.stringify(files),
    published_at: publishedAt,
    missing_since: null,
    withdrawn: withdrawal?.how ?? null,
    withdrawal_reason: withdrawal?.reason ?? null,
  };
}

function differs(release: Release, columns: Partial<Release>): boolean {
  const stored: Record<string, unknown> = release;
  return Object.entries(columns).some(([column, value]) => stored[column] !== value);
}
