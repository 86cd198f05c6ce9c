import { storable } from '../support/reasons.js';
import { HOUR } from '../support/units.js';
import { addPatches } from './patches.js';
import { addReport } from './reports.js';
import type { PackedResult } from './results.js';
import { type Db, flag, type Row } from './tables.js';

export type ComparisonRow = Row<'comparisons'>;

/** Most urgent first. */
const PURPOSES: ComparisonRow['purpose'][] = ['release', 'extra', 'page'];

export function findComparison(db: Db, fromId: number | null, toId: number): Promise<ComparisonRow | undefined> {
  return db
    .selectFrom('comparisons')
    .selectAll()
    .where('to_id', '=', toId)
    .where('from_id', fromId === null ? 'is' : '=', fromId)
    .executeTakeFirst();
}

/** The one comparison of two releases, created if need be, and made at least as urgent as `purpose`. */
export async function ensureComparison(
  db: Db,
  [fromId, toId]: [number | null, number],
  purpose: ComparisonRow['purpose'],
  now: number,
): Promise<ComparisonRow> {
  const existing = await findComparison(db, fromId, toId);
  if (existing && PURPOSES.indexOf(existing.purpose) <= PURPOSES.indexOf(purpose)) return existing;
  if (existing) {
    // The lesser purposes give up at the first outage, so their failure says nothing about this one.
    const revival = existing.state === 'failed' ? freshStart(now) : {};
    await db
      .updateTable('comparisons')
      .set({ purpose, ...revival })
      .where('id', '=', existing.id)
      .where('state', '=', existing.state)
      .execute();
  } else {
    await db
      .insertInto('comparisons')
      .values({ from_id: fromId, to_id: toId, purpose, state: 'waiting', created_at: now, next_try_at: now })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  return ensureComparison(db, [fromId, toId], purpose, now);
}

/** After failing for this long, a release is announced as not analysed. Trying goes on, and the result follows. */
export function isLongOverdue({ purpose, failing_since }: ComparisonRow, now: number): boolean {
  return purpose === 'release' && failing_since !== null && now - failing_since >= 6 * HOUR;
}

/** The columns that put a failed comparison back in line. */
export function freshStart(now: number) {
  const clean = { crashes: 0, failures: 0, error: null, failing_since: null, tried_at: null, finished_at: null };
  return { ...clean, state: 'waiting' as const, next_try_at: now };
}

/** `postponed` has failed at least once, and will be tried again by itself. */
export type ComparisonPhase = 'queued' | 'running' | 'postponed' | 'done' | 'failed';

export function phaseOf({ state, claimed_by, tried_at }: ComparisonRow): ComparisonPhase {
  if (state !== 'waiting') return state;
  if (claimed_by !== null) return 'running';
  return tried_at === null ? 'queued' : 'postponed';
}

/** Whether any release of the package that has been read is a provider; null where none has been read. */
export async function isProviderPackage(db: Db, packageId: number): Promise<boolean | null> {
  const { read, providers } = await db
    .selectFrom('comparisons')
    .innerJoin('releases', 'releases.id', 'comparisons.to_id')
    .select(({ fn }) => [fn.countAll<number>().as('read'), fn.count<number>('provider').as('providers')])
    .where('releases.package_id', '=', packageId)
    .where('comparisons.state', '=', 'done')
    .executeTakeFirstOrThrow();
  return read === 0 ? null : providers > 0;
}

export async function saveResult(db: Db, id: number, { provider, compared }: PackedResult, now: number): Promise<void> {
  await db
    .updateTable('comparisons')
    .set({
      state: 'done',
      finished_at: now,
      provider: storable(provider),
      verdict: compared?.verdict ?? null,
      problematic: compared ? flag(compared.problematic) : null,
      headline: storable(compared?.headline),
      has_patches: flag(compared !== undefined),
    })
    .where('id', '=', id)
    .execute();
  if (!compared) return;
  await addReport(db, id, compared.report);
  await addPatches(db, id, compared.patches);
}
