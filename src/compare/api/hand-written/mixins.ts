// A `declare module` block adds members to a class of another file. A program sees one class, wherever each member is.
import { createPart, type Part } from '../../../sdk/hand-written.js';
import type { Declaration } from '../../../sdk/model.js';
import type { Sdk } from '../../../sdk/sdk.js';

/** A resource of the new release, with those of its former members that a mixin now declares. */
export function withMembersOfMixins(before: Declaration, after: Declaration, sdk: Sdk): Declaration {
  if (after.kind !== 'resource') return after;
  const lost = namesLost(before, after);
  if (lost.size === 0) return after;
  const kept = sdk
    .mixinsOf(after)
    .flatMap(({ parts }) => parts.filter(({ name }) => lost.has(name)))
    .map((part) => movedTo(after, part));
  if (kept.length === 0) return after;
  const outputs = kept.filter(({ kind, name }) => kind === 'property' && before.output?.has(name));
  return {
    ...after,
    output: new Map([...(after.output ?? []), ...outputs.map((part) => [part.name, part] as const)]),
    parts: [...after.parts, ...kept.filter((part) => !outputs.includes(part))],
  };
}

/**
 * A mixin of the old release under the name of its class, and whatever of its members the new release still gives that
 * class. Undefined where the class is gone too, which is then the finding.
 */
export function mixinsAsClasses(before: Declaration, after: Declaration | undefined, sdk: Sdk) {
  const target = before.handWritten?.mixinOf;
  if (!target) return undefined;
  const asClass = (mixin: Declaration) => ({ ...mixin, module: target.module ?? mixin.module, name: target.name });
  const own = asClass(after ?? { ...before, parts: [] });
  const lost = namesLost(before, own);
  if (lost.size === 0) return { before: asClass(before), after: own };

  const home = target.module === null ? null : classNamed(target.module, target.name, sdk);
  if (home === undefined) return undefined;
  const outputs = [...(home?.output ?? [])].map(([name, member]) => createPart('property', member, { name }));
  const elsewhere = [...outputs, ...(home?.parts ?? []), ...sdk.mixinsOf(target).flatMap(({ parts }) => parts)];
  const kept = elsewhere.filter(({ name }) => lost.has(name)).map((part) => movedTo(own, part));
  return { before: asClass(before), after: { ...own, parts: [...own.parts, ...kept], methods: home?.methods ?? [] } };
}

function namesLost(before: Declaration, after: Declaration): Set<string> {
  const remaining = namesIn(after);
  return new Set([...namesIn(before)].filter((name) => !remaining.has(name)));
}

function classNamed(module: string, name: string, sdk: Sdk): Declaration | undefined {
  const files = sdk
    .filesOf(module)
    .filter(({ path, holds }) => holds === 'declarations' && sdk.tree.read(path)?.includes(name));
  return files.flatMap((file) => sdk.declarationsIn(file)).find((declaration) => declaration.name === name);
}

/** A part's own offsets are those of another file. */
function movedTo({ offset }: Declaration, part: Part): Part {
  return { ...part, offset, parameters: part.parameters.map((parameter) => ({ ...parameter, offset })) };
}

/** What a program can write after the dot of an instance. */
export function namesIn({ name, output, methods, parts }: Declaration): Set<string> {
  const methodNames = methods.map((method) => method.name.slice(name.length + 1));
  return new Set([...(output?.keys() ?? []), ...methodNames, ...parts.map((part) => part.name)]);
}
