// The result of a comparison, in the form that the store keeps.

import { gzipSync } from 'node:zlib';
import type { Comparison } from '../compare/compare.js';
import type { FileCategory, Verdict } from '../report/report.js';
import { isSuspicious } from '../report/verdict.js';
import { storable } from '../support/reasons.js';
import { MEBIBYTE } from '../support/units.js';
import { batches } from './batches.js';
import { type Db, flag } from './tables.js';

/** Budgets for hunks before compression. */
const PATCH_BUDGET = { file: 16 * MEBIBYTE, release: 128 * MEBIBYTE };

/** The budget goes to what people read first. */
const READING_ORDER: FileCategory[] = ['api', 'metadata', 'code', 'docs', 'generated', 'sourcemap'];

export interface PackedResult {
  provider: string | null;
  /** Absent for a first release, which is only identified. */
  compared?: {
    verdict: Verdict;
    problematic: boolean;
    headline: string | null;
    report: Buffer;
    patches: { index: number; hunks: Buffer; cut: boolean }[];
  };
}

export function packComparison({ report, hunks }: Comparison, budget = PATCH_BUDGET): PackedResult {
  const files = [...report.files.entries()]
    .filter(([, { added, removed, binary }]) => added + removed > 0 && !binary)
    .sort(([, a], [, b]) => READING_ORDER.indexOf(a.category) - READING_ORDER.indexOf(b.category));
  let left = budget.release;
  const patches = files.map(([index]) => {
    if (left <= 0) return { index, hunks: pack(''), cut: true };
    const whole = hunks(index);
    const cut = whole.length > budget.file;
    const kept = cut ? whole.subarray(0, whole.lastIndexOf('\n', budget.file) + 1) : whole;
    left -= kept.length;
    return { index, hunks: pack(kept), cut };
  });
  const { verdict, problematic, findings } = report;
  return {
    provider: report.package.provider,
    compared: {
      verdict,
      problematic,
      headline: (findings.find(isSuspicious) ?? findings[0])?.summary ?? null,
      report: pack(JSON.stringify(report)),
      patches,
    },
  };
}

/** Copied, because a small result would keep zlib's whole 16 KiB buffer alive. */
function pack(content: string | Buffer): Buffer {
  return Buffer.from(gzipSync(content));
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
  await db.insertInto('reports').values({ comparison_id: id, report: compared.report }).execute();
  for (const batch of batches(compared.patches)) {
    const rows = batch.map(({ index, hunks, cut }) => ({
      comparison_id: id,
      file_index: index,
      hunks,
      cut: flag(cut),
    }));
    await db.insertInto('patches').values(rows).execute();
  }
}

/** Drops the patches of a few comparisons that finished before `cutoff`; reports stay. Returns how many. */
export async function prunePatches(db: Db, cutoff: number): Promise<number> {
  const old = await db
    .selectFrom('comparisons')
    .select('id')
    .where('has_patches', '=', (eb) => eb.lit(1))
    .where('finished_at', '<', cutoff)
    .limit(10)
    .execute();
  for (const { id } of old) {
    await db.transaction().execute(async (trx) => {
      await trx.updateTable('comparisons').set({ has_patches: 0 }).where('id', '=', id).execute();
      await trx.deleteFrom('patches').where('comparison_id', '=', id).execute();
    });
  }
  return old.length;
}
