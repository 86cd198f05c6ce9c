// Comparisons that somebody asks for on a page or in Slack. They share one limit, and a stage of their own.
import { type PackageRef, providerKeyOf } from '../../ecosystems/package.js';
import { parseVersion } from '../../ecosystems/version.js';
import type { ListedRelease } from '../../registries/registry.js';
import {
  type ComparisonRow,
  ensureComparison,
  findComparison,
  nthLatestOnDemand,
  ON_DEMAND,
  requeueOnDemand,
} from '../../store/comparisons.js';
import { addAndLockPackage, isWatched, type StoredPackage } from '../../store/packages.js';
import { addReleases, asListed, findRelease, updateRelease } from '../../store/releases.js';
import { lockOnDemandRequests } from '../../store/settings.js';
import type { Db } from '../../store/tables.js';
import { inTransaction } from '../../store/transactions.js';
import { InputError } from '../../support/errors.js';
import { formatDuration, MINUTE } from '../../support/units.js';
import { enqueue, type Service } from '../service.js';

type Requester = Pick<Service, 'db' | 'queue' | 'log' | 'now' | 'config'>;
type ReleaseIds = [fromId: number, toId: number];

/** How many comparisons everybody together may start. */
export const REQUEST_LIMIT = { count: 20, window: 10 * MINUTE };

/** How long a failure stands before the comparison may be asked for again. */
const RETRY_PAUSE = 5 * MINUTE;

export class TooManyRequestsError extends InputError {
  constructor(readonly waitMs: number) {
    super(`Too many comparisons have been asked for. Try again in ${formatDuration(waitMs)}.`);
  }
}

/** When a failed comparison may be asked for again. Null for one that an alert rests on: only `retry` restarts that. */
export function retryableAt({ state, purpose, tried_at, created_at }: ComparisonRow): number | null {
  return state === 'failed' && purpose !== 'release' ? (tried_at ?? created_at) + RETRY_PAUSE : null;
}

export function canBeRequested(comparison: ComparisonRow | undefined, now: number): boolean {
  return !comparison || (retryableAt(comparison) ?? Number.POSITIVE_INFINITY) <= now;
}

/** The comparison of two stored releases, which is started if need be. Throws a TooManyRequestsError. */
export function requestComparison(service: Requester, pair: ReleaseIds): Promise<ComparisonRow> {
  return request(service, async () => pair);
}

/** Likewise for two releases as a registry lists them, of a package that need not be watched. */
export function requestListedComparison(
  service: Requester,
  ref: PackageRef,
  from: ListedRelease,
  to: ListedRelease,
): Promise<ComparisonRow> {
  return request(service, async (trx) => {
    const pkg = await addAndLockPackage(trx, ref, providerKeyOf(ref, service.config.twins));
    return [await storedId(trx, service, pkg, from), await storedId(trx, service, pkg, to)];
  });
}

/** `findPair` runs in the same transaction, so a request that is over the limit leaves nothing in the store. */
async function request(service: Requester, findPair: (trx: Db) => Promise<ReleaseIds>): Promise<ComparisonRow> {
  const now = service.now();
  const comparison = await inTransaction(service.db, async (trx) => {
    const pair = await findPair(trx);
    await lockOnDemandRequests(trx);
    const existing = await findComparison(trx, ...pair);
    if (existing && !canBeRequested(existing, now)) return existing;

    const oldestCounted = await nthLatestOnDemand(trx, REQUEST_LIMIT.count, now - REQUEST_LIMIT.window);
    if (oldestCounted !== undefined) throw new TooManyRequestsError(oldestCounted + REQUEST_LIMIT.window - now);
    if (existing) await requeueOnDemand(trx, existing, now);
    return ensureComparison(trx, pair, ON_DEMAND, now);
  });
  if (comparison.purpose === ON_DEMAND) await enqueue(service, 'browse', [comparison.id]);
  return comparison;
}

/** A watched package's releases are stored only by its poll, since one that is stored already raises no alert. */
async function storedId(
  trx: Db,
  { config, now }: Requester,
  pkg: StoredPackage,
  listed: ListedRelease,
): Promise<number> {
  const parsed = parseVersion(pkg.registry, listed.version);
  if (!parsed) throw new InputError(`${listed.version} is not a valid version. Use provider-watch diff to compare it.`);
  const stored = await findRelease(trx, pkg.id, parsed.key);
  if (stored) {
    if (!isWatched(pkg)) await updateRelease(trx, stored.id, asListed(listed));
    return stored.id;
  }
  const [added] = isWatched(pkg) ? [] : await addReleases(trx, pkg.id, [{ ...listed, parsed }], now());
  if (!added)
    throw new InputError(`${listed.version} has only just appeared. Try again in ${formatDuration(config.poll)}.`);
  return added.id;
}
