// The packages that each pattern has been found to match.
import type { PackageRef } from '../ecosystems/package.js';
import { batches } from './lists.js';
import { type Db, flag } from './tables.js';

export interface Match extends PackageRef {
  pattern: string;
  /** Absent from the pattern's first listing, and not yet turned into watches. */
  isNew: boolean;
  /** Null where they are not needed, or not known. */
  owners: string[] | null;
}

/** A known match only has its owners updated, and keeps them where the registry did not say. */
export async function addMatches(
  trx: Db,
  patternId: number,
  matches: readonly Pick<Match, 'name' | 'owners'>[],
  { isNew }: Pick<Match, 'isNew'>,
): Promise<void> {
  for (const batch of batches(matches)) {
    const rows = batch.map(({ name, owners }) => ({
      pattern_id: patternId,
      name,
      is_new: flag(isNew),
      owners: owners && JSON.stringify(owners),
    }));
    await trx
      .insertInto('matches')
      .values(rows)
      .onConflict((conflict) =>
        conflict
          .columns(['pattern_id', 'name'])
          .doUpdateSet(({ fn }) => ({ owners: fn.coalesce('excluded.owners', 'matches.owners') })),
      )
      .execute();
  }
}

export async function deleteMatches(trx: Db, patternId: number, names: readonly string[]): Promise<void> {
  for (const batch of batches(names)) {
    await trx.deleteFrom('matches').where('pattern_id', '=', patternId).where('name', 'in', batch).execute();
  }
}

/**
 * Returns every match, and marks the new ones as seen: a match is new once, for the destinations of that moment. One
 * whose owners are needed and not known yet stays new.
 */
export async function takeMatches(trx: Db): Promise<Match[]> {
  const rows = await trx
    .selectFrom('matches')
    .innerJoin('patterns', 'patterns.id', 'matches.pattern_id')
    .select(['registry', 'pattern', 'name', 'is_new', 'owners'])
    .execute();
  const needingNoOwners = trx.selectFrom('patterns').select('id').where('needs_owners', '=', 0);
  await trx
    .updateTable('matches')
    .set({ is_new: 0 })
    .where('is_new', '=', 1)
    .where((eb) => eb('owners', 'is not', null).or('pattern_id', 'in', needingNoOwners))
    .execute();
  return rows.map(({ is_new, owners, ...match }) => ({
    ...match,
    isNew: is_new === 1,
    owners: owners === null ? null : JSON.parse(owners),
  }));
}
