// Whether programs write a hand-written type or read it, going by the signatures that lead to it.
import type { Side } from '../../../report/severity.js';
import { type Declaration, type Member, SIDES } from '../../../sdk/model.js';
import type { Sdk } from '../../../sdk/sdk.js';
import { formatType, leavesOf } from '../../../sdk/types.js';
import { remember } from '../../../support/collections.js';

/** A member that names a type, and its side. One of another hand-written type has whatever sides that type has. */
interface Use {
  member: Member;
  side: Side | 'inherited';
}

const known = new WeakMap<Sdk, Map<string, Side[]>>();

/** Empty where nothing names the type. Imports are not followed, so equally named types share their sides. */
export function sidesOf({ name, module }: Declaration, sdk: Sdk): Side[] {
  const cache = known.get(sdk) ?? new Map<string, Side[]>();
  known.set(sdk, cache);
  return remember(cache, `${module} ${name}`, () => search(lastName(name), module, sdk));
}

function search(start: string, module: string, sdk: Sdk): Side[] {
  // Hand-written code keeps to one top-level module, and the others may be vast.
  const topOf = (each: string | null) => each?.split('/', 1)[0];
  const files = sdk.reader.files.filter(
    (file) => file.holds === 'declarations' && topOf(file.module) === topOf(module),
  );
  const sides = new Set<Side>();
  // A set's iterator also visits what is added on the way.
  const names = new Set([start]);
  for (const name of names) {
    const mentioning = files.filter(({ path }) => sdk.tree.read(path)?.includes(name));
    for (const declaration of mentioning.flatMap((file) => sdk.declarationsIn(file))) {
      for (const { member, side } of usesIn(declaration)) {
        const texts = leavesOf(member.type).map(({ leaf }) => formatType(leaf));
        const text = texts.find((each) => each.split(/[^\w$]+/).includes(name));
        if (text === undefined) continue;
        // Inside `Handler<Event>` or a callback, a value may flow either way.
        if (text !== name && side !== 'output') return [...SIDES];
        if (side === 'inherited') names.add(lastName(declaration.name));
        else sides.add(side);
      }
    }
  }
  return [...sides];
}

function usesIn(declaration: Declaration): Use[] {
  const { parts, methods, handWritten } = declaration;
  const isType = handWritten?.form === 'type' && !handWritten.mixinOf;
  return [
    ...SIDES.flatMap((side) => [...(declaration[side]?.values() ?? [])].map((member) => ({ member, side }))),
    ...parts.map((member): Use => ({ member, side: isType && member.kind !== 'call' ? 'inherited' : 'output' })),
    ...parts.flatMap(({ parameters }) => parameters.map((member): Use => ({ member, side: 'input' }))),
    ...methods.flatMap(usesIn),
  ];
}

function lastName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}
