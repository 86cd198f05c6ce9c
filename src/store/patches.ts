// The hunks of a comparison's files, by position in `Report.files`. They are kept only for `retention`.
import { gunzipSync } from 'node:zlib';
import type { FilePatch } from '../report/patch.js';
import { batches } from './lists.js';
import type { PackedPatch } from './results.js';
import { type Db, flag } from './tables.js';
import { inTransaction } from './transactions.js';

export async function addPatches(trx: Db, comparisonId: number, patches: PackedPatch[]): Promise<void> {
  for (const batch of batches(patches)) {
    const rows = batch.map(({ index, hunks, cut }) => ({
      comparison_id: comparisonId,
      file_index: index,
      hunks,
      cut: flag(cut),
    }));
    await trx.insertInto('patches').values(rows).execute();
  }
}

/** A file that has no hunks is left out, as is every file once the comparison's patches have been pruned. */
export async function loadPatches(db: Db, comparisonId: number, files: number[]): Promise<Map<number, FilePatch>> {
  if (files.length === 0) return new Map();
  const rows = await db
    .selectFrom('patches')
    .select(['file_index', 'hunks', 'cut'])
    .where('comparison_id', '=', comparisonId)
    .where('file_index', 'in', files)
    .execute();
  return new Map(rows.map(({ file_index, hunks, cut }) => [file_index, { hunks: gunzipSync(hunks), cut: cut === 1 }]));
}

/** The positions of the files whose stored hunks stop short. */
export async function cutFiles(db: Db, comparisonId: number): Promise<Set<number>> {
  const rows = await db
    .selectFrom('patches')
    .select('file_index')
    .where('comparison_id', '=', comparisonId)
    .where('cut', '=', 1)
    .execute();
  return new Set(rows.map(({ file_index }) => file_index));
}

/** Drops the patches of a few comparisons that finished before `cutoff`; reports stay. Returns how many. */
export async function prunePatches(db: Db, cutoff: number): Promise<number> {
  const old = await db
    .selectFrom('comparisons')
    .select('id')
    // A literal, since a partial index is not used for a parameter.
    .where('has_patches', '=', (eb) => eb.lit(1))
    .where('finished_at', '<', cutoff)
    .limit(10)
    .execute();
  for (const { id } of old) {
    await inTransaction(db, async (trx) => {
      await trx.updateTable('comparisons').set({ has_patches: 0 }).where('id', '=', id).execute();
      await trx.deleteFrom('patches').where('comparison_id', '=', id).execute();
    });
  }
  return old.length;
}
