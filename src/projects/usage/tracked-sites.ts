// The sites of a report's findings, indexed by what a program must do for each to concern it.

import type { Finding, Site } from '../../report/report.js';
import { concernOf, hasEffect } from '../../report/rules.js';
import type { Side } from '../../report/severity.js';
import { isAddition } from '../../report/verdict.js';
import { CONFIG, type Declaration, SIDES } from '../../sdk/model.js';
import { leavesOf, type Type } from '../../sdk/types.js';
import { remember } from '../../support/collections.js';
import type { SdkIndex } from './sdk-index.js';

/** What a line must do for a site to concern it: name the declaration, or use, omit or pass by position a property. */
type Act = 'name' | 'use' | 'omit' | 'position';

export interface TrackedSite extends Site {
  /** The very object that the finding holds. */
  reported: Site;
  finding: Finding;
  act: Act;
}

export class TrackedSites {
  readonly #all: TrackedSite[];
  readonly #byKey = new Map<string, TrackedSite[]>();
  readonly #byDeclaration = new Map<Declaration, TrackedSite[]>();
  readonly #below: Record<Side, Map<Declaration, TrackedSite[]>> = { input: new Map(), output: new Map() };
  #byLostType: Map<string, TrackedSite[]> | undefined;

  constructor(
    findings: Finding[],
    private readonly sdk: SdkIndex,
  ) {
    this.#all = findings.flatMap((finding) =>
      finding.sites.flatMap((site) => {
        const act = actFor(finding, site);
        return act ? [{ ...site, reported: site, finding, act }] : [];
      }),
    );
    for (const site of this.#all) {
      const key = keyOf({ module: site.module, kind: site.ownerKind, name: site.owner });
      remember(this.#byKey, key, () => []).push(site);
    }
  }

  /** The sites on the declaration itself. A side or a property that is left out stands for any. */
  on(declaration: Declaration, act: Act, side?: Side, property?: string): TrackedSite[] {
    // The SDK declares the types of settings as outputs, while the report has them as inputs.
    const reported = declaration.module === CONFIG && side ? 'input' : side;
    return remember(this.#byDeclaration, declaration, () => this.#byKey.get(keyOf(declaration)) ?? []).filter(
      (site) =>
        site.act === act && (!side || site.side === reported) && (property === undefined || site.property === property),
    );
  }

  /** The class that holds a Python resource's inputs is reported as a type. */
  onArgsClass({ module, argsClass }: Declaration): TrackedSite[] {
    return (argsClass && this.#byKey.get(keyOf({ module, kind: 'type', name: argsClass.name }))) ?? [];
  }

  inModule(module: string): TrackedSite[] {
    return this.#all.filter((site) => module === '' || `${site.module}/`.startsWith(`${module}/`));
  }

  /** Everything on one side of the declaration, and in the types that it holds, however deep. */
  below(declaration: Declaration, side: Side): TrackedSite[] {
    return remember(this.#below[side], declaration, () => {
      const isNested = (site: TrackedSite) => site.ownerKind === 'type' || site.ownerKind === 'enum';
      const declarations = this.#all.some(isNested) ? this.#reachable([declaration], side) : [declaration];
      return [...declarations].flatMap((found) =>
        found.kind === 'enum'
          ? this.on(found, 'use')
          : [...this.on(found, 'use', side), ...this.on(found, 'omit', side)],
      );
    });
  }

  /**
   * A nested type that disappears with the property or resource that held it has no finding of its own. Code that names
   * such a type counts as a use of the change to its holder.
   */
  holdersOfLost(type: Declaration): TrackedSite[] {
    if (!this.sdk.isLost(type)) return [];
    this.#byLostType ??= this.#indexByHeldType();
    return this.#byLostType.get(keyOf(type)) ?? [];
  }

  #indexByHeldType(): Map<string, TrackedSite[]> {
    const index = new Map<string, TrackedSite[]>();
    for (const site of this.#all) {
      if (!hasEffect(site.finding.rule, 'removes') && !hasEffect(site.finding.rule, 'retypes')) continue;
      const held = SIDES.flatMap((side) => {
        const holder = this.sdk.declarationOf(site, side);
        if (!holder) return [];
        const type = site.property === null ? undefined : holder[side]?.get(site.property)?.type;
        const start = site.property === null ? [holder] : type ? this.#heldBy(type, side) : [];
        return [...this.#reachable(start, side)];
      });
      for (const key of new Set(held.map(keyOf))) remember(index, key, () => []).push(site);
    }
    return index;
  }

  /** The declarations, and all the types that their properties hold. */
  #reachable(start: Declaration[], side: Side): Set<Declaration> {
    const declarations = new Set(start);
    for (const declaration of declarations) {
      for (const { type } of this.sdk.members(declaration, side).values()) {
        for (const held of this.#heldBy(type, side)) declarations.add(held);
      }
    }
    return declarations;
  }

  #heldBy(type: Type, side: Side): Declaration[] {
    return leavesOf(type).flatMap(({ leaf }) => this.sdk.resolve(leaf, side) ?? []);
  }
}

/** A renamed property or function concerns only the lines that still have its old name. */
export function asSpelled(sites: TrackedSite[], spelling: string | undefined, oldName?: string | null): TrackedSite[] {
  const hasOldName = spelling !== undefined && (spelling === oldName || spelling === `${oldName}_output`);
  return hasOldName ? sites : sites.filter(({ finding }) => !hasEffect(finding.rule, 'renames'));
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
