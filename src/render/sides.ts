// A change to an input and the same change to its output are two findings, as they are judged apart, but one line.
import type { AlertFinding } from '../alerts/message.js';
import type { Finding } from '../report/report.js';
import { dependsOnSide } from '../report/rules.js';
import type { Side } from '../report/severity.js';
import { summarize, symbolOf } from '../report/summary.js';
import { isAddition, isTypeChange } from '../report/verdict.js';
import { groupBy } from '../support/collections.js';
import { counted } from '../support/words.js';

/** `findings` are worst first. A pair takes the place and the severity of the worse one, whose sites also come first. */
export function joinSides<F extends AlertFinding>(findings: readonly F[]): F[] {
  const lines = new Map(findings.map((finding) => [finding, finding]));
  const isUnpaired = (finding: F) => lines.get(finding) === finding;
  const oneSided = findings.filter((finding) => dependsOnSide(finding.rule) && soleSideOf(finding));
  for (const alike of groupBy(oneSided, kindOf).values()) {
    for (const [position, worse] of alike.entries()) {
      if (!isUnpaired(worse)) continue;
      const other = alike.slice(position + 1).find((later) => isUnpaired(later) && areTwoSides(worse, later));
      if (!other) continue;
      lines.set(worse, joined(worse, other));
      lines.delete(other);
    }
  }
  return [...lines.values()];
}

export function soleSideOf({ sites }: Finding): Side | null {
  const side = sites[0]?.side;
  return side && sites.every((site) => site.side === side) ? side : null;
}

function kindOf(finding: AlertFinding): string {
  return JSON.stringify([finding.rule, finding.before, finding.after, finding.onlyIn, isAddition(finding)]);
}

/** One type that became another is one change wherever it is. Anything else must concern the same property. */
function areTwoSides(a: Finding, b: Finding): boolean {
  if (soleSideOf(a) === soleSideOf(b)) return false;
  if (isTypeChange(a) && a.before !== null) return true;
  const symbols = new Set(a.sites.map(symbolOf));
  return b.sites.some((site) => symbols.has(symbolOf(site)));
}

function joined<F extends Finding>(worse: F, other: F): F {
  const both = {
    ...worse,
    count: worse.count + other.count,
    sites: [...worse.sites, ...other.sites],
    ...(worse.usages && { usages: [...worse.usages, ...(other.usages ?? [])] }),
  };
  // An alert keeps only a sample of the sites, from which no new summary can be made.
  const isWhole = both.sites.length === both.count;
  if (isWhole && worse.severity === other.severity) return { ...both, summary: summarize(both) };
  const side = soleSideOf(other) ?? 'site';
  const isMirror = isWhole && symbolsOf(worse) === symbolsOf(other);
  const where = isMirror ? `as ${other.count === 1 ? `an ${side}` : `${side}s`}` : `on ${counted(other.count, side)}`;
  const milder = worse.severity === 'breaking' && other.severity !== 'breaking' ? ' (not breaking)' : '';
  return { ...both, summary: `${worse.summary}; also ${where}${milder}` };
}

function symbolsOf({ sites }: Finding): string {
  return sites.map(symbolOf).sort().join();
}
