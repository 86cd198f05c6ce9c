// Releases that a destination's filters dropped, which its next digest counts in the footer.
import type { AlertKey } from './alerts.js';
import { type Db, flag } from './tables.js';

const columnsOf = ({ destination, providerKey, versionKey }: AlertKey) => ({
  destination,
  family: providerKey,
  version_key: versionKey,
});

/** A version is counted once, however many registries have it. */
export async function addLeftOut(
  trx: Db,
  release: AlertKey & { schedule: string; prerelease: boolean },
): Promise<void> {
  await trx
    .insertInto('left_out')
    .values({ ...columnsOf(release), schedule: release.schedule, prerelease: flag(release.prerelease) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** For a version that is announced after all. */
export async function deleteLeftOut(trx: Db, key: AlertKey): Promise<void> {
  await trx
    .deleteFrom('left_out')
    .where((eb) => eb.and(columnsOf(key)))
    .execute();
}
