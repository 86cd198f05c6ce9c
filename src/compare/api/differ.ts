// The rules that concern a resource, function, nested type or enum as a whole.

import { isSampled } from '../../report/rules.js';
import type { Side } from '../../report/severity.js';
import { startsAtResource } from '../../report/ways.js';
import { adviceOn } from '../../sdk/doc-comments/deprecation.js';
import { holderFinder } from '../../sdk/holders.js';
import { CONFIG, type Declaration, resourceKindOf, SIDES } from '../../sdk/model.js';
import type { Sdk, SdkPair } from '../../sdk/sdk.js';
import { leavesOf, qualifiedName, type Type } from '../../sdk/types.js';
import { diffBehaviour } from './behaviour.js';
import type { Change } from './change.js';
import { diffDocDeprecation, diffPropertyDocDeprecations } from './doc-deprecations.js';
import { diffMembers, judgeName } from './members.js';
import type { BeforeAndAfter } from './pairing.js';
import { withPropertySuccessors } from './successors/properties.js';
import { type Ways, waysOf } from './ways.js';

export function createDiffer(sdks: SdkPair): (pair: BeforeAndAfter<Declaration>) => Change[] {
  // A type's holders are those of the old release, because that is what existing programs were written against.
  const holdingOf = holderFinder(sdks.before);

  function diff({ before, after }: BeforeAndAfter<Declaration>): Change[] {
    if (before && after) return before.kind === 'type' ? diffNestedType(before, after) : diffWhole(before, after);
    // Settings come and go one by one, whether or not a config module is left to hold them.
    if (before?.kind === 'config') return diffWhole(before, { ...before, input: new Map() });
    if (after?.kind === 'config') return diffWhole({ ...after, input: new Map() }, after);
    if (before) return removal(before);
    return after?.kind === 'resource' || after?.kind === 'function'
      ? [{ rule: `${after.kind}-added`, declaration: after }]
      : [];
  }

  function diffWhole(before: Declaration, after: Declaration): Change[] {
    const methodNames = new Set([...before.methods, ...after.methods].map(({ name }) => name));
    const method = ({ methods }: Declaration, name: string) => methods.find((candidate) => candidate.name === name);
    return [
      ...changedKind(before, after),
      ...deprecation(before, after),
      ...diffDocDeprecation(before, after),
      ...judgeName(before, after).map((judgement) => ({ ...judgement, declaration: after })),
      ...lostArgsClass(before, after),
      ...SIDES.flatMap((side) => diffProperties(before, after, side)),
      ...diffBehaviour(before, after),
      ...movedParameters(before, after, sdks.after),
      ...diffConstants(before, after),
      ...[...methodNames].flatMap((name) => diff({ before: method(before, name), after: method(after, name) })),
    ];
  }

  function diffProperties(before: Declaration, after: Declaration, side: Side): Change[] {
    return [
      ...withPropertySuccessors(diffMembers(before, after, side, sdks), before, after, side, sdks),
      ...diffPropertyDocDeprecations(before, after, side, sdks),
    ];
  }

  function diffNestedType(before: Declaration, after: Declaration): Change[] {
    const side: Side = before.input ? 'input' : 'output';
    const changes =
      before.module === CONFIG && side === 'output'
        ? diffProperties(asSettings(before), asSettings(after), 'input')
        : [...diffProperties(before, after, side), ...diffBehaviour(before, after)];
    // A generator's rewrite touches every type and lists only a sample, so it is not worth a search for holders.
    if (changes.every(({ rule }) => isSampled(rule))) return changes;
    const holding = holdingOf(before, side);
    if (holding.stateOnly) return deprecationsOfOutput(before, changes);
    const ways = waysOf(before, holding);
    // In a block that a function fills in itself, such a generator marks every property as required, needed or not.
    const hidesOptional = holding.computed && sdks.after.reader.requiresComputed && [before, after].every(requiresAll);
    return changes
      .map(
        (change): Change =>
          hidesOptional && change.rule === 'property-added' ? { ...change, severity: 'info' } : change,
      )
      .filter((change) => !isDefaultOfNewInput(change, before) || holding.holders.some(startsAtResource))
      .filter((change) => side === 'input' || !isMarkedOn('input', sdks.before, change))
      .map((change) => (change.declaration.name === before.name ? withWays(change, ways) : change));
  }

  /** Older Python SDKs mark a deprecation on the input side only, even where programs only read the type. */
  function deprecationsOfOutput(type: Declaration, changes: Change[]): Change[] {
    return changes
      .filter((change) => change.rule === 'deprecated' && !isMarkedOn('output', sdks.after, change))
      .map((change) => withWays({ ...change, side: 'output' }, waysOf(type, holdingOf(type, 'output'))));
  }

  return diff;
}

