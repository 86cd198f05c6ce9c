// Keeps the lines that concern each finding.
import type { Certainty, Finding, Site } from '../../report/report.js';
import { remember } from '../../support/collections.js';
import type { Place } from '../program/expression.js';
import type { Hit } from './hit.js';
import type { TrackedSite } from './tracked-sites.js';
import type { UnanalysedFiles } from './unanalysed.js';

interface GrowingHit extends Omit<Hit, 'sites'> {
  sites: Set<Site>;
}

export class UsageRecorder {
  /** False during the first pass, so that work which serves only to record can be skipped. */
  isRecording = false;
  readonly #hits = new Map<Finding, Map<string, GrowingHit>>();

  constructor(readonly unanalysed: UnanalysedFiles) {}

  /** Drops what an earlier pass recorded. It was judged on values that have grown since. */
  restart(): void {
    this.isRecording = true;
    this.#hits.clear();
    this.unanalysed.forgetUses();
  }

  hitsOf(finding: Finding): Hit[] {
    return [...(this.#hits.get(finding)?.values() ?? [])].map((hit) => ({ ...hit, sites: [...hit.sites] }));
  }

  /** A line that is certain for a finding names only the sites that it is certain for. */
  note(sites: TrackedSite[], at: Place, certainty: Certainty): void {
    if (!this.isRecording || sites.length === 0) return;
    const key = `${at.line} ${at.file}`;
    for (const site of sites) {
      const hits = remember(this.#hits, site.finding, () => new Map<string, GrowingHit>());
      if (certainty === 'certain' && hits.get(key)?.certainty === 'possible') hits.delete(key);
      const hit = remember(hits, key, () => ({ file: at.file, line: at.line, certainty, sites: new Set<Site>() }));
      if (certainty === hit.certainty) hit.sites.add(site.reported);
    }
  }
}
