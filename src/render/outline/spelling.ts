import type { Alert, Analysis } from '../../alerts/message.js';
import { spellVersion } from '../../ecosystems/version.js';

/** An alert's versions come from either twin, and from pins. All are shown as its first registry writes them. */
export function withOneSpelling(alert: Alert): Alert {
  const [first] = alert.packages;
  if (!first || alert.kind === 'withdrawal') return alert;
  const spell = (version: string) => spellVersion(first.registry, version);
  const respelled = (analysis: Analysis): Analysis => ({ ...analysis, from: spell(analysis.from) });
  const { version, analysis, promotion, sincePins, knownFaults } = alert;
  return {
    ...alert,
    version: spell(version),
    analysis: analysis && respelled(analysis),
    promotion: promotion && { ...promotion, prerelease: spell(promotion.prerelease) },
    sincePins: sincePins.map(respelled),
    knownFaults: knownFaults.map((fault) => ({ ...fault, reportedFor: spell(fault.reportedFor) })),
  };
}
