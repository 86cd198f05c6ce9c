import { shortName } from '../ecosystems/package.js';
import { promotedStage } from '../ecosystems/transition.js';
import { spellVersion } from '../ecosystems/version.js';
import { releaseNotesUrl } from '../report/release-notes.js';
import type { Report } from '../report/report.js';
import { changesOf, pointersTo } from './analysis.js';
import type { ReleaseAlert } from './message.js';

/** The alert for one comparison that somebody asked for, with nothing filtered out. */
export function alertForReport(report: Report, publicUrl?: string): ReleaseAlert {
  const { registry, name } = report.package;
  const [from, to] = [spellVersion(registry, report.from.version), spellVersion(registry, report.to.version)];
  const stage = promotedStage(registry, from, to);
  return {
    kind: 'release',
    name: shortName(report.package),
    version: to,
    packages: [{ registry, name, version: to }],
    publishedAt: null,
    analysis: {
      ...pointersTo({ package: report.package, from, to }, publicUrl),
      ...changesOf([report], report.findings),
    },
    newProvider: false,
    promotion: stage ? { stage, prerelease: from, notable: true, since: null } : null,
    sincePins: [],
    knownFaults: [],
    notes: [],
    leftOut: 0,
    releaseNotesUrl: releaseNotesUrl(report.package, to),
  };
}
