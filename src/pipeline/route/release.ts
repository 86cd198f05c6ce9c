// Routes one version of one family to one destination.

import { isFollowed } from '../../alerts/interest.js';
import type { ReleaseAlert } from '../../alerts/message.js';
import { isWanted, type ReleaseFacts, releaseAlert } from '../../alerts/release-alert.js';
import { IMMEDIATE } from '../../alerts/schedule.js';
import type { Subscription } from '../../alerts/subscription.js';
import { parseVersion } from '../../ecosystems/version.js';
import { findComparison } from '../../store/comparisons.js';
import { loadRelease } from '../../store/releases.js';
import { type Db, flag, type Row } from '../../store/tables.js';
import { isProvider } from './comparisons.js';
import { type Members, plainFacts, sideFacts } from './facts.js';
import { type Member, readyMembers } from './readiness.js';
import { addAlert, conclude, findAlert, type Item, LostRace, type Routing, soonestSchedule, Wait } from './routing.js';

type EarlierAlert = NonNullable<Awaited<ReturnType<typeof findAlert>>>;

/** `items` are the version's news, from either twin. While `held`, its comparisons go ahead but nothing is sent. */
export async function routeRelease(
  routing: Routing,
  versionKey: string,
  items: Item[],
  held: boolean,
): Promise<Wait | undefined> {
  const unwanted = items.filter((item) => followersOf(routing, item).length === 0);
  await conclude(routing, unwanted, (trx) => countAsLeftOut(trx, routing, unwanted));
  const wanted = items.filter((item) => !unwanted.includes(item));
  if (wanted.length === 0) return undefined;

  const ready = await readyMembers(routing, wanted);
  if (ready instanceof Wait) return ready;
  if (held) return new Wait('comparing');
  const announced: typeof ready = [];
  for (const member of ready) {
    if (await isNewsworthy(routing, member)) announced.push(member);
    else await conclude(routing, [member]);
  }
  const wait = announced.length > 0 ? await announce(routing, versionKey, announced) : undefined;
  return wait ?? (ready.length < wanted.length ? new Wait('other') : undefined);
}

function followersOf({ service }: Routing, { kind, release, watch }: Item): Subscription[] {
  const version = parseVersion(release.registry, release.version);
  return watch.subscriptions.filter(
    (subscription) =>
      kind === 'new-provider' || (version !== null && isFollowed(subscription, release, version, service.config.twins)),
  );
}

/** A pattern also matches libraries and tools, and may find a provider's second package long after its first. */
async function isNewsworthy(routing: Routing, { kind, watch, release }: Item): Promise<boolean> {
  if (watch.byPattern && (await isProvider(routing, watch)) === false) return false;
  if (kind !== 'new-provider') return true;
  const { service, family, destination } = routing;
  const earlier = service.db
    .selectFrom('alerts')
    .select('id')
    .where((eb) => eb.and({ family, destination }));
  if (await earlier.where('version_key', '!=', release.version_key).limit(1).executeTakeFirst()) return false;
  return routing.watches.every(({ state, announced }) => announced || state !== 'listed');
}

async function announce(routing: Routing, versionKey: string, items: (Item & Member)[]): Promise<Wait | undefined> {
  const earlier = await findAlert(routing, versionKey, 'release');
  const told = earlier ? await membersOf(routing, earlier) : [];
  const isTold = ({ release }: Member) => told.some((member) => member.release.id === release.id);
  const kind = kindOf(earlier, items.every(isTold), items.every(isReanalysed));
  if (!kind || (kind !== 'release' && (await findAlert(routing, versionKey, kind)))) {
    await conclude(routing, items);
    return undefined;
  }

  const members = npmFirst(kind === 'late-twin' ? items.filter((item) => !isTold(item)) : [...items, ...told]);
  const facts = await plainFacts(routing, members);
  facts.newProvider = items.some((item) => item.kind === 'new-provider');
  if (kind === 'reanalysis') facts.notes.unshift('An earlier alert for this release could not analyse all of it.');
  if (kind === 'late-twin') {
    const { baseline } = await plainFacts(routing, npmFirst(told));
    facts.alreadyTold = baseline.flatMap((result) => ('report' in result ? result.report.findings : []));
  }

  const subscriptions = [...new Set(items.flatMap((item) => followersOf(routing, item)))];
  const choice = await sharedAlert(routing, members, facts, subscriptions);
  if (choice instanceof Wait) return choice;
  await conclude(routing, items, async (trx) => {
    if (!choice) return earlier ? undefined : countAsLeftOut(trx, routing, items);
    if (earlier?.schedule) await withdrawFromDigest(trx, earlier);
    const { destination, family } = routing;
    await trx
      .deleteFrom('left_out')
      .where((eb) => eb.and({ destination, family, version_key: versionKey }))
      .execute();
    const releases = members.map(({ release }) => release);
    return addAlert(trx, routing, { kind, version_key: versionKey, releases, ...choice });
  });
  return undefined;
}

