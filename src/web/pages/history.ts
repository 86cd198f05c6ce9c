// The home page, a package's page, and the way from a version or two to their report.

import { chooseBaseline } from '../../ecosystems/baseline.js';
import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import { findVersion, sortByVersion } from '../../ecosystems/version.js';
import type { Version } from '../../ecosystems/version-schemes.js';
import { packagePageUrl } from '../../registries/links.js';
import { type Link, word } from '../../render/page/markup.js';
import {
  homePage,
  type PackageLine,
  type Paged,
  packageHref,
  packagePage,
  type ReleaseLine,
  reportHref,
} from '../../render/page/releases.js';
import { comparisonsTo, recentReleases } from '../../store/comparisons.js';
import { type KnownPackage, twinsOf, watchedPackages } from '../../store/packages.js';
import { isAvailable, type ReleaseSummary, releaseSummaries } from '../../store/releases.js';
import { nearest } from '../../support/nearest.js';
import { formOf } from './address.js';
import { answer } from './answers.js';
import { numberParameter, type PageRequest, textParameter } from './request.js';

const RELEASES_PER_PAGE = 40;
const PACKAGES_PER_PAGE = 100;
const SUGGESTED = { stable: 500, prereleases: 100 };

type OrderedRelease = ReleaseSummary & { parsed: Version; available: boolean };

/** `items` starts at `start`, and runs on past the page if there is another. */
function pageOf<T>(items: T[], start: number, size: number): Paged<T> {
  return { items: items.slice(0, size), next: items.length > size ? start + size : null };
}

function packageLine({ registry, name, polled_at, error, state }: KnownPackage): PackageLine {
  const unlisted =
    state && state !== 'listed' ? `${ECOSYSTEMS[registry].label} says that this package is ${state}.` : null;
  return { registry, name, polledAt: polled_at, trouble: error ?? unlisted };
}

export async function showHome(request: PageRequest): Promise<Response> {
  const { db, now } = request.service;
  const [start = 0, firstPackage = 0] = [numberParameter(request, 'start'), numberParameter(request, 'packages')];
  const filter = textParameter(request, 'q');
  const [recent, watched] = await Promise.all([recentReleases(db, start, RELEASES_PER_PAGE + 1), watchedPackages(db)]);
  const lines = recent.map(
    ({ registry, name, published_at, discovered_at, problematic, ...row }): ReleaseLine => ({
      ...row,
      package: { registry, name },
      time: published_at ?? discovered_at,
      problematic: problematic === 1,
    }),
  );
  const matching = watched.filter(({ name }) => name.includes(filter.toLowerCase())).map(packageLine);
  const packages = pageOf(matching.slice(firstPackage), firstPackage, PACKAGES_PER_PAGE);
  return request.context.html(homePage({ releases: pageOf(lines, start, RELEASES_PER_PAGE), packages, filter }, now()));
}

/** Highest first. */
async function orderedReleases({ service }: PageRequest, { id, registry }: KnownPackage): Promise<OrderedRelease[]> {
  const releases = await releaseSummaries(service.db, id);
  return sortByVersion(
    registry,
    releases.map((release) => ({ ...release, available: isAvailable(release) })),
  ).reverse();
}

/** The baseline that its alert used, or else the one that an alert would use. */
function baselineOf(release: OrderedRelease, ordered: OrderedRelease[]) {
  const choice = chooseBaseline(release.parsed, ordered.slice(ordered.indexOf(release) + 1));
  return { ...choice, baseline: ordered.find(({ id }) => id === release.baseline_id) ?? choice.baseline };
}

function latestOf(ordered: OrderedRelease[]): OrderedRelease | undefined {
  return ordered.find(({ stage, available }) => stage === null && available) ?? ordered[0];
}

/** The label says "public", because a private package's namesake there would be somebody else's. */
export function registryLink(known: KnownPackage, version: string): Link[] {
  const href = packagePageUrl(known, version);
  return href ? [{ label: `Public ${ECOSYSTEMS[known.registry].label} page`, href }] : [];
}

