// Which resources and functions hold a nested type, through any number of other types and across modules.
import type { Side } from '../report/severity.js';
import { remember } from '../support/collections.js';
import { copyString } from '../support/text.js';
import { ifReadable } from '../syntax/unreadable.js';
import { CONFIG, type Declaration, type Members } from './model.js';
import { once } from './once.js';
import type { SdkSource, SourceFile } from './reader.js';
import { type Sdk, typeKey } from './sdk.js';
import { mentionFinder } from './shortcuts/mentions.js';
import { leavesOf, type TypeName } from './types.js';

/** By convention these blocks hold the caller's question, which a function returns as it was given: `nameFilters`. */
const QUERY = /(?:^f|F)ilters?$|^sorts?$/;

/** A property of a resource or function that leads to the type. */
export interface Holder {
  module: string;
  /** `Service`. */
  name: string;
  /** The step into the property: `.loadBalancers[]`. `[]` leads into a list, and `.*` into a map. */
  step: string;
  /** The shortest way on from there to the type, such as `.advanced.rule`. Empty if the property holds it itself. */
  rest: string;
}

export interface Holding {
  /** Every one, nearest first. */
  holders: Holder[];
  /** Whether some holder may have other ways to the type than its shortest, as it has to a recursive type. */
  hasOtherWays: boolean;
  /** An input type that exists only because a resource's lookup state repeats its outputs. Programs never write it. */
  stateOnly: boolean;
  /** Reached only through functions' optional arguments that they also return, filling them in if need be. */
  computed: boolean;
}

/** A property whose own type names a nested type. It copies what it needs, so that its file can be forgotten. */
interface Reference extends TypeName {
  step: string;
  /** What the property is: of a nested type, of a lookup's state, a computed argument, or any other. */
  role: 'nested' | 'state' | 'computed' | 'plain';
}

/** By the `typeKey` of what they name. */
type References = Map<string, Reference[]>;

/** Stands in for the references of a source that mentions the type, but cannot be parsed. */
type Unreadable = 'unreadable';

/** Gives the search for a type's holders, which climbs from the type so that little else is parsed. */
export function holderFinder(sdk: Sdk): (type: TypeName, side: Side) => Holding {
  const inDeclarations = sourceFinder(sdk, 'declarations');
  const referencesTo = {
    input: referenceFinder(sdk, 'input', inDeclarations),
    output: referenceFinder(sdk, 'output', inDeclarations),
  };

  return (start, side) => {
    const holders: Holder[] = [];
    const roles = new Set<Reference['role'] | Unreadable>();
    let hasOtherWays = false;
    const seen = new Set([typeKey(start)]);
    // Settings are written in a stack's file, not in a program.
    const queue = start.module === CONFIG ? [] : [{ type: start, rest: '' }];
    for (const { type, rest } of queue) {
      for (const reference of referencesTo[side](type)) {
        if (reference === 'unreadable') {
          roles.add(reference);
          continue;
        }
        const { module, name, step, role } = reference;
        roles.add(role);
        if (role === 'plain' || role === 'computed') holders.push({ module, name, step, rest });
        if (role !== 'nested') continue;
        if (seen.has(typeKey(reference))) hasOtherWays = true;
        else queue.push({ type: reference, rest: step + rest });
        seen.add(typeKey(reference));
      }
    }
    // What cannot be read may take the type as a plain input.
    const mayBePlain = roles.has('plain') || roles.has('unreadable');
    return {
      holders,
      hasOtherWays,
      stateOnly: !mayBePlain && !roles.has('computed') && roles.has('state'),
      computed: !mayBePlain && roles.has('computed'),
    };
  };
}

/** Gives the search for the properties on one side that name a type, in the order of their files. */
function referenceFinder(sdk: Sdk, side: Side, inDeclarations: SourceFinder) {
  const inNestedTypes = sourceFinder(sdk, side);
  const parsed = new Map<SdkSource, References | null>();

  function read(source: SdkSource): Declaration[] {
    if ('text' in source) return [source.read()];
    if (source.holds === side) return sdk.reader.nestedTypes(source, side).map((span) => span.read());
    return sdk.reader.declarations(source).flatMap((declaration) => [declaration, ...declaration.methods]);
  }

  return (type: TypeName) =>
    [...inDeclarations(type), ...inNestedTypes(type)].flatMap((source): (Reference | Unreadable)[] => {
      const references = remember(parsed, source, () => ifReadable(() => referencesIn(read(source), side)) ?? null);
      if (references) return references.get(typeKey(type)) ?? [];
      return sdk.mentions(source, type) ? ['unreadable'] : [];
    });
}

type SourceFinder = (type: TypeName) => SdkSource[];

/** Gives the search for the sources of one kind that may name a type. Without the shortcut, that is all of them. */
function sourceFinder(sdk: Sdk, kind: SourceFile['holds']): SourceFinder {
  const files = sdk.reader.files.filter(({ holds }) => holds === kind).sort((a, b) => (a.path < b.path ? -1 : 1));
  const search = once(() => {
    const sections = files.flatMap((file) => sdk.sectionsOf(file));
    const mentioning = mentionFinder(sdk, sections);
    return (type: TypeName) => mentioning(type) ?? sections.flatMap((file) => sdk.sourcesIn(file));
  });
  return (type) => search()(type);
}

function referencesIn(declarations: Declaration[], side: Side): References {
  const references: References = new Map();
  for (const declaration of declarations) {
    const { module } = declaration;
    const name = copyString(declaration.name);
    const note = (members: Members | null, roleOfProperty: (property: string) => Reference['role']) => {
      for (const [property, { type }] of members ?? []) {
        for (const { leaf, steps } of leavesOf(type)) {
          if (leaf.kind !== 'named') continue;
          const reference = { module, name, step: copyString(`.${property}${steps}`), role: roleOfProperty(property) };
          remember(references, copyString(typeKey(leaf)), () => []).push(reference);
        }
      }
    };
    note(declaration[side], (property) => roleOf(declaration, property));
    if (side === 'input' && declaration.hasState) note(declaration.output, () => 'state');
  }
  return references;
}

function roleOf({ kind, input, output }: Declaration, property: string): Reference['role'] {
  if (kind === 'type') return 'nested';
  const result = output?.get(property);
  if (kind !== 'function' || input?.get(property)?.optional !== true || !result) return 'plain';
  return result.optional && QUERY.test(property) ? 'plain' : 'computed';
}
