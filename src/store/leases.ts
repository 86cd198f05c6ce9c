import { SECOND } from '../support/units.js';
import type { Db } from './tables.js';

/** How long a lease or a claim outlives a holder that has stopped renewing it. */
export const LEASE = 20 * SECOND;

const NAME = 'scheduler';

/** Takes or renews the scheduler's lease. False while another process holds it. */
export async function holdLease(db: Db, holder: string, now: number): Promise<boolean> {
  const lease = { holder, expires_at: now + LEASE };
  const held = await db
    .insertInto('leases')
    .values({ name: NAME, ...lease })
    .onConflict((conflict) =>
      conflict
        .column('name')
        .doUpdateSet(lease)
        .where((eb) => eb.or([eb('leases.holder', '=', holder), eb('leases.expires_at', '<=', now)])),
    )
    .returning('holder')
    .executeTakeFirst();
  return held !== undefined;
}

export async function releaseLease(db: Db, holder: string): Promise<void> {
  await db.deleteFrom('leases').where('name', '=', NAME).where('holder', '=', holder).execute();
}

/** Zero where nobody holds the lease. */
export async function leaseExpiry(db: Db): Promise<number> {
  const lease = await db.selectFrom('leases').select('expires_at').where('name', '=', NAME).executeTakeFirst();
  return lease?.expires_at ?? 0;
}