export async function showPackage(request: PageRequest, known: KnownPackage): Promise<Response> {
  const { service, root } = request;
  const [ordered, twins] = await Promise.all([orderedReleases(request, known), twinsOf(service.db, known)]);
  const stable = ordered.filter(({ stage }) => stage === null);
  const prereleases = ordered.filter(({ stage }) => stage !== null);
  const withPrereleases = textParameter(request, 'prereleases') === 'true' || stable.length === 0;
  const start = numberParameter(request, 'start') ?? 0;
  const { items, next } = pageOf((withPrereleases ? ordered : stable).slice(start), start, RELEASES_PER_PAGE);

  const comparisons = await comparisonsTo(
    service.db,
    items.map(({ id }) => id),
  );
  const lines = items.map((release): ReleaseLine => {
    const { baseline, prerelease } = baselineOf(release, ordered);
    const comparison = comparisons.find(({ from_id, to_id }) => to_id === release.id && from_id === baseline?.id);
    return {
      package: known,
      version: release.version,
      from: baseline?.version ?? null,
      time: release.published_at,
      promotes: prerelease?.stage ?? null,
      withdrawn: release.withdrawn,
      state: comparison?.state ?? null,
      verdict: comparison?.verdict ?? null,
      problematic: comparison?.problematic === 1,
      headline: comparison?.headline ?? null,
    };
  });

  const latest = latestOf(ordered);
  const before = latest && (baselineOf(latest, ordered).baseline ?? ordered.find((other) => other !== latest));
  const twinLinks = twins.map((twin) => ({
    label: `${twin.name} on ${ECOSYSTEMS[twin.registry].label}`,
    href: packageHref(root, twin),
  }));
  const history = {
    package: packageLine(known),
    watched: known.watched,
    links: [...twinLinks, ...(latest ? registryLink(known, latest.version) : [])],
    releases: { items: lines, next },
    withPrereleases,
    counts: { stable: stable.length, prereleases: prereleases.length },
    suggestions: [...stable.slice(0, SUGGESTED.stable), ...prereleases.slice(0, SUGGESTED.prereleases)].map(
      ({ version }) => version,
    ),
    latest: latest && before ? { from: before.version, to: latest.version } : null,
  };
  return request.context.html(packagePage(root, history, service.now()));
}

/** Leads to a report. An empty `toText` is the latest release, and an empty `fromText` its baseline. */
export async function showPair(
  request: PageRequest,
  known: KnownPackage,
  fromText: string,
  toText: string,
): Promise<Response> {
  const ordered = await orderedReleases(request, known);
  const to = toText ? findVersion(known.registry, ordered, toText) : latestOf(ordered);
  if (!to) return noSuchVersion(request, known, toText);
  const from = fromText ? findVersion(known.registry, ordered, fromText) : baselineOf(to, ordered).baseline;
  if (from === undefined) return noSuchVersion(request, known, fromText);
  const form = formOf(request.context.req.path);
  const suffix = form === 'html' ? '' : `.${form}`;
  if (from) return request.context.redirect(reportHref(request.root, known, from.version, to.version) + suffix);
  return answer(request, form === 'html' ? 200 : 404, {
    title: `${known.name} ${word(to.version, 80)} is a first release`,
    message: 'There is no earlier release to compare it with.',
    links: [{ label: 'All versions', href: packageHref(request.root, known) }],
  });
}

/** `hrefWith` gives the address that was asked for, with another version in place of the unknown one. */
export async function noSuchVersion(
  request: PageRequest,
  known: KnownPackage,
  wanted: string,
  hrefWith = (version: string) => `${packageHref(request.root, known)}/${encodeURIComponent(version)}`,
): Promise<Response> {
  const typed = word(wanted, 80);
  const close = nearest(
    typed,
    (await orderedReleases(request, known)).map(({ version }) => version),
  );
  const unseen =
    known.polled_at === null
      ? 'The package has not been polled yet.'
      : 'If it has just been published, the next poll will find it.';
  return answer(request, 404, {
    title: `${known.name} has no version ${typed}`,
    message: `${unseen}${close.length > 0 ? ' Or did you mean one of these?' : ''}`,
    links: [
      ...close.map((version) => ({ label: version, href: hrefWith(version) })),
      { label: 'All versions', href: packageHref(request.root, known) },
    ],
  });
}
