// The ways in which programs reach a site in a nested type, as a report records them in `paths` and `holders`.
import { groupBy } from '../support/collections.js';
import type { Holders, Site } from './report.js';

/** A path or the start of one, parted from its module: `Deployment.spec` in `apps/v1`. */
export interface Way {
  module: string;
  name: string;
}

/** The module of a path that starts in another than its site's: `apps.v1.` in `apps.v1.Deployment.spec`. */
const OTHER_MODULE = /^(?:[a-z][a-z\d_]*\.)+(?=[a-z]*[A-Z])/;

/** Between them they cover every way to the site. None for a site that is in no nested type, or that nothing holds. */
export function waysTo({ module, paths, holders }: Site): Way[] {
  if (holders) return holders.flatMap((group) => group.names.map((name) => ({ module: group.module, name })));
  return paths.map((path) => parsePath(path, module));
}

export function parsePath(path: string, siteModule: string): Way {
  const qualifier = OTHER_MODULE.exec(path)?.[0];
  if (!qualifier) return { module: siteModule, name: path };
  return { module: qualifier.slice(0, -1).replaceAll('.', '/'), name: path.slice(qualifier.length) };
}

export function formatPath({ module, name }: Way, siteModule: string): string {
  return module === siteModule || module === '' ? name : `${module.replaceAll('/', '.')}.${name}`;
}

export function groupByModule(ways: Way[]): Holders[] {
  const groups = [...groupBy(ways, ({ module }) => module)];
  return groups.map(([module, inModule]) => ({ module, names: inModule.map(({ name }) => name) }));
}

/** The site as it is to someone who cares about only some of the ways to it: itself if all, null if none. */
export function withOnlyWays(site: Site, isWanted: (way: Way) => boolean): Site | null {
  const ways = waysTo(site);
  const wanted = ways.filter(isWanted);
  const [first] = wanted;
  if (!first) return null;
  const paths = site.paths.filter((path) => isWanted(parsePath(path, site.module)));
  if (wanted.length === ways.length && paths.length === site.paths.length) return site;
  // Only the start of this way is recorded, so its middle is left out.
  if (paths.length === 0) paths.push(`${formatPath(first, site.module)}…${site.property}`);
  return { ...site, paths, ...(site.holders && { holders: groupByModule(wanted) }) };
}

/** The resource or function by which a site is shown: `s3.Bucket`. For a type that nothing holds, the type. */
export function holderOf({ module, owner, ownerKind, paths: [path] }: Site): string {
  if (ownerKind === 'config') return module;
  return formatPath(startOf(path === undefined ? { module, name: owner ?? '' } : parsePath(path, module)), '');
}

function startOf({ module, name }: Way): Way {
  return { module, name: name.replace(/[.[…].*/, '') };
}

/** The resources and functions that hold the site, besides the one that its first path starts at. */
export function otherHoldersOf(site: Site): string[] {
  const holderOn = (way: Way) => formatPath(startOf(way), site.module);
  const [shown] = site.paths.map((path) => holderOn(parsePath(path, site.module)));
  return [...new Set(waysTo(site).map(holderOn))].filter((holder) => holder !== shown);
}

/** Whether the site is a resource's property, or in a nested type that a resource may hold. */
export function isInResource(site: Site): boolean {
  if (site.ownerKind !== 'type') return site.ownerKind === 'resource';
  return waysTo(site).some(startsAtResource);
}

/** Only a function's name starts with a small letter. */
export function startsAtResource({ name }: Way): boolean {
  return !/^[a-z]/.test(name);
}
