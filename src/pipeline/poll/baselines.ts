import { chooseBaseline } from '../../ecosystems/baseline.js';
import type { Version } from '../../ecosystems/version-schemes.js';
import type { Db, Row } from '../../store/tables.js';
import { sortYielding } from './order.js';

export interface KnownRelease {
  id: number;
  parsed: Version;
  publishedAt: number | null;
  discoveredAt: number;
  available: boolean;
}

/** Lowest version first. `order` spares the sorting, where the poll has done it already. */
export async function knownReleases(trx: Db, pkg: Row<'packages'>, order: Version[] | null): Promise<KnownRelease[]> {
  const rows = await trx
    .selectFrom('releases')
    .select(['id', 'version', 'version_key', 'published_at', 'discovered_at', 'missing_since', 'withdrawn'])
    .where('package_id', '=', pkg.id)
    .execute();
  const byKey = new Map(rows.map((row) => [row.version_key, row]));
  const versions = order ?? (await sortYielding(pkg.registry, rows)).map(({ parsed }) => parsed);
  return versions.flatMap((parsed) => {
    const row = byKey.get(parsed.key);
    if (!row) return [];
    // A deprecated release still installs, and so can be what people upgrade from.
    const available = row.missing_since === null && row.withdrawn !== 'yanked';
    return { id: row.id, parsed, publishedAt: row.published_at, discoveredAt: row.discovered_at, available };
  });
}

/**
 * Gives a baseline to each release that someone is to be told of. It is chosen once, and again only if it vanishes
 * before the comparison is done.
 */
export async function fixBaselines(trx: Db, pkg: Row<'packages'>, ordered: KnownRelease[]): Promise<void> {
  const needing = await trx
    .selectFrom('news')
    .innerJoin('releases', 'releases.id', 'news.release_id')
    .leftJoin('releases as baseline', 'baseline.id', 'releases.baseline_id')
    .leftJoin('comparisons', (join) =>
      join
        .onRef('comparisons.to_id', '=', 'releases.id')
        .onRef('comparisons.from_id', '=', 'baseline.id')
        .on('comparisons.state', '=', 'done'),
    )
    .select('releases.id')
    .where('releases.package_id', '=', pkg.id)
    .where('news.kind', '!=', 'withdrawal')
    .where((eb) =>
      eb.or([
        eb('releases.baseline_chosen', '=', 0),
        eb('baseline.missing_since', 'is not', null).and('comparisons.id', 'is', null),
      ]),
    )
    .execute();
  const ids = new Set(needing.map(({ id }) => id));
  for (const [position, release] of ordered.entries()) {
    if (!ids.has(release.id)) continue;
    const { baseline, passedOver, prerelease } = chooseBaseline(release.parsed, ordered.slice(0, position).reverse());
    // No alert rests any more on a comparison with the vanished baseline, so its failure is no trouble.
    await trx
      .updateTable('comparisons')
      .set({ purpose: 'extra' })
      .where('to_id', '=', release.id)
      .where('from_id', '!=', baseline?.id ?? 0)
      .where('purpose', '=', 'release')
      .execute();
    await trx
      .updateTable('releases')
      .set({
        baseline_chosen: 1,
        baseline_id: baseline?.id ?? null,
        passed_over_id: passedOver?.id ?? null,
        prerelease_id: prerelease?.id ?? null,
      })
      .where('id', '=', release.id)
      .execute();
  }
}
