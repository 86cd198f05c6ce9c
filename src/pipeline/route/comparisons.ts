// Asks for the comparisons that an alert needs, and collects their results.
import type { Result } from '../../alerts/release-alert.js';
import { type ComparisonRow, ensureComparison, findComparison } from '../../store/comparisons.js';
import { loadRelease, type StoredRelease } from '../../store/releases.js';
import { enqueue } from '../service.js';
import type { Routing, Watch } from './routing.js';

export async function needComparison(
  { service }: Routing,
  pair: [fromId: number | null, toId: number],
  purpose: ComparisonRow['purpose'],
): Promise<ComparisonRow> {
  const known = await findComparison(service.db, ...pair);
  if (known?.purpose === purpose) return known;
  const comparison = await ensureComparison(service.db, pair, purpose, service.now());
  if (comparison.state === 'waiting') await enqueue(service, 'compare', [comparison.id]);
  return comparison;
}

/** Empty for a first release, which has nothing to be compared with. */
export async function resultOf(routing: Routing, comparison: ComparisonRow, to: StoredRelease): Promise<Result[]> {
  if (comparison.from_id === null) return [];
  const from = await loadRelease(routing.service.db, comparison.from_id);
  const pair = { package: { registry: to.registry, name: to.name }, from: from.version, to: to.version };
  if (comparison.state !== 'done') return [{ ...pair, failure: comparison.error ?? 'It has not been compared.' }];
  return [{ ...pair, report: await routing.reportOf(comparison.id) }];
}

/** Whether any release read so far is a provider; null where none has been read. */
export async function isProvider({ service }: Routing, { packageId }: Watch): Promise<boolean | null> {
  const { read, providers } = await service.db
    .selectFrom('comparisons')
    .innerJoin('releases', 'releases.id', 'comparisons.to_id')
    .select(({ fn }) => [fn.countAll<number>().as('read'), fn.count<number>('provider').as('providers')])
    .where('releases.package_id', '=', packageId)
    .where('comparisons.state', '=', 'done')
    .executeTakeFirstOrThrow();
  return read === 0 ? null : providers > 0;
}
