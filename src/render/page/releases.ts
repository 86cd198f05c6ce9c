// The home page and a package's page: lists of releases with their verdicts.
import { html } from 'hono/html';
import { reportPath } from '../../alerts/analysis.js';
import type { WithdrawalKind } from '../../alerts/message.js';
import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import type { PackageRef } from '../../ecosystems/package.js';
import type { Verdict } from '../../report/report.js';
import { counted } from '../../support/words.js';
import { toneOf } from '../tone.js';
import { promotionLabel } from '../wording.js';
import { page } from './layout.js';
import { ago, anchor, badge, type Html, type Link, prose, query, versionPair, word } from './markup.js';

export interface ReleaseLine {
  package: PackageRef;
  version: string;
  /** What it is compared with; null for a first release. */
  from: string | null;
  time: number | null;
  /** The stage of the prerelease that it follows. */
  promotes: string | null;
  withdrawn: WithdrawalKind | null;
  /** Null until somebody wants it compared. */
  state: 'waiting' | 'done' | 'failed' | null;
  verdict: Verdict | null;
  problematic: boolean;
  headline: string | null;
}

export interface PackageLine extends PackageRef {
  polledAt: number | null;
  /** Why the last poll failed, or what the registry says instead of listing the package. */
  trouble: string | null;
}

/** One page of a list. `next` is where the following page starts. */
export interface Paged<T> {
  items: T[];
  next: number | null;
}

const VERDICT_LABELS: Record<Verdict, string> = {
  breaking: 'Breaking',
  unknown: 'Partly analysed',
  warning: 'Warnings',
  'no-breaks-found': 'No breaks found',
};

export function packageHref(root: string, { registry, name }: PackageRef): string {
  return `${root}${registry}/${name}`;
}

export function reportHref(root: string, ref: PackageRef, from: string, to: string): string {
  return root + reportPath({ package: ref, from, to }).slice(1);
}

function verdictBadge({ from, state, verdict, problematic }: ReleaseLine): Html {
  if (from === null) return badge('plain', 'First release');
  if (verdict) return badge(toneOf({ verdict, problematic }), problematic ? 'Problematic' : VERDICT_LABELS[verdict]);
  if (state === 'failed') return badge('unsure', 'Not analysed');
  return badge('plain', state === 'waiting' ? 'Comparing…' : 'Not compared');
}

function releaseHtml(root: string, line: ReleaseLine, now: number, named: boolean): Html {
  const { package: ref, version, from, promotes, withdrawn, headline, time } = line;
  const href = from === null ? packageHref(root, ref) : reportHref(root, ref, from, version);
  const versions = from === null ? word(version, 80) : versionPair(from, version);
  const labels = html`${promotes && badge('neutral', promotionLabel(word(promotes, 30)))}${withdrawn && badge('caution', withdrawn)}`;
  return html`<div class="release">${verdictBadge(line)}<div><a href="${href}" rel="nofollow">${named && html`<b>${ref.name}</b> `}${versions}</a>${labels}
${headline && html`<p class="muted">${prose(headline)}</p>`}</div><span class="muted">${named && `${ECOSYSTEMS[ref.registry].label} · `}${time !== null && ago(time, now)}</span></div>\n`;
}

function pollHtml({ polledAt, trouble }: PackageLine, now: number): Html {
  return html`${trouble && html`<span class="dot unsure" role="img" aria-label="Polling fails" title="Polling fails"></span> `}${polledAt === null ? 'not polled yet' : html`polled ${ago(polledAt, now)}`}`;
}

function onward(label: string, next: number | null, href: (start: number) => string): Html | false {
  return next !== null && html`<a class="more" href="${href(next)}">${label}</a>`;
}

export interface Home {
  releases: Paged<ReleaseLine>;
  packages: Paged<PackageLine>;
  filter: string;
}

export function homePage({ releases, packages, filter }: Home, now: number): string {
  const root = './';
  const watched = packages.items.map(
    (line) =>
      html`<a class="watched" href="${packageHref(root, line)}"><b>${line.name}</b><span class="muted">${ECOSYSTEMS[line.registry].label} · ${pollHtml(line, now)}</span></a>\n`,
  );
  const nothingWatched = filter
    ? `No watched package has “${filter}” in its name.`
    : html`Nothing is watched yet. Start with <code>provider-watch subscribe aws --to console</code>.`;
  const body = html`<div class="columns"><section>
<header class="title"><h1>Recent releases</h1></header>
<div class="card">${releases.items.map((line) => releaseHtml(root, line, now, true))}
${releases.items.length === 0 && html`<aside>No release has come out since watching began. Open a package to compare any two of its versions.</aside>`}
${onward('Older releases', releases.next, (start) => query({ start }))}</div>
</section><section>
<header class="title"><h2>Watched packages</h2></header>
<div class="card"><form role="search"><input type="search" name="q" value="${filter}" maxlength="100" placeholder="Find a package" aria-label="Find a package"></form>
${watched}${watched.length === 0 && html`<aside>${nothingWatched}</aside>`}
${onward('More packages', packages.next, (start) => query({ q: filter, packages: start }))}</div>
</section></div>`;
  return page({ title: 'Recent releases', root }, body);
}

interface History {
  package: PackageLine;
  watched: boolean;
  links: Link[];
  releases: Paged<ReleaseLine>;
  withPrereleases: boolean;
  counts: { stable: number; prereleases: number };
  /** Versions for the picker to offer, newest first. Any other can be typed. */
  suggestions: string[];
  /** The pair that the picker compares if it is left empty. */
  latest: { from: string; to: string } | null;
}

export function packagePage(root: string, history: History, now: number): string {
  const { package: line, watched, links, releases, withPrereleases, counts } = history;
  const prereleases = withPrereleases ? 'true' : undefined;
  const toggle = withPrereleases
    ? { label: 'Hide prereleases', href: packageHref(root, line) }
    : { label: `Show ${counted(counts.prereleases, 'prerelease')}`, href: query({ prereleases: 'true' }) };
  const body = html`<header class="title"><h1>${line.name}</h1>
<p class="facts">${badge('plain', ECOSYSTEMS[line.registry].label)}${!watched && badge('caution', 'No longer watched')}<span>${counted(counts.stable, 'stable release')} · ${pollHtml(line, now)}</span></p></header>
${line.trouble && html`<p class="verdict unsure">Newer releases may be missing. ${word(line.trouble, 500)}</p>`}
<nav class="links" aria-label="Related">${links.map(anchor)}</nav>
${watched && pickerHtml(history)}
<div class="beside"><h2>History</h2>${counts.prereleases > 0 && counts.stable > 0 && anchor(toggle)}</div>
<div class="card">${releases.items.map((release) => releaseHtml(root, release, now, false))}
${releases.items.length === 0 && html`<aside>No release is known yet.</aside>`}
${onward('Older releases', releases.next, (start) => query({ prereleases, start }))}</div>`;
  return page({ title: line.name, root }, body);
}

function pickerHtml({ suggestions, latest }: History): Html | null {
  const field = (label: string, name: string, example: string) =>
    html`<label>${label}<input name="${name}" list="versions" placeholder="${word(example, 80)}" autocomplete="off" spellcheck="false"></label>`;
  return (
    latest &&
    html`<form class="card picker" aria-label="Compare two versions">${field('From', 'from', latest.from)}${field('To', 'to', latest.to)}<button class="primary">Compare</button>
<datalist id="versions">${suggestions.map((version) => html`<option value="${word(version, 80)}"></option>`)}</datalist></form>`
  );
}