/** Whether the change is a deprecation that the type's declaration for that side shows too. */
function isMarkedOn(side: Side, sdk: Sdk, { rule, declaration: { module, name }, property = '' }: Change): boolean {
  if (rule !== 'deprecated') return false;
  return typeof sdk.resolve({ kind: 'named', module, name }, side)?.[side]?.get(property)?.deprecation === 'string';
}

/** Such a default matters only where there is a state to differ from. */
function isDefaultOfNewInput({ rule, property = '' }: Change, before: Declaration): boolean {
  return rule === 'default-changed' && before.input?.has(property) === false;
}

/** Whether an input type requires all its properties, apart from inner blocks, which even a result may lack. */
function requiresAll({ input }: Declaration): boolean {
  const isBlock = (type: Type) => leavesOf(type).every(({ leaf }) => leaf.kind === 'named');
  return input !== null && [...input.values()].every(({ optional, type }) => optional === false || isBlock(type));
}

/** The types of settings are declared as outputs, yet users write them. */
function asSettings(type: Declaration): Declaration {
  return { ...type, input: type.output, output: null };
}

function withWays(change: Change, { paths, holders }: Ways): Change {
  return { ...change, paths: paths.map((path) => `${path}.${change.property}`), holders };
}

function removal(declaration: Declaration): Change[] {
  const site = { declaration, removed: true, note: adviceOn(declaration) };
  if (declaration.kind === 'resource' || declaration.kind === 'function') {
    return [{ rule: `${declaration.kind}-removed`, ...site }];
  }
  return [{ rule: 'type-removed', ...site }];
}

function changedKind(oldDeclaration: Declaration, declaration: Declaration): Change[] {
  const [before, after] = [resourceKindOf(oldDeclaration), resourceKindOf(declaration)];
  return before && after && before !== after ? [{ rule: 'kind-changed', declaration, before, after }] : [];
}

function deprecation(before: Declaration, after: Declaration): Change[] {
  if (before.deprecation !== null || after.deprecation === null) return [];
  return [{ rule: 'deprecated', declaration: after, note: after.deprecation }];
}

/** `XArgs` becomes `XInitArgs` when a nested type takes its name, and the reverse when that type goes. */
function lostArgsClass(before: Declaration, after: Declaration): Change[] {
  if (!before.argsClass || before.argsClass.name === after.argsClass?.name) return [];
  const declaration: Declaration = { ...before, kind: 'type', ...before.argsClass };
  const successor = after.argsClass ? qualifiedName({ module: after.module, name: after.argsClass.name }) : undefined;
  return [{ rule: 'type-removed', declaration, removed: true, successor }];
}

function movedParameters(before: Declaration, after: Declaration, { reader }: Sdk): Change[] {
  const known = new Set(before.positional);
  return after.positional
    .filter((property, position) => known.has(property) && before.positional[position] !== property)
    .map((property) => {
      const input = after.input?.get(property);
      // Most calls pass no options, and most that can name their arguments do.
      const severity = input && !reader.hasKeywordArguments ? 'breaking' : 'warning';
      return { rule: 'parameter-moved', severity, declaration: after, side: 'input', property, offset: input?.offset };
    });
}

/** A site is named by the value, which both languages share. A constant that is renamed is gone for its users. */
function diffConstants(before: Declaration, after: Declaration): Change[] {
  if (before.kind !== 'enum') return [];
  const onlyIn = (declaration: Declaration, other: Declaration) =>
    [...declaration.constants]
      .filter(([name, { value }]) => other.constants.get(name)?.value !== value)
      .map(([, { value, offset }]) => ({ declaration, property: String(value), offset }));
  const newNames = new Map([...after.constants].reverse().map(([name, { value }]) => [String(value), name]));
  return [
    ...onlyIn(before, after).map((site): Change => {
      const renamed = newNames.get(site.property);
      const note = renamed && `The value is now named ${renamed}.`;
      return { rule: 'enum-value-removed', removed: true, note, ...site };
    }),
    ...onlyIn(after, before).map((site): Change => ({ rule: 'enum-value-added', ...site })),
  ];
}
