// Gathers what an alert says besides the release's own comparison: the promotion, the pin and the notes.
import { pinOf } from '../../alerts/interest.js';
import type { ReleaseFacts, Result } from '../../alerts/release-alert.js';
import type { Subscription } from '../../alerts/subscription.js';
import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import { parseVersion } from '../../ecosystems/version.js';
import type { Version } from '../../ecosystems/version-schemes.js';
import { findRelease, loadRelease, type StoredRelease } from '../../store/releases.js';
import { needComparison, resultOf } from './comparisons.js';
import { type Member, twinNotes } from './readiness.js';
import { type Routing, Wait } from './routing.js';

export type Members = readonly [Member, ...Member[]];

/** The facts that are the same for every subscription, with no promotion and no pin. */
export async function plainFacts(routing: Routing, members: Members): Promise<ReleaseFacts> {
  const [{ release: first }, ...rest] = members;
  const releases = [first, ...rest.map(({ release }) => release)] as const;
  const versionOf = ({ registry, name, version }: StoredRelease) => ({ registry, name, version });
  const times = releases.flatMap(({ published_at }) => published_at ?? []);
  const baseline: Result[] = [];
  const notes = await twinNotes(routing, releases);
  for (const { release, comparison } of members) {
    baseline.push(...(await resultOf(routing, comparison, release)));
    notes.push(...withdrawalNotes(release), ...(await baselineNotes(routing, release)));
  }
  return {
    packages: [versionOf(first), ...rest.map(({ release }) => versionOf(release))],
    publishedAt: times.length > 0 ? Math.min(...times) : null,
    newProvider: false,
    baseline,
    promotion: null,
    sincePin: [],
    alreadyTold: null,
    notes: [...new Set(notes)],
  };
}

function withdrawalNotes({ withdrawn, withdrawal_reason: reason, registry }: StoredRelease): string[] {
  return withdrawn
    ? [`It has since been ${withdrawn} on ${ECOSYSTEMS[registry].label}${reason ? `: ${reason}` : '.'}`]
    : [];
}

async function baselineNotes({ service }: Routing, { passed_over_id, registry }: StoredRelease): Promise<string[]> {
  if (passed_over_id === null) return [];
  const { version, withdrawn, stage } = await loadRelease(service.db, passed_over_id);
  const fate = withdrawn === 'yanked' ? 'was yanked from' : 'is no longer on';
  return stage ? [] : [`${version} ${fate} ${ECOSYSTEMS[registry].label}, so it was passed over as the baseline.`];
}

/**
 * The comparisons from the last prerelease and from the pin. They are asked for only once the release's own is done,
 * and give up at their first failure, so a version that cannot be fetched blocks nothing.
 */
export async function sideFacts(
  routing: Routing,
  members: Members,
  subscription: Subscription,
): Promise<Pick<ReleaseFacts, 'promotion' | 'sincePin'> | Wait> {
  const { db, config } = routing.service;
  const [{ release }] = members;
  const pinned = pinOf(subscription, release, config.twins);
  // From a prerelease of the next major, a backport would be a downgrade.
  const pin = pinned && pinned.numbers[0] <= majorOf(release) ? pinned : null;
  const pinnedPrerelease = release.stage === null && pin?.stage ? pin : null;
  const prereleaseId = members.find((member) => member.release.prerelease_id !== null)?.release.prerelease_id;
  const last = prereleaseId ? await loadRelease(db, prereleaseId) : null;
  const prerelease = pinnedPrerelease ?? (last && parseVersion(last.registry, last.version));

  const since = prerelease ? await comparedFrom(routing, members, prerelease) : [];
  const sincePin = pin && !pinnedPrerelease ? await comparedFrom(routing, members, pin) : [];
  if (since instanceof Wait || sincePin instanceof Wait) return new Wait('comparing');
  if (!prerelease?.stage) return { promotion: null, sincePin };

  const baseline = release.baseline_id === null ? null : await loadRelease(db, release.baseline_id);
  const notable = pinnedPrerelease !== null || baseline?.stage !== null || majorOf(baseline) !== majorOf(release);
  const spelled = (await findRelease(db, release.package_id, prerelease.key))?.version ?? prerelease.key;
  return { promotion: { stage: prerelease.stage, prerelease: spelled, notable, since }, sincePin };
}

function majorOf({ registry, version }: StoredRelease): number {
  return parseVersion(registry, version)?.numbers[0] ?? 0;
}

/** Empty where `version` is the baseline, since the alert's own comparison then says it all. */
async function comparedFrom(routing: Routing, members: Members, version: Version): Promise<Result[] | Wait> {
  const results: Result[] = [];
  let [found, waiting] = [false, false];
  for (const { release } of members) {
    const from = await findRelease(routing.service.db, release.package_id, version.key);
    if (!from) continue;
    found = true;
    if (from.id === release.baseline_id) continue;
    const comparison = await needComparison(routing, [from.id, release.id], 'extra');
    if (comparison.state === 'waiting' && comparison.error === null) waiting = true;
    else results.push(...(await resultOf(routing, comparison, release)));
  }
  if (waiting) return new Wait('comparing');
  if (found) return results;
  const { registry, name, version: to } = members[0].release;
  const failure = `${version.key} is not on ${ECOSYSTEMS[registry].label}.`;
  return [{ package: { registry, name }, from: version.key, to, failure }];
}
