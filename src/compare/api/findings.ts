// Turns changes into findings: one for each cause, with its sites in a stable order.
import type { TreePair } from '../../archives/tree.js';
import type { Finding, OwnerKind, Site } from '../../report/report.js';
import { apiRow, dependsOnSide, isSampled, severityOf } from '../../report/rules.js';
import { summarize } from '../../report/summary.js';
import { worstFirst } from '../../report/verdict.js';
import { groupBy, remember } from '../../support/collections.js';
import { copyString } from '../../support/text.js';
import type { Change } from './change.js';

const SAMPLE_SIZE = 10;

/** Removed properties get a finding for each piece of advice, as it says what to write instead. More would bury the rest. */
const MAX_PIECES_OF_ADVICE = 12;

/** Where one type, such as `map<any>`, is replaced by more nested types than this, they are reported as one cause. */
const MAX_NEW_TYPES = 3;

/** The order of a finding's sites: what users know best comes first. */
const KIND_ORDER: readonly (OwnerKind | null)[] = ['resource', 'function', 'type', 'enum', 'config'];

interface Cause extends Omit<Finding, 'summary' | 'sites'> {
  sites: Map<string, Site>;
  side: Change['side'];
  shape: Change['shape'];
}

export class FindingCollector {
  readonly #causes = new Map<string, Cause>();
  readonly #names = new Map<string, string>();

  constructor(private readonly trees: TreePair) {}

  add(change: Change): void {
    const { rule, before = null, after = null, shape, declaration, side, property } = change;
    const severity = change.severity ?? severityOf(rule, side);
    const key = `${rule} ${severity} ${dependsOnSide(rule) && side} ${before}\n${after}`;
    const create = (): Cause => ({ rule, severity, before, after, side, shape, count: 0, sites: new Map() });
    const cause = remember(this.#causes, key, create);
    const id = `${declaration.module} ${declaration.name} ${declaration.kind} ${property} ${side}`;
    if (cause.sites.has(id)) return;
    cause.count++;
    if (!isSampled(rule) || cause.sites.size < SAMPLE_SIZE) cause.sites.set(id, this.#siteOf(change));
  }

  findings(): Finding[] {
    return mergeShapes([...this.#causes.values()])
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
      ...(successor && { successor: this.#kept(successor) }),
      ...(successorNote && { successorNote }),
      note: note || null,
      file: this.trees[removed ? 'before' : 'after'].archivePath(place?.file ?? declaration.file),
      line: place?.line ?? declaration.lineAt(offset),
    };
  }
}

function mergeShapes(causes: Cause[]): Cause[] {
  const alike = groupBy(causes, (cause) =>
    cause.shape ? `${cause.severity} ${cause.side} ${cause.shape} ${cause.before}` : cause,
  );
  return [...alike.values()].flatMap((group) => {
    const [first] = group;
    if (!first?.shape || group.length <= MAX_NEW_TYPES) return group;
    const sites = new Map<string, Site>();
    for (const { after, sites: own } of group) for (const [id, site] of own) sites.set(id, { ...site, after });
    return { ...first, after: first.shape, count: sites.size, sites };
  });
}

function findingsOf({ rule, severity, count, before, after, sites: all }: Cause): Finding[] {
  const sorted = [...all.values()].sort(inReadingOrder);
  const byAdvice = groupBy(sorted, ({ note }) => note);
  const groups =
    apiRow(rule)?.splitsByAdvice && byAdvice.size <= MAX_PIECES_OF_ADVICE ? [...byAdvice.values()] : [sorted];
  return groups.map((sites) => {
    const facts = { count: isSampled(rule) ? count : sites.length, before, after, sites };
    return { rule, severity, summary: summarize({ rule, severity, ...facts }), ...facts };
  });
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
