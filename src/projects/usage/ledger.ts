// Matches what a program does with the sites of the findings, and keeps the lines.

import type { Certainty, Finding, Side, Site } from '../../report/report.js';
import { concernOf, hasEffect } from '../../report/rules.js';
import { symbolOf } from '../../report/summary.js';
import { isAddition } from '../../report/verdict.js';
import { CONFIG, type Declaration, SIDES } from '../../sdk/model.js';
import { leavesOf, type Type } from '../../sdk/types.js';
import { remember } from '../../support/collections.js';
import type { Place } from '../program/expression.js';
import type { SdkIndex } from './sdk-index.js';
import type { UnanalysedFiles } from './unanalysed.js';

/** What a line must do for a site to concern it: name the owner, or use, omit or pass by position a property. */
type Act = 'name' | 'use' | 'omit' | 'position';

export interface Watch {
  finding: Finding;
  site: Site;
  act: Act;
}

export interface Hit extends Place {
  certainty: Certainty;
  symbols: Set<string>;
}

export class Ledger {
  readonly #all: Watch[];
  readonly #byOwner = new Map<string, Watch[]>();
  readonly #onOwner = new Map<Declaration, Watch[]>();
  readonly #below: Record<Side, Map<Declaration, Watch[]>> = { input: new Map(), output: new Map() };
  readonly #hits = new Map<Finding, Map<string, Hit>>();
  #byLostType: Map<string, Watch[]> | undefined;
  isOpen = false;

  constructor(
    findings: Finding[],
    private readonly sdk: SdkIndex,
    readonly unanalysed: UnanalysedFiles,
  ) {
    this.#all = findings.flatMap((finding) =>
      finding.sites.flatMap((site) => {
        const act = actFor(finding, site);
        return act ? [{ finding, site, act }] : [];
      }),
    );
    for (const watch of this.#all) {
      const { module, ownerKind, owner } = watch.site;
      remember(this.#byOwner, keyOf({ module, kind: ownerKind, name: owner }), () => []).push(watch);
    }
  }

  /** Notes count only once values have stopped spreading through the program, so earlier ones are dropped. */
  openAfresh(): void {
    this.isOpen = true;
    this.#hits.clear();
    this.unanalysed.forgetUses();
  }

  hitsOf(finding: Finding): Hit[] {
    return [...(this.#hits.get(finding)?.values() ?? [])];
  }

  note(watches: Watch[], at: Place, certainty: Certainty): void {
    if (!this.isOpen || watches.length === 0) return;
    const { file, line } = at;
    for (const { finding, site } of watches) {
      const hits = remember(this.#hits, finding, () => new Map<string, Hit>());
      const hit = remember(hits, `${line} ${file}`, () => ({ file, line, certainty, symbols: new Set<string>() }));
      if (certainty === 'certain' && hit.certainty === 'possible')
        Object.assign(hit, { certainty, symbols: new Set() });
      if (certainty === hit.certainty) hit.symbols.add(symbolOf(site));
    }
  }

  on(owner: Declaration, act: Act, side?: Side, property?: string): Watch[] {
    // The types of settings are declared as outputs, and reported as inputs.
    const reported = owner.module === CONFIG && side ? 'input' : side;
    return remember(this.#onOwner, owner, () => this.#byOwner.get(keyOf(owner)) ?? []).filter(
      ({ site, act: wanted }) =>
        wanted === act && (!side || site.side === reported) && (property === undefined || site.property === property),
    );
  }

  /** The class that holds a Python resource's inputs is reported as a type. */
  onArgsClass({ module, argsClass }: Declaration): Watch[] {
    return (argsClass && this.#byOwner.get(keyOf({ module, kind: 'type', name: argsClass.name }))) ?? [];
  }

  inModule(module: string): Watch[] {
    return this.#all.filter(({ site }) => module === '' || `${site.module}/`.startsWith(`${module}/`));
  }

  /** Everything on one side of the owner, and in the types that it holds, however deep. */
  below(owner: Declaration, side: Side): Watch[] {
    return remember(this.#below[side], owner, () => {
      const isNested = ({ site }: Watch) => site.ownerKind === 'type' || site.ownerKind === 'enum';
      const owners = this.#all.some(isNested) ? this.#reachable([owner], side) : [owner];
      return [...owners].flatMap((found) =>
        found.kind === 'enum'
          ? this.on(found, 'use')
          : [...this.on(found, 'use', side), ...this.on(found, 'omit', side)],
      );
    });
  }

  /** A nested type that went with its holder is no finding, so code that names it is laid at the holder's door. */
  holdersOfLost(type: Declaration): Watch[] {
    if (!this.isOpen || !this.sdk.isLost(type)) return [];
    this.#byLostType ??= this.#indexByHeldType();
    return this.#byLostType.get(keyOf(type)) ?? [];
  }

  #indexByHeldType(): Map<string, Watch[]> {
    const index = new Map<string, Watch[]>();
    for (const watch of this.#all.filter(
      ({ finding: { rule } }) => hasEffect(rule, 'removes') || hasEffect(rule, 'retypes'),
    )) {
      const { site } = watch;
      const held = SIDES.flatMap((side) => {
        const holder = this.sdk.ownerOf(site, side);
        if (!holder) return [];
        const type = site.property === null ? undefined : holder[side]?.get(site.property)?.type;
        const start = site.property === null ? [holder] : type ? this.#heldBy(type, side) : [];
        return [...this.#reachable(start, side)];
      });
      for (const key of new Set(held.map(keyOf))) remember(index, key, () => []).push(watch);
    }
    return index;
  }

  #reachable(start: Declaration[], side: Side): Set<Declaration> {
    const owners = new Set(start);
    for (const owner of owners) {
      for (const { type } of this.sdk.members(owner, side).values()) {
        for (const held of this.#heldBy(type, side)) owners.add(held);
      }
    }
    return owners;
  }

  #heldBy(type: Type, side: Side): Declaration[] {
    return leavesOf(type).flatMap(({ leaf }) => this.sdk.resolve(leaf, side) ?? []);
  }
}

function keyOf({ module, kind, name }: { module: string; kind: string | null; name: string | null }): string {
  return `${module} ${kind} ${name}`;
}

/** Null where no existing line can be concerned, or where every one is. */
function actFor(finding: Finding, { side, property }: Site): Act | null {
  const concern = concernOf(finding.rule, side);
  if (concern === 'none' || concern === 'any' || isAddition(finding)) return null;
  if (concern === 'omit' || concern === 'position') return concern;
  return property === null ? 'name' : 'use';
}
