// Which findings a subscription wants to hear about.

import { matchesPattern } from '../ecosystems/spec.js';
import type { Finding, Site } from '../report/report.js';
import { namesAllSites } from '../report/rules.js';
import { summarize, symbolOf } from '../report/summary.js';
import type { IgnoreRule, Subscription } from './subscription.js';

export interface Filtered<F> {
  findings: F[];
  /** How many findings were removed, wholly or in part. */
  leftOut: number;
}

/** Keeps whatever any of the subscriptions keeps, since a destination gets one alert for them all. */
export function applyFilters<F extends Finding>(
  findings: readonly F[],
  subscriptions: readonly Subscription[],
  now: number,
): Filtered<F> {
  const filters = subscriptions.map(({ modules, ignore, timezone }) => ({
    modules,
    ignore: ignore.filter(({ until }) => !until || dayIn(timezone, now) <= until),
  }));
  const narrowed = findings.map((finding) => {
    const applicable = filters
      .map(({ modules, ignore }) => ({ modules, ignore: ignore.filter(({ rule }) => !rule || rule === finding.rule) }))
      .filter(({ ignore }) => ignore.every(({ symbol }) => symbol));
    if (applicable.length === 0) return null;
    // Packaging concerns every module, and a rewrite's sites are only a sample: neither can be narrowed.
    if (!namesAllSites(finding.rule)) return finding;
    return keepSites(finding, (site) =>
      applicable.some(({ modules, ignore }) => inModules(site, modules) && !ignore.some((rule) => ignored(site, rule))),
    );
  });
  return {
    findings: narrowed.filter((finding) => finding !== null),
    leftOut: narrowed.filter((finding, index) => finding !== findings[index]).length,
  };
}

/** The finding with only some of its sites: itself if all pass, null if none does. */
export function keepSites<F extends Finding>(finding: F, keep: (site: Site) => boolean): F | null {
  const sites = finding.sites.filter(keep);
  if (sites.length === finding.sites.length) return finding;
  if (sites.length === 0) return null;
  const narrowed = { ...finding, sites, count: sites.length };
  return { ...narrowed, summary: summarize(narrowed) };
}

function inModules({ module, owner, ownerKind }: Site, modules: readonly string[]): boolean {
  // The provider's own settings apply to every module.
  if (modules.length === 0 || module === 'config' || ownerKind === 'config') return true;
  if (module === '' && /^Provider\b/.test(owner ?? '')) return true;
  const name = module.toLowerCase() || 'index';
  return modules.some((wanted) => `${name}/`.startsWith(`${wanted.replaceAll('.', '/')}/`));
}

function ignored(site: Site, { symbol = '*' }: IgnoreRule): boolean {
  const pattern = foldName(symbol);
  const fits = (name: string) => [pattern, `${pattern}.*`].some((form) => matchesPattern(form, foldName(name)));
  const inModule = (name: string) => symbolOf({ ...site, owner: name, property: null });
  const bare = symbolOf({ ...site, module: '' });
  // `Container.*` also means the container itself; and a nested type only if no other resource reaches it.
  const names = site.property === null ? [bare, `${bare}.`] : [bare];
  const reached = (name: string) => fits(name) || fits(inModule(name));
  return names.some(reached) || (site.paths.length > 0 && site.paths.every(reached));
}

/** Lets `Container.log_opts` name `Container.logOpts`. */
function foldName(name: string): string {
  return name.toLowerCase().replaceAll('_', '');
}

function dayIn(timeZone: string, now: number): string {
  // Sweden's date format is ISO 8601.
  return new Date(now).toLocaleDateString('sv-SE', { timeZone });
}
