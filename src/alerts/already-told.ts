// What a destination's earlier alerts about a provider have said, so that a later one need not say it again.
import { posix } from 'node:path';
import { parseAnyVersion } from '../ecosystems/version.js';
import type { Finding } from '../report/report.js';
import { namesAllSites } from '../report/rules.js';
import { sampled } from './analysis.js';
import type { Analysis, KnownFault, ReleaseAlert } from './message.js';
import { notAmong } from './twin-findings.js';

/** Where an alert told of a fault that the previous release had too. Null if none did, or if the fault is new. */
export function knownFaultOf(finding: Finding, earlier: readonly ReleaseAlert[]): KnownFault | null {
  if (!finding.stillPresent) return null;
  const alike = earlier.flatMap(faultsIn).filter((fault) => isSameFault(fault.finding, finding));
  const toldFiles = new Set(alike.flatMap((fault) => filesOf(fault.finding)));
  const [latest] = alike;
  // An alert keeps only a sample of the sites, so only those can have been told.
  const isTold = latest && filesOf(sampled(finding)).every((file) => toldFiles.has(file));
  return isTold ? { finding, reportedFor: latest.reportedFor } : null;
}

export function isKnownAs(finding: Finding, faults: readonly KnownFault[]): boolean {
  return faults.some((fault) => isSameFault(fault.finding, finding));
}

/** Each alert hands on the faults that it knew, so the last few alerts are enough however long a fault lasts. */
function faultsIn({ analysis, version, knownFaults }: ReleaseAlert): KnownFault[] {
  const findings = analysis?.state === 'compared' ? analysis.findings : [];
  return [...knownFaults, ...findings.map((finding) => ({ finding, reportedFor: version }))];
}

function isSameFault(a: Finding, b: Finding): boolean {
  const files = new Set(filesOf(a));
  return a.rule === b.rule && a.after === b.after && filesOf(b).some((file) => files.has(file));
}

/** Line numbers move between releases, and an sdist's top folder has the version in its name. */
function filesOf({ sites }: Finding): string[] {
  return sites.map(({ file }) => posix.basename(file));
}

/** The comparisons from this version that earlier alerts had: as their own, from a prerelease or from a pin. */
export function analysesFrom(version: string, earlier: readonly ReleaseAlert[]): Analysis[] {
  const keyOf = (text: string) => parseAnyVersion(text)?.key ?? text;
  return earlier
    .flatMap(({ analysis, promotion, sincePins }) => [analysis, promotion?.since, ...sincePins])
    .flatMap((analysis) => (analysis && keyOf(analysis.from) === keyOf(version) ? [analysis] : []));
}

/** The findings of one comparison with all their sites, and how many files it could not read. */
export interface WholeChanges {
  findings: readonly Finding[];
  unanalysedFiles: number;
}

/** Whether every warning, break and gap since a pin is either the release's `own` or in an `earlier` comparison. */
export function addsNothing(sincePin: WholeChanges, own: WholeChanges, earlier: Analysis): boolean {
  if (earlier.state === 'failed') return false;
  if (sincePin.unanalysedFiles > own.unanalysedFiles + earlier.unanalysedFiles) return false;
  const inherited = notAmong(sincePin.findings, own.findings).filter(({ severity }) => severity !== 'info');
  // An alert keeps only a sample of a finding's sites, and a longer run of releases groups them differently.
  // So it is their number that is compared.
  return inherited.every((finding) =>
    namesAllSites(finding.rule)
      ? sitesLike(finding, inherited) <= sitesLike(finding, earlier.findings)
      : notAmong([finding], earlier.findings).length === 0,
  );
}

function sitesLike({ rule, severity }: Finding, findings: readonly Finding[]): number {
  const alike = findings.filter((finding) => finding.rule === rule && finding.severity === severity);
  return alike.reduce((sum, { count }) => sum + count, 0);
}
