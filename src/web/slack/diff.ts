// `/provider-watch diff`: a comparison in the readers' lane, under the same limit as the pages.
import type { ReleaseAlert } from '../../alerts/message.js';
import { alertForReport } from '../../alerts/report-alert.js';
import type { PackageRef } from '../../ecosystems/package.js';
import { providerKeyOf } from '../../ecosystems/package.js';
import { parsePackageSpec } from '../../ecosystems/spec.js';
import { parseVersion } from '../../ecosystems/version.js';
import { prepareReleases, recordReleases } from '../../pipeline/poll/releases.js';
import { enqueue, type Service } from '../../pipeline/service.js';
import { requireRelease, requireReleases } from '../../registries/lookup.js';
import type { ListedRelease } from '../../registries/registry.js';
import { requestComparison } from '../../store/browsing.js';
import { findComparison } from '../../store/comparisons.js';
import { findRelease } from '../../store/releases.js';
import { loadReport } from '../../store/reports.js';
import type { Db } from '../../store/tables.js';
import { pause } from '../../support/abort.js';
import { InputError } from '../../support/errors.js';
import { formatDuration, MINUTE, SECOND } from '../../support/units.js';

/** Slack takes an answer for half an hour. */
const LONGEST_WAIT = 25 * MINUTE;

export async function compareOnRequest(
  service: Service,
  [written, fromText, toText, ...extra]: string[],
): Promise<ReleaseAlert> {
  const { db, registries, config, now } = service;
  const spec = written === undefined ? undefined : parsePackageSpec(written);
  if (!spec || spec.kind === 'pattern' || !fromText || !toText || extra.length > 0) {
    throw new InputError('Name a package and two versions, as in: diff docker 4.5.5 4.6.0');
  }
  const [ref] = spec.refs;
  const releases = await requireReleases(registries[ref.registry], ref.name);
  const [from, to] = [fromText, toText].map((text) => requireRelease(ref.registry, ref.name, releases, text));
  const packageId = await storedPackage(service, ref, releases);
  const idOf = async (version = '') => {
    const release = await findRelease(db, packageId, parseVersion(ref.registry, version)?.key ?? '');
    if (!release)
      throw new InputError(`${version} has only just appeared. Try again in ${formatDuration(config.poll)}.`);
    return release.id;
  };
  const pair: [number, number] = [await idOf(from?.version), await idOf(to?.version)];

  const requested = await requestComparison(db, pair, now());
  if ('allowedAt' in requested) {
    throw new InputError(
      `Too many comparisons have been asked for. Try again in ${formatDuration(requested.allowedAt - now())}.`,
    );
  }
  if (requested.purpose === 'page') await enqueue(service, 'browse', [requested.id]);
  const deadline = now() + LONGEST_WAIT;
  do {
    const comparison = await findComparison(db, ...pair);
    if (comparison?.state === 'done') return alertForReport(await loadReport(db, comparison.id), config.web.publicUrl);
    if (comparison?.state === 'failed') throw new InputError(`It could not be analysed. ${comparison.error}`);
  } while (now() < deadline && (await pause(SECOND / 2, service.stopping)));
  throw new InputError('The comparison has not finished yet. Ask again in a while.');
}

/** A watched package's releases are left to its poll, which would otherwise not see them as news. */
async function storedPackage(
  { db, config, now }: Service,
  ref: PackageRef,
  releases: ListedRelease[],
): Promise<number> {
  const upsert = (into: Db) =>
    into
      .insertInto('packages')
      .values({ ...ref, family: providerKeyOf(ref, config.twins), required: 0 })
      .onConflict((conflict) => conflict.columns(['registry', 'name']).doUpdateSet({ name: ref.name }))
      .returningAll()
      .executeTakeFirstOrThrow();
  const pkg = await upsert(db);
  if (pkg.next_try_at !== null) return pkg.id;
  const plan = await prepareReleases(
    db,
    pkg,
    { state: 'listed', releases, cursor: null, revision: null },
    false,
    now(),
  );
  await db.transaction().execute(async (trx) => {
    // Again, to lock the row against a subscription that starts meanwhile.
    if ((await upsert(trx)).next_try_at === null) await recordReleases(trx, pkg, plan, false, now());
  });
  return pkg.id;
}
