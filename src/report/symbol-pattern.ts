// The symbols with which users silence findings: `Container`, `Container.log_opts` or `s3.Bucket.*`.
import { matchesPattern } from '../ecosystems/spec.js';
import type { Site } from './report.js';
import { type Way, waysTo } from './ways.js';

/** A site in a nested type is ignored by the type's name, or once every way to it is. */
export function isSiteIgnored(site: Site, patterns: readonly string[]): boolean {
  const ways = waysTo(site);
  return matchesSite(patterns, site) || (ways.length > 0 && ways.every((way) => matchesWay(patterns, way)));
}

/** Whether a pattern names the site where it is declared, which for a nested type is under the type's own name. */
export function matchesSite(patterns: readonly string[], { module, owner, ownerKind, property }: Site): boolean {
  const name = [ownerKind === 'config' ? null : owner, property].filter(Boolean).join('.');
  return matches(patterns, { module, name }, property === null);
}

/** Whether a pattern names one of the ways to a site in a nested type, or something that the way leads through. */
export function matchesWay(patterns: readonly string[], way: Way): boolean {
  return matches(patterns, way, true);
}

/** A pattern covers all that lies below it. With `isParent`, `Container.*` also means the container itself. */
function matches(patterns: readonly string[], { module, name }: Way, isParent: boolean): boolean {
  if (patterns.length === 0) return false;
  const spellings = module ? [name, `${module.replaceAll('/', '.')}.${name}`] : [name];
  const names = spellings.flatMap((spelling) => (isParent ? [spelling, `${spelling}.`] : [spelling])).map(foldName);
  const covering = patterns.map(foldName).flatMap((pattern) => [pattern, `${pattern}.*`, `${pattern}[]*`]);
  return covering.some((pattern) => names.some((candidate) => matchesPattern(pattern, candidate)));
}

/** Lets `Container.log_opts` name `Container.logOpts`. */
function foldName(name: string): string {
  return name.toLowerCase().replaceAll('_', '');
}
