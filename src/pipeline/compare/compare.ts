import { stat } from 'node:fs/promises';
import type { ArchiveFile } from '../../compare/compare.js';
import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import { packageId } from '../../ecosystems/package.js';
import type { Stage } from '../../queue/queue.js';
import { HashMismatchError } from '../../registries/archive-cache.js';
import { chooseFiles } from '../../registries/artifacts.js';
import { type ComparisonRow, isLongOverdue, saveResult } from '../../store/comparisons.js';
import { addReanalysisAlerts, wakePendingAlerts } from '../../store/pending-alerts.js';
import { hasVanished, loadRelease, type StoredRelease } from '../../store/releases.js';
import type { Db } from '../../store/tables.js';
import { abandoned, type Claim, handBack, postponed, settle, succeeded, withClaim } from '../../store/work.js';
import { unlessAborted } from '../../support/abort.js';
import { InputError } from '../../support/errors.js';
import { AccessDeniedError } from '../../support/http/fetcher.js';
import { reasonOf } from '../../support/reasons.js';
import { MEBIBYTE } from '../../support/units.js';
import { enqueue, retryingOutages, type Service } from '../service.js';
import { type Outcome, runIsolated, type Task } from './isolate.js';

const MAX_CRASHES = 3;

/** Both archives together. Less than this is compared in about a second or less. */
const LARGE = 4 * MEBIBYTE;

type Lane = Extract<Stage, 'compare' | 'compare-large' | 'browse'>;

export async function compare(service: Service, id: number, lane: Lane): Promise<void> {
  const { db, log, now } = service;
  await withClaim(service, 'comparisons', id, async (claim) => {
    const row = await db.selectFrom('comparisons').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
    const to = await loadRelease(db, row.to_id);
    const from = row.from_id === null ? null : await loadRelease(db, row.from_id);
    const started = performance.now();

    const outcome = await attempt(service, lane, row, from, to);
    if (outcome.state === 'large') return moveToLargeLane(service, claim);
    const woken = await retryingOutages(service, () =>
      db.transaction().execute(async (trx) => {
        await record(trx, claim, row, outcome, now());
        return wakePendingAlerts(trx, now(), to.providerKey);
      }),
    );

    const subject = { package: packageId(to), from: from?.version, to: to.version };
    if (outcome.state === 'done') {
      const ms = Math.round(performance.now() - started);
      log.info(
        { ...subject, verdict: outcome.result.compared?.verdict, ms },
        from ? 'Compared' : 'Read a first release',
      );
    } else if (outcome.state !== 'stopped') {
      log.warn({ ...subject, reason: reasonOf(outcome.cause) }, 'Could not compare');
    }
    if (woken) await enqueue(service, 'route', [to.providerKey]);
  });
}

async function attempt(
  service: Service,
  lane: Lane,
  row: ComparisonRow,
  from: StoredRelease | null,
  to: StoredRelease,
): Promise<Outcome | { state: 'large' }> {
  if (row.crashes >= MAX_CRASHES) {
    return { state: 'refused', cause: row.error ?? `The worker died each of the ${MAX_CRASHES} times that it tried.` };
  }
  const run = async () => {
    const archives = await obtain(service, from, to);
    return archives.state === 'downloaded' ? analyse(service, row, archives.task) : archives;
  };
  if (lane === 'browse') return run();
  if (lane === 'compare') {
    // Registries need not state sizes, so only the download tells. `run` then finds the archives in the cache.
    const archives = await obtain(service, from, to);
    if (archives.state !== 'downloaded') return archives;
    if (await isLarge(archives.task)) return { state: 'large' };
  }
  return service.slots.add(run);
}

async function isLarge({ from, to }: Task): Promise<boolean> {
  const sizes = await Promise.all([from, to].map(async (file) => (file ? (await stat(file.path)).size : 0)));
  return sizes.reduce((sum, size) => sum + size) > LARGE;
}

/** No attempt: it is still in line for its first. */
async function moveToLargeLane(service: Service, claim: Claim): Promise<void> {
  await service.db.transaction().execute(async (trx) => {
    await trx.updateTable('comparisons').set({ is_large: 1 }).where('id', '=', claim.id).execute();
    await settle(trx, claim, { next_try_at: service.now(), tried_at: null });
  });
  await enqueue(service, 'compare-large', [claim.id]);
}

async function analyse({ db, config, stopping }: Service, row: ComparisonRow, task: Task): Promise<Outcome> {
  // Counted first, since an analysis that takes the whole worker down cannot report back.
  await db
    .updateTable('comparisons')
    .set({ crashes: row.crashes + 1 })
    .where('id', '=', row.id)
    .execute();
  return runIsolated(task, config.limits, stopping);
}

async function obtain(
  service: Service,
  from: StoredRelease | null,
  to: StoredRelease,
): Promise<{ state: 'downloaded'; task: Task } | Outcome> {
  const { stopping } = service;
  try {
    return { state: 'downloaded', task: await unlessAborted(stopping, download(service, from, to)) };
  } catch (cause) {
    if (stopping.aborted) return { state: 'stopped' };
    const gone = [from, to].find((release) => release && hasVanished(release));
    if (!gone) return { state: isFinal(cause) ? 'refused' : 'outage', cause };
    return { state: 'refused', cause: `${gone.version} is no longer on ${ECOSYSTEMS[gone.registry].label}.` };
  }
}

/** A file that is too large stays so, while a token can be renewed and a mirror's damaged copy replaced. */
function isFinal(error: unknown): boolean {
  return error instanceof InputError && !(error instanceof AccessDeniedError || error instanceof HashMismatchError);
}

async function download({ registries, cache }: Service, from: StoredRelease | null, to: StoredRelease): Promise<Task> {
  const [oldFile, newFile] = chooseFiles((from ?? to).files, to.files);
  const fetch = (file: typeof newFile): Promise<ArchiveFile> => cache.fetch(registries[to.registry], to.name, file);
  const [oldArchive, newArchive] = await Promise.all([from && fetch(oldFile), fetch(newFile)]);
  return { from: oldArchive, to: newArchive };
}

async function record(trx: Db, claim: Claim, row: ComparisonRow, outcome: Outcome, now: number): Promise<void> {
  const update = trx.updateTable('comparisons').where('id', '=', row.id);
  if (outcome.state !== 'crashed')
    await update.set({ crashes: row.crashes }).where('claimed_by', '=', claim.token).execute();
  if (outcome.state === 'stopped') return handBack(trx, claim, now);
  if (outcome.state === 'done') {
    if (!(await settle(trx, claim, succeeded(now)))) return;
    await saveResult(trx, row.id, outcome.result, now);
    if (isLongOverdue(row, now)) await addReanalysisAlerts(trx, row.to_id, now);
    return;
  }
  // Read again, since an alert may have come to depend on it meanwhile.
  const { purpose } = await trx
    .selectFrom('comparisons')
    .select('purpose')
    .where('id', '=', row.id)
    .executeTakeFirstOrThrow();
  if (outcome.state === 'outage' && purpose === 'release') {
    await settle(trx, claim, postponed(row, outcome.cause, now));
  } else if (outcome.state === 'crashed' && row.crashes + 1 < MAX_CRASHES) {
    await settle(trx, claim, { ...abandoned(row, outcome.cause, now), next_try_at: now, tried_at: null });
  } else if (await settle(trx, claim, abandoned(row, outcome.cause, now))) {
    await update.set({ state: 'failed', finished_at: now }).execute();
  }
}
