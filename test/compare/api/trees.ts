import { analyseApi } from '../../../src/compare/api/analyse.js';
import { symbolOf } from '../../../src/report/summary.js';

/** Compares two packages given as path → text. */
export function analyse(registry, before, after) {
  const changed = new Set(Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]));
  const tree = (files) => ({
    paths: Object.keys(files),
    archivePath: (path) => path,
    read: (path) => (path in files ? Buffer.from(files[path]) : undefined),
  });
  return analyseApi(registry, { before: tree(before), after: tree(after), changed });
}

/** A sorted line for each site: `breaking type-changed input Box.size string → boolean`. */
export function factsOf({ findings }) {
  return findings
    .flatMap(({ severity, rule, before, after, sites }) =>
      sites.map((site) => [severity, rule, site.side, symbolOf(site), before && `${before} → ${after}`]),
    )
    .map((parts) => parts.filter(Boolean).join(' '))
    .sort();
}
