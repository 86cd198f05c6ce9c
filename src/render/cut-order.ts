import type { Finding } from '../report/report.js';
import { isLostPlaceholder, isSuspicious } from '../report/verdict.js';
import { groupBy } from '../support/collections.js';

/**
 * The order for a list that shows only `limit` findings: within each severity, every rule comes once before any comes
 * twice, so that many removals cannot hide the one input that became required. A list that fits keeps its order.
 */
export function inCutOrder<F extends Finding>(findings: readonly F[], limit: number): readonly F[] {
  if (findings.length <= limit) return findings;
  const tiers = groupBy(
    findings,
    (finding) => `${isSuspicious(finding)} ${finding.severity} ${isLostPlaceholder(finding)}`,
  );
  return [...tiers.values()].flatMap((tier) => {
    const seen = new Map<string, number>();
    const turns = tier.map((finding) => {
      const turn = seen.get(finding.rule) ?? 0;
      seen.set(finding.rule, turn + 1);
      return { finding, turn };
    });
    return turns.sort((a, b) => a.turn - b.turn).map(({ finding }) => finding);
  });
}
