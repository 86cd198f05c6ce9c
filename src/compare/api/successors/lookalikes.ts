// Recognises a removed resource or function among the added ones, where neither an alias nor advice says which it is.
import { posix } from 'node:path';
import { lettersOf } from '../../../sdk/doc-comments/references.js';
import { type Declaration, SIDES } from '../../../sdk/model.js';
import { groupBy, remember } from '../../../support/collections.js';
import { isRespelling, stemsOf } from './names.js';
import { only } from './only.js';

/** Gives a stub's whole declaration. */
export type Reloader = (declaration: Declaration) => Declaration;

/** The share of two declarations' properties that both must have, where their names already suggest that they are one. */
const MIN_SHARED = 0.6;
/** Fewer properties than this, such as `name` and `id`, are alike by chance. */
const MIN_PROPERTIES = 3;

export function lookalikeFinder(
  added: Declaration[],
  reload: Record<'before' | 'after', Reloader>,
): (removed: Declaration) => Declaration | undefined {
  const byName = groupBy(added, ({ kind, name }) => `${kind} ${stemsOf(name)}`);
  const byFullName = groupBy(added, fullNameOf);
  const byModule = groupBy(added, ({ kind, module }) => `${kind} ${module}`);
  const outlines = new Map<Declaration, Outline>();
  const outlineOfAdded = (declaration: Declaration) =>
    remember(outlines, declaration, () => outlineOf(reload.after(declaration)));
  const byProperties = new Map<Declaration[], Map<string, Declaration[]>>();

  /** Moved to another module, or with another case or number. */
  function namesake(removed: Declaration): Declaration | undefined {
    const candidates = byFullName.get(fullNameOf(removed)) ?? byName.get(`${removed.kind} ${stemsOf(removed.name)}`);
    if (!candidates) return undefined;
    const { properties } = outlineOf(reload.before(removed));
    const alike = candidates.filter((each) => shareOf(properties, outlineOfAdded(each).properties) >= MIN_SHARED);
    // Where a whole tree of modules moves, `v1/stacks` becomes `api/stacks`, and not `api/teams`.
    return only(alike) ?? only(alike.filter(({ module }) => posix.basename(module) === posix.basename(removed.module)));
  }

  /** In the same module, with the very same properties. */
  function twin(removed: Declaration): Declaration | undefined {
    const neighbours = byModule.get(`${removed.kind} ${removed.module}`);
    if (!neighbours) return undefined;
    const old = outlineOf(reload.before(removed));
    const twins = remember(byProperties, neighbours, () =>
      groupBy(neighbours, (each) => outlineOfAdded(each).properties.join()),
    );
    const candidate = only(twins.get(old.properties.join()) ?? []);
    if (!candidate || old.properties.length < MIN_PROPERTIES) return undefined;
    const isDescribedAlike = old.description !== '' && old.description === outlineOfAdded(candidate).description;
    return isDescribedAlike || isRespelling(removed.name, candidate.name) ? candidate : undefined;
  }

  return (removed) => namesake(removed) ?? twin(removed);
}

/** The same for `DnsRecord` and `dns.Record`, and for `getDnsRecord` and `dns.getRecord`. */
function fullNameOf({ kind, module, name }: Declaration): string {
  return `${kind} ${stemsOf(module)}${stemsOf(name.replace(/^get(?=[A-Z])/, ''))}`;
}

interface Outline {
  /** Sorted, and alike in any case or number. */
  properties: string[];
  /** The letters of its doc comment's first paragraph, apart from its own name. */
  description: string;
}

function outlineOf(declaration: Declaration): Outline {
  const { docs, offset, name } = declaration;
  const names = SIDES.flatMap((side) => [...(declaration[side]?.keys() ?? [])]);
  // Examples and the like come under headings.
  const [introduction = ''] = docs.ofDeclaration(offset).split(/\n\n|^#/m, 1);
  return {
    properties: [...new Set(names.map(stemsOf))].sort(),
    description: lettersOf(introduction).replaceAll(lettersOf(name), ''),
  };
}

function shareOf(a: string[], b: string[]): number {
  const all = new Set([...a, ...b]).size;
  return all === 0 ? 0 : (a.length + b.length - all) / all;
}
