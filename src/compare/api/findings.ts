// Turns changes into findings: one for each cause, with its sites in a stable order.
import type { Finding, OwnerKind, Site } from '../../report/report.js';
import type { Rule } from '../../report/rules.js';
import { summarize } from '../../report/summary.js';
import { worstFirst } from '../../report/verdict.js';
import type { Change } from './change.js';
import type { SdkPair } from './compatibility.js';
import { RELEASES } from './pairing.js';
import { remember } from './sdk.js';

const REWRITE_SAMPLE = 10;

/** Rules whose severity depends on the side, which their findings therefore never mix. */
const SIDED: ReadonlySet<Rule> = new Set(['type-changed', 'became-required', 'became-optional', 'property-added']);

/** What users know best comes first. */
const KIND_ORDER: readonly (OwnerKind | null)[] = ['resource', 'function', 'type', 'enum', 'config'];

/** A site whose `file` is still a path of the tree, and whose line is yet to be counted. */
interface Place {
  site: Site;
  release: keyof SdkPair;
  offset: number;
}

interface Cause extends Omit<Finding, 'summary' | 'sites'> {
  places: Map<string, Place>;
}

export class FindingCollector {
  readonly #causes = new Map<string, Cause>();

  add(change: Change): void {
    const { rule, severity, before = null, after = null, owner, side, property } = change;
    const key = JSON.stringify([rule, severity, before, after, SIDED.has(rule) && side]);
    const cause = remember(this.#causes, key, () => ({ rule, severity, before, after, count: 0, places: new Map() }));
    const id = `${owner.module} ${owner.name} ${owner.kind} ${property} ${side}`;
    if (cause.places.has(id)) return;
    cause.count++;
    if (rule !== 'generator-rewrite' || cause.places.size < REWRITE_SAMPLE) cause.places.set(id, placeOf(change));
  }

  findings(sdks: SdkPair): Finding[] {
    const causes = [...this.#causes.values()];
    const everyPlace = causes.flatMap(({ places }) => [...places.values()]);
    locate(everyPlace, sdks);
    const findings = causes.map(({ rule, severity, count, before, after, places }) => {
      const sites = [...places.values()].map(({ site }) => site).sort(inReadingOrder);
      const facts = { count, before, after, sites };
      return { rule, severity, summary: summarize({ rule, severity, ...facts }), ...facts };
    });
    return findings.sort((a, b) => worstFirst(a, b) || compareText(a.summary, b.summary));
  }
}

function placeOf({ owner, removed, side, property, offset = owner.offset, paths = [], note }: Change): Place {
  const site = {
    module: owner.module,
    owner: owner.name,
    ownerKind: owner.kind === 'other' ? null : owner.kind,
    side: side ?? null,
    property: property ?? null,
    paths,
    note: note || null,
    file: owner.file,
    line: 0,
  };
  return { site, release: removed ? 'before' : 'after', offset };
}

/** Gives each site its archive path and line, passing over each file once. */
function locate(places: Place[], sdks: SdkPair): void {
  for (const release of RELEASES) {
    const sdk = sdks[release];
    const byFile = new Map<string, Place[]>();
    for (const place of places) if (place.release === release) remember(byFile, place.site.file, () => []).push(place);
    for (const [path, inFile] of byFile) {
      const text = sdk.text(path);
      let line = 1;
      let lineEnd = text.indexOf('\n');
      for (const { site, offset } of inFile.sort((a, b) => a.offset - b.offset)) {
        for (; lineEnd !== -1 && lineEnd < offset; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
        site.file = sdk.tree.archivePath(path);
        site.line = line;
      }
    }
  }
}

function inReadingOrder(a: Site, b: Site): number {
  return (
    KIND_ORDER.indexOf(a.ownerKind) - KIND_ORDER.indexOf(b.ownerKind) ||
    compareText(a.module, b.module) ||
    compareText(a.owner, b.owner) ||
    compareText(a.property, b.property) ||
    compareText(a.side, b.side)
  );
}

function compareText(a: string | null, b: string | null): number {
  return a === b ? 0 : (a ?? '') < (b ?? '') ? -1 : 1;
}
