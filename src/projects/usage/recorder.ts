// Keeps the lines that concern each finding.
import type { Certainty, Finding, Site } from '../../report/report.js';
import { remember } from '../../support/collections.js';
import type { Place } from '../program/expression.js';
import type { Hit } from './hit.js';
import { MergedCalls } from './merged-calls.js';
import type { TrackedSite } from './tracked-sites.js';
import type { UnanalysedFiles } from './unanalysed.js';

interface GrowingHit extends Omit<Hit, 'sites'> {
  sites: Set<Site>;
}

export class UsageRecorder {
  /** False during the first pass, so that work which serves only to record can be skipped. */
  isRecording = false;
  readonly mergedCalls = new MergedCalls();
  readonly #hits = new Map<Finding, Map<string, GrowingHit>>();
  #inputs: { sites: TrackedSite[]; at: Place; written: Place }[] = [];

  constructor(readonly unanalysed: UnanalysedFiles) {}

  /** Drops what an earlier pass recorded. It was judged on values that have grown since. */
  restart(): void {
    this.isRecording = true;
    this.#hits.clear();
    this.#inputs = [];
    this.unanalysed.forgetUses();
  }

  /** Judges the inputs, now that it is known where each goes. */
  finish(): void {
    const doubtful = this.#inputs.length > 0 ? this.mergedCalls.doubtfulPlaces() : undefined;
    for (const { sites, at, written } of this.#inputs)
      this.note(sites, at, doubtful?.has(written) ? 'possible' : 'certain');
  }

  hitsOf(finding: Finding): Hit[] {
    return [...(this.#hits.get(finding)?.values() ?? [])].map((hit) => ({ ...hit, sites: [...hit.sites] }));
  }

  /** A use that is certain if the object or property that is `written` really goes to the sites' owner. */
  noteInput(sites: TrackedSite[], at: Place, written: Place): void {
    if (this.isRecording) this.#inputs.push({ sites, at, written });
  }

  /** A line that is certain for a finding names only the sites that it is certain for. */
  note(sites: TrackedSite[], at: Place, certainty: Certainty): void {
    if (!this.isRecording || sites.length === 0) return;
    const { file, line } = at;
    const key = `${line} ${file}`;
    for (const site of sites) {
      const hits = remember(this.#hits, site.finding, () => new Map<string, GrowingHit>());
      if (certainty === 'certain' && hits.get(key)?.certainty === 'possible') hits.delete(key);
      const hit = remember(hits, key, () => ({ file, line, certainty, sites: new Set<Site>() }));
      if (certainty === hit.certainty) hit.sites.add(site.reported);
    }
  }
}
