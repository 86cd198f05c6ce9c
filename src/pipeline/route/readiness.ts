// Whether a release can be announced yet: it may be waiting for its wheel, its comparison or its twin.
import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import { type ComparisonRow, isLongOverdue } from '../../store/comparisons.js';
import { findRelease, loadRelease, type StoredRelease } from '../../store/releases.js';
import { needComparison } from './comparisons.js';
import { type Item, type Routing, Wait, type Watch } from './routing.js';

/** A release on one registry, with its finished comparison against the baseline. */
export interface Member {
  release: StoredRelease;
  comparison: ComparisonRow;
}

/** The items that can go out together now, each with its comparison. */
export async function readyMembers(routing: Routing, items: Item[]): Promise<(Item & Member)[] | Wait> {
  const { now, config } = routing.service;
  const deadline = Math.min(...items.map(({ created_at }) => created_at)) + config.twinWait;
  const patient = now() < deadline;

  const ready: (Item & Member)[] = [];
  let [comparing, delayed] = [false, false];
  for (const item of items) {
    if (patient && item.kind === 'release' && (await awaitsWheel(routing, item.release))) {
      delayed = true;
      continue;
    }
    const comparison = await baselineComparison(routing, item);
    if (comparison.state !== 'waiting') ready.push({ ...item, comparison });
    else if (isUnderWay(comparison)) comparing = true;
    else if (isLongOverdue(comparison, now()) && item.kind !== 'reanalysis') ready.push({ ...item, comparison });
    else delayed = true;
  }
  if (comparing) return new Wait('comparing');
  if (patient && (delayed || (await awaitsTwin(routing, items)))) return new Wait('other', deadline);
  return ready.length > 0 ? ready : new Wait('other');
}

/** Running, or in line for its first try since it was made due. */
function isUnderWay({ claimed_by, tried_at }: ComparisonRow): boolean {
  return claimed_by !== null || tried_at === null;
}

function baselineComparison(routing: Routing, { kind, release }: Item): Promise<ComparisonRow> {
  return needComparison(routing, [kind === 'new-provider' ? null : release.baseline_id, release.id], 'release');
}

/** A package that has never shipped a wheel is not waited for. */
async function awaitsWheel({ service }: Routing, release: StoredRelease): Promise<boolean> {
  const hasWheel = (candidate: StoredRelease) => candidate.files.some(({ artifact }) => artifact === 'wheel');
  if (release.registry !== 'pypi' || hasWheel(release) || release.baseline_id === null) return false;
  return hasWheel(await loadRelease(service.db, release.baseline_id));
}

function absentTwins({ watches }: Routing, releases: readonly StoredRelease[]): Watch[] {
  return watches.filter(
    ({ registry, state }) =>
      (state === null || state === 'listed') && releases.every((release) => release.registry !== registry),
  );
}

async function awaitsTwin(routing: Routing, items: Item[]): Promise<boolean> {
  const { db } = routing.service;
  const releases = items.map(({ release }) => release);
  for (const twin of absentTwins(routing, releases)) {
    if (!twin.started) return true;
    const release = await findRelease(db, twin.packageId, releases[0]?.version_key ?? '');
    // An existing release's twin will not turn up later.
    if (!release && items.some(({ kind }) => kind === 'release')) return true;
    if (!release) continue;
    // Its poll may have ended after this pass began, and has then queued another.
    const news = db
      .selectFrom('news')
      .select('id')
      .where('release_id', '=', release.id)
      .where('kind', '!=', 'withdrawal');
    if (await news.where('destination', '=', routing.destination).executeTakeFirst()) return true;
  }
  return false;
}

/** Says so where a release goes out without a twin that the destination also watches. */
export async function twinNotes(
  routing: Routing,
  releases: readonly [StoredRelease, ...StoredRelease[]],
): Promise<string[]> {
  const notes: string[] = [];
  for (const twin of absentTwins(routing, releases)) {
    const registry = ECOSYSTEMS[twin.registry].label;
    if (await findRelease(routing.service.db, twin.packageId, releases[0].version_key)) continue;
    notes.push(
      twin.error === null ? `Not on ${registry} so far.` : `${registry} could not be checked for this version.`,
    );
  }
  return notes;
}
