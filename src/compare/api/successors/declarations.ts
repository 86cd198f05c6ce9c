// Which resource or function replaces one that was removed. A wrong successor is worse than none, so each must be the
// only fit.
import { deprecationInDocs } from '../../../sdk/doc-comments/deprecation.js';
import { mayReferTo } from '../../../sdk/doc-comments/references.js';
import type { Declaration } from '../../../sdk/model.js';
import type { Sdk, SdkPair } from '../../../sdk/sdk.js';
import { declarationReloader, stubOf } from '../../../sdk/stubs.js';
import { qualifiedName } from '../../../sdk/types.js';
import { ifReadable } from '../../../syntax/unreadable.js';
import type { Change } from '../change.js';
import { replacementIn } from './advice.js';
import { Catalogue, type Entry } from './catalogue.js';
import { fateOfState, heirFinder, tokenFinder } from './heirs.js';
import { lookalikeFinder, type Reloader } from './lookalikes.js';
import { wordsOf } from './names.js';
import { only } from './only.js';

/** Whether a resource or function came or went. Such changes must all be known before any has a successor. */
export function cameOrWent({ rule }: Change): boolean {
  return isRemoval(rule) || rule === 'resource-added' || rule === 'function-added';
}

function isRemoval(rule: Change['rule']): boolean {
  return rule === 'resource-removed' || rule === 'function-removed';
}

/** Gives each removal among the changes its successor, where it has one. `changed` has the paths that differ. */
export function withSuccessors(changes: Change[], sdks: SdkPair, changed: ReadonlySet<string>): Change[] {
  const declarations = changes.filter(({ declaration }) => !isMethod(declaration));
  const removed = declarations.filter(({ rule }) => isRemoval(rule)).map(({ declaration }) => declaration);
  if (removed.length === 0) return changes;
  const added = declarations.filter(({ rule }) => !isRemoval(rule)).map(({ declaration }) => declaration);
  const successors = findSuccessors(removed, added, sdks, changed);
  return changes.map((change) => ({ ...change, ...successors.get(change.declaration) }));
}

/** `Provider.terraformConfig`. */
function isMethod({ name }: Declaration): boolean {
  return name.includes('.');
}

type Succession = Pick<Change, 'successor' | 'successorNote'>;

function findSuccessors(removed: Declaration[], added: Declaration[], sdks: SdkPair, changed: ReadonlySet<string>) {
  const catalogue = new Catalogue(sdks.after);
  const reload = { before: reloaderOf(sdks.before), after: reloaderOf(sdks.after) };
  const lookalikeOf = lookalikeFinder(added, reload);
  const resources = removed.filter(({ kind }) => kind === 'resource');
  const tokenOf = tokenFinder(sdks.before, changed, reload.before);
  const heirOf = heirFinder(resources, catalogue, changed);
  // A stub has lost its doc comment, which may name what its formal deprecation does not.
  const advised = (old: Declaration) => advisedBy(old.deprecation === null ? old : reload.before(old), catalogue);
  const lookalike = (old: Declaration) => {
    const found = lookalikeOf(old);
    return found && catalogue.entryOf(found);
  };

  const successions = new Map<Declaration, Succession>();
  // By the name that an old resource's lookup would have.
  const movedTo = new Map<string, Entry>();
  for (const old of resources) {
    const token = tokenOf(old);
    const successor = advised(old) ?? heirOf(token) ?? lookalike(old);
    if (!successor) continue;
    movedTo.set(qualifiedName({ module: old.module, name: `get${old.name}` }), successor);
    successions.set(old, { successor: qualifiedName(successor), successorNote: fateOfState(token, successor) });
  }
  for (const old of removed.filter(({ kind }) => kind === 'function')) {
    const successor = advised(old) ?? lookupOf(movedTo.get(qualifiedName(old)), catalogue) ?? lookalike(old);
    if (successor) successions.set(old, { successor: qualifiedName(successor) });
  }
  return successions;
}

/** What comes or goes with its file has no members, until it is read again. */
function reloaderOf(sdk: Sdk): Reloader {
  const reload = declarationReloader(sdk);
  return (declaration) => ifReadable(() => reload(stubOf(declaration))) ?? declaration;
}

/** The one that its deprecation names. */
function advisedBy(old: Declaration, catalogue: Catalogue): Entry | undefined {
  const replacement = replacementIn(old.deprecation) ?? replacementIn(deprecationInDocs(old));
  if (!replacement || (replacement.kind ?? old.kind) !== old.kind) return undefined;
  const { reference } = replacement;
  // Terraform's `acme_dns_record` may be `DnsRecord` or `dns.Record`.
  const words = wordsOf(reference.replace(/.*[./:]/, ''));
  const names = words.map((_, start) => words.slice(start).join('')).flatMap((name) => [name, `get${name}`]);
  const fitting = [...new Set(names)]
    .flatMap((name) => catalogue.called(name))
    .filter((entry) => mayReferTo(reference, entry));
  const ofKind = (kind: Declaration['kind']) => {
    const entries = fitting.filter((entry) => entry.kind === kind);
    return only(entries) ?? only(entries.filter(({ module }) => module === old.module));
  };
  // Terraform has one name for a resource and its lookup, which is often translated as the resource's.
  return ofKind(old.kind) ?? (old.kind === 'function' ? lookupOf(ofKind('resource'), catalogue) : undefined);
}

/** `getRecord` follows `Record` to `getDnsRecord`. */
function lookupOf(resource: Entry | undefined, catalogue: Catalogue): Entry | undefined {
  const lookups = resource ? catalogue.called(`get${resource.name}`) : [];
  return only(lookups.filter(({ kind, module }) => kind === 'function' && module === resource?.module));
}
