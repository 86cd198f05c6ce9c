// Keeps a report short enough to read, whatever a generator does next. Only findings of one rule and one severity are
// folded together, and each site keeps its own change, so no fact is lost.
import { groupBy } from '../support/collections.js';
import { counted } from '../support/words.js';
import type { Finding, Site } from './report.js';
import { apiRow, isFoldable, isSampled } from './rules.js';
import { changeAt } from './sites.js';
import { summarize } from './summary.js';
import { isAddition, isLostPlaceholder, worstFirst } from './verdict.js';
import { holderOf } from './ways.js';

export const MAX_FINDINGS = 20;

/** A resource with more findings of one kind than this has been reshaped, and gets one line for them. */
const MAX_PER_HOLDER = 3;

/** Each hides more than the one before it, and is taken only if the report is still too long. */
const STEPS = [foldSides, foldByHolder, foldHarmless, foldSmallest];

/** Worst first. There are more than `MAX_FINDINGS` only where there are that many kinds. */
export function foldToFit(findings: readonly Finding[]): Finding[] {
  let folded = foldCommonCauses(findings.toSorted(worstFirst)).sort(worstFirst);
  for (const step of STEPS) {
    if (folded.length > MAX_FINDINGS) folded = step(folded).sort(worstFirst);
  }
  return folded;
}

function foldCommonCauses(findings: Finding[]): Finding[] {
  return [...groupBy(findings, kindOf).values()].flatMap((kind) =>
    kind.length > (apiRow(kind[0].rule)?.maxFindings ?? Infinity) ? merged(kind) : kind,
  );
}

/** One change to an input and to the output of the same name. */
function foldSides(findings: Finding[]): Finding[] {
  return foldBy(findings, ({ before, after }) => (before === null ? null : `${before}\n${after}`));
}

function foldByHolder(findings: Finding[]): Finding[] {
  const soleHolderOf = ({ rule, sites }: Finding) => {
    const [holder = null, ...others] = new Set(sites.map(holderOf));
    return others.length === 0 && !isSampled(rule) ? holder : null;
  };
  return foldBy(findings, soleHolderOf, MAX_PER_HOLDER);
}

/** Additions are few already, and rewrites each have an effect of their own to tell. */
function foldHarmless(findings: Finding[]): Finding[] {
  const isHarmless = (finding: Finding) => finding.severity === 'info' && !isAddition(finding);
  return foldBy(findings, (finding) => (isHarmless(finding) && !isSampled(finding.rule) ? '' : null));
}

/** Takes a line at a time from the kind that has most, or from the mildest of those. Its last line holds the rest. */
function foldSmallest(findings: Finding[]): Finding[] {
  const kinds = [...groupBy(findings, kindOf).values()].map((members) => ({ members, lines: members.length }));
  for (let excess = findings.length - MAX_FINDINGS; excess > 0; excess--) {
    const longest = kinds.reduce((chosen, kind) => (kind.lines >= chosen.lines ? kind : chosen));
    if (longest.lines === 1) break;
    longest.lines--;
  }
  return kinds.flatMap(({ members, lines }) => {
    const [next, ...rest] = members.slice(lines - 1);
    return [...members.slice(0, lines - 1), ...(next ? [merged([next, ...rest])] : [])];
  });
}

/** Merges the findings of one kind that share a key, where there are more than `tolerated`. Null is no key. */
function foldBy(findings: Finding[], keyOf: (finding: Finding) => string | null, tolerated = 1): Finding[] {
  return [...groupBy(findings, kindOf).values()].flatMap((kind) =>
    [...groupBy(kind, keyOf)].flatMap(([key, group]) =>
      key !== null && group.length > tolerated ? merged(group) : group,
    ),
  );
}

/** Equal for the findings that may be folded together. */
function kindOf(finding: Finding): string | Finding {
  return isFoldable(finding.rule) ? `${finding.rule} ${finding.severity} ${isLostPlaceholder(finding)}` : finding;
}

/** One finding with the sites of them all. They must have one rule and one severity. */
function merged(findings: [Finding, ...Finding[]]): Finding {
  const [first] = findings;
  if (findings.length === 1) return first;
  const isApi = apiRow(first.rule) !== undefined;
  const areAlike = isApi && findings.every(({ before, after }) => before === first.before && after === first.after);
  const facts = {
    ...first,
    ...(!areAlike && { before: null, after: null }),
    count: findings.reduce((sum, { count }) => sum + count, 0),
    sites: findings.flatMap((finding) => (areAlike ? finding.sites : selfContainedSites(finding))),
  };
  const summary = isApi
    ? summarize(facts)
    : `${first.summary}; and ${counted(findings.length - 1, 'more such change')}`;
  return { ...facts, summary };
}

/** The sites, each with what only its finding said of it. */
function selfContainedSites(finding: Finding): Site[] {
  const note = apiRow(finding.rule) ? {} : { note: finding.summary };
  return finding.sites.map((site) => ({ ...site, ...changeAt(site, finding), ...note }));
}
