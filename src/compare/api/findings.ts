// Turns changes into findings: one for each cause, with its sites in a stable order.
import type { TreePair } from '../../archives/tree.js';
import type { Finding, OwnerKind, Site } from '../../report/report.js';
import { apiRow, dependsOnSide, isSampled, type Rule, severityOf } from '../../report/rules.js';
import { summarize, symbolOf } from '../../report/summary.js';
import { worstFirst } from '../../report/verdict.js';
import { groupBy, remember } from '../../support/collections.js';
import { copyString } from '../../support/text.js';
import type { Change } from './change.js';

const SAMPLE_SIZE = 10;

/** Removed properties get a finding for each piece of advice, as it says what to write instead. More would bury the rest. */
const MAX_PIECES_OF_ADVICE = 12;

/** One function that loses its `id` has been rewritten, and may have had a real one. Several have a new generator. */
const MIN_PLACEHOLDERS = 2;

/** The order of a finding's sites: what users know best comes first. */
const KIND_ORDER: readonly (OwnerKind | null)[] = ['resource', 'function', 'type', 'enum', 'config'];

interface Cause extends Omit<Finding, 'summary' | 'sites'> {
  sites: Map<string, Site>;
  side: Change['side'];
  pattern: Change['pattern'];
}

export class FindingCollector {
  readonly #causes = new Map<string, Cause>();
  readonly #names = new Map<string, string>();

  constructor(private readonly trees: TreePair) {}

  add(change: Change): void {
    const { rule, before = null, after = null, pattern, declaration, side, property } = change;
    const severity = change.severity ?? severityOf(rule, side);
    const key = `${rule} ${severity} ${dependsOnSide(rule) && side} ${before}\n${after}`;
    const create = (): Cause => ({ rule, severity, before, after, side, pattern, count: 0, sites: new Map() });
    const cause = remember(this.#causes, key, create);
    const id = `${declaration.module} ${declaration.name} ${declaration.kind} ${property} ${side}`;
    if (cause.sites.has(id)) return;
    cause.count++;
    if (!isSampled(rule) || cause.sites.size < SAMPLE_SIZE) cause.sites.set(id, this.#siteOf(change));
  }

  findings(): Finding[] {
    return mergePatterns([...this.#causes.values()])
      .flatMap(findingsOf)
      .sort((a, b) => worstFirst(a, b) || compareText(a.summary, b.summary));
  }

  /** One copy of each name, since a slice would keep its whole file in memory for as long as the site lives. */
  #kept(name: string): string {
    const kept = this.#names.get(name) ?? copyString(name);
    this.#names.set(kept, kept);
    return kept;
  }

  #siteOf({
    declaration,
    removed,
    side,
    property,
    offset = declaration.offset,
    place,
    paths = [],
    holders,
    placeholder,
    successor,
    successorNote,
    note,
  }: Change): Site {
    return {
      module: declaration.module,
      owner: this.#kept(declaration.name),
      ownerKind: declaration.kind === 'other' ? null : declaration.kind,
      side: side ?? null,
      property: property === undefined ? null : this.#kept(property),
      paths,
      ...(holders && { holders }),
      ...(placeholder && { placeholder }),
      ...(successor && { successor: this.#kept(successor) }),
      ...(successorNote && { successorNote }),
      note: note || null,
      file: this.trees[removed ? 'before' : 'after'].archivePath(place?.file ?? declaration.file),
      line: place?.line ?? declaration.lineAt(offset),
    };
  }
}

function mergePatterns(causes: Cause[]): Cause[] {
  const alike = groupBy(causes, (cause) => {
    const { rule, severity, side, pattern } = cause;
    return pattern ? `${rule} ${severity} ${side} ${pattern.before}\n${pattern.after}` : cause;
  });
  return [...alike.values()].flatMap((group) => {
    const [first] = group;
    const { pattern } = first;
    if (!pattern || group.length <= pattern.tolerated) return group;
    const sites = new Map<string, Site>();
    for (const { before, after, sites: own } of group) {
      const particular = { ...(before !== pattern.before && { before }), ...(after !== pattern.after && { after }) };
      for (const [id, site] of own) sites.set(id, { ...site, ...particular });
    }
    return { ...first, before: pattern.before, after: pattern.after, count: sites.size, sites };
  });
}

function findingsOf({ rule, severity, count, before, after, sites: all }: Cause): Finding[] {
  return byRemedy(rule, [...all.values()].sort(inReadingOrder)).map((sites) => {
    const facts = { count: isSampled(rule) ? count : sites.length, before, after, sites };
    return { rule, severity, summary: summarize({ rule, severity, ...facts }), ...facts };
  });
}

/** Parts the sites that ask different things of a reader, so that each summary can say what. */
function byRemedy(rule: Rule, all: Site[]): Site[][] {
  const hasPlaceholders = all.filter(({ placeholder }) => placeholder).length >= MIN_PLACEHOLDERS;
  const sites: Site[] = hasPlaceholders ? all : all.map(({ placeholder: _, ...site }) => site);
  const groups = groupBy(sites, ({ placeholder, successor }) => `${placeholder} ${successor !== undefined}`);
  return [...groups.values()].flatMap((group) => {
    if (!apiRow(rule)?.splitsByAdvice) return [group];
    const byAdvice = groupBy(withAdviceOnBothSides(group), ({ note }) => note);
    return byAdvice.size <= MAX_PIECES_OF_ADVICE ? [...byAdvice.values()] : [group];
  });
}

/** An SDK may mark only the input as deprecated, or only the output, and their removal is still one change. */
function withAdviceOnBothSides(sites: Site[]): Site[] {
  const advice = new Map(sites.filter(({ note }) => note).map((site) => [symbolOf(site), site.note]));
  return sites.map((site) => ({ ...site, note: site.note ?? advice.get(symbolOf(site)) ?? null }));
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
