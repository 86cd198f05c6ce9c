// Releases that a destination's filters dropped, which its next digest counts in the footer.

import type { AlertKey } from './alerts.js';
import { isNoneOf } from './lists.js';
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

/** Counts and deletes the destination's rows, except those that wait for a schedule in `stillOpen`. */
export async function takeLeftOut(
  trx: Db,
  destination: string,
  stillOpen: readonly string[],
): Promise<{ releases: number; prereleases: number }> {
  const rows = await trx
    .deleteFrom('left_out')
    .where('destination', '=', destination)
    .where(isNoneOf('schedule', stillOpen))
    .returning('prerelease')
    .execute();
  const prereleases = rows.filter(({ prerelease }) => prerelease).length;
  return { prereleases, releases: rows.length - prereleases };
}

export async function deleteUnwatchedLeftOut(trx: Db): Promise<void> {
  await trx
    .deleteFrom('left_out')
    .where('destination', 'not in', trx.selectFrom('watches').select('destination'))
    .execute();
}
