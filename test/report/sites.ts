import { summarize } from '../../src/report/summary.js';

export const site = (owner, property = null, side = null, rest = {}) => ({
  ...{ module: '', owner, ownerKind: 'resource', side, property, paths: [], note: null, file: 'a.d.ts', line: 1 },
  ...rest,
});

/** An API finding, with the summary that the analysis would give it. */
export function finding(rule, sites, rest = {}) {
  const facts = { rule, severity: 'breaking', count: sites.length, before: null, after: null, sites, ...rest };
  return { ...facts, summary: summarize(facts) };
}
