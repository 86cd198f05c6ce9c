// Lists what a pattern matches. The scheduler then turns the matches into watches.

import { batches } from '../store/batches.js';
import { beginSubscriptionChange } from '../store/settings.js';
import { type Db, flag, type Row } from '../store/tables.js';
import { handBack, postponed, settle, succeeded, withClaim } from '../store/work.js';
import { unlessAborted } from '../support/abort.js';
import { InputError, OutageError } from '../support/errors.js';
import { reasonOf } from '../support/reasons.js';
import { DAY, HOUR } from '../support/units.js';
import { counted, formatCount } from '../support/words.js';
import type { Service } from './service.js';

/** A slip such as `pypi:*` must not set out to poll a whole registry. */
const MAX_MATCHES = 5000;

const GONE_AFTER = 30 * DAY;

interface Listed {
  name: string;
  /** Null where not needed, or where the registry did not say; `failure` then tells why. */
  owners: string[] | null;
  failure?: unknown;
}

export async function discover(service: Service, id: number): Promise<void> {
  const { db, log, now } = service;
  await withClaim(service, 'patterns', id, async (claim) => {
    const row = await db.selectFrom('patterns').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
    const pattern = `${row.registry}:${row.pattern}`;
    try {
      const url = service.registries[row.registry].urlFor(row.pattern);
      const listed = await unlessAborted(service.stopping, list(service, row));
      const failure = ownersFailure(listed);
      await db.transaction().execute(async (trx) => {
        await beginSubscriptionChange(trx);
        const ending = failure ? postponed(row, failure, now(), HOUR) : succeeded(now(), now() + DAY);
        if (await settle(trx, claim, ending)) await recordMatches(trx, row, url, listed, now());
      });
      if (failure) log.warn({ pattern, reason: failure.message }, 'Could not list a pattern in full');
      else log.info({ pattern, packages: listed.length }, 'Listed a pattern');
    } catch (error) {
      if (service.stopping.aborted) return handBack(db, claim, now());
      log.warn({ pattern, reason: reasonOf(error) }, 'Could not list a pattern');
      await settle(db, claim, postponed(row, error, now(), HOUR));
    }
  });
}

async function list({ registries }: Service, row: Row<'patterns'>): Promise<Listed[]> {
  const registry = registries[row.registry];
  const names = await registry.search(row.pattern);
  if (names.length > MAX_MATCHES) {
    throw new InputError(
      `It matches ${counted(names.length, 'package')}, and the limit is ${formatCount(MAX_MATCHES)}. Narrow it.`,
    );
  }
  return Promise.all(
    names.map(async (name): Promise<Listed> => {
      try {
        return { name, owners: (row.needs_owners ? await registry.owners?.(name) : null) ?? null };
      } catch (failure) {
        return { name, owners: null, failure };
      }
    }),
  );
}

function ownersFailure(listed: Listed[]): OutageError | null {
  const failed = listed.filter(({ failure }) => failure);
  if (failed.length === 0) return null;
  return new OutageError(
    `The owners of ${counted(failed.length, 'package')} are not known. ${reasonOf(failed[0]?.failure)}`,
  );
}

async function recordMatches(trx: Db, row: Row<'patterns'>, url: string, listed: Listed[], now: number): Promise<void> {
  // What a registry lists the first time is history.
  const is_new = flag(row.source_url === url);
  for (const batch of batches(listed)) {
    await trx
      .insertInto('matches')
      .values(
        batch.map(({ name, owners }) => ({
          pattern_id: row.id,
          name,
          is_new,
          owners: owners && JSON.stringify(owners),
        })),
      )
      .onConflict((conflict) =>
        conflict
          .columns(['pattern_id', 'name'])
          .doUpdateSet(({ fn }) => ({ owners: fn.coalesce('excluded.owners', 'matches.owners') })),
      )
      .execute();
  }
  // Searches leave out deprecated packages, and a lapsed token hides private ones. So a name is dropped only once its
  // polls agree that it is gone.
  const names = new Set(listed.map(({ name }) => name));
  const failing = await trx
    .selectFrom('packages')
    .select('name')
    .where('registry', '=', row.registry)
    .where((eb) => eb('failing_since', '<', now - GONE_AFTER).or('state', '!=', 'listed'))
    .execute();
  for (const batch of batches(failing.map(({ name }) => name).filter((name) => !names.has(name)))) {
    await trx.deleteFrom('matches').where('pattern_id', '=', row.id).where('name', 'in', batch).execute();
  }
  await trx.updateTable('patterns').set({ source_url: url }).where('id', '=', row.id).execute();
}