/** An alert that still waits for its digest is simply made again, with what has become known. */
function kindOf(
  earlier: EarlierAlert | undefined,
  allTold: boolean,
  reanalysed: boolean,
): Row<'alerts'>['kind'] | null {
  if (!earlier || earlier.schedule !== null) return 'release';
  if (reanalysed) return 'reanalysis';
  return allTold ? null : 'late-twin';
}

function isReanalysed({ kind, comparison }: Item & Member): boolean {
  return kind === 'reanalysis' && comparison.state === 'done' && comparison.from_id !== null;
}

async function membersOf({ service: { db } }: Routing, alert: EarlierAlert): Promise<Member[]> {
  const members: Member[] = [];
  for (const id of JSON.parse(alert.release_ids)) {
    const release = await loadRelease(db, id);
    const comparison = (await findComparison(db, release.baseline_id, id)) ?? (await findComparison(db, null, id));
    if (comparison) members.push({ release, comparison });
  }
  return members;
}

/** One member for each release; the first mention wins. */
function npmFirst(members: readonly Member[]): Members {
  const [first, ...rest] = members
    .filter(({ release }, index) => members.findIndex((other) => other.release.id === release.id) === index)
    .sort((a, b) => a.release.registry.localeCompare(b.release.registry));
  if (!first) throw new Error('An alert needs a release');
  return [first, ...rest];
}

async function withdrawFromDigest(trx: Db, { id }: EarlierAlert): Promise<void> {
  const { numDeletedRows } = await trx
    .deleteFrom('alerts')
    .where('id', '=', id)
    .where('schedule', 'is not', null)
    .executeTakeFirst();
  if (numDeletedRows === 0n) throw new LostRace();
}

/** The one alert for all the subscriptions that want it: as soon as any of them asks, with all that any keeps. */
async function sharedAlert(
  routing: Routing,
  members: Members,
  facts: ReleaseFacts,
  followers: Subscription[],
): Promise<{ message: ReleaseAlert; schedule: string | null } | null | Wait> {
  const now = routing.service.now();
  const { publicUrl } = routing.service.config.web;
  const wanting = [];
  for (const subscription of followers) {
    const sides = facts.alreadyTold || facts.newProvider ? {} : await sideFacts(routing, members, subscription);
    if (sides instanceof Wait) return sides;
    const own = { ...facts, ...sides };
    const alone = releaseAlert(own, { subscriptions: [subscription], now, publicUrl });
    if (isWanted(alone, subscription)) wanting.push({ subscription, facts: own });
  }
  const lead = wanting.find((entry) => entry.facts.sincePin.length > 0 || entry.facts.promotion?.notable) ?? wanting[0];
  if (!lead) return null;
  const subscriptions = wanting.map(({ subscription }) => subscription);
  const message = releaseAlert(lead.facts, { subscriptions, now, publicUrl });
  const urgent = message.analysis?.state === 'compared' && message.analysis.problematic;
  return { message, schedule: urgent ? null : soonestSchedule(subscriptions, now) };
}

/** For the footer of the destination's next digest, if it has one. */
async function countAsLeftOut(trx: Db, { destination, family, service }: Routing, items: Item[]): Promise<undefined> {
  for (const { release, watch } of items) {
    const schedule = soonestSchedule(
      watch.subscriptions.filter(({ digest }) => digest !== IMMEDIATE),
      service.now(),
    );
    if (!schedule) continue;
    await trx
      .insertInto('left_out')
      .values({
        destination,
        schedule,
        family,
        version_key: release.version_key,
        prerelease: flag(release.stage !== null),
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  return undefined;
}
