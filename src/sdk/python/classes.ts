// The properties of a generated class: arguments, results, nested types and resources alike.

import { type Definition, definitionsIn, parametersOf, returnAnnotation } from '../../syntax/python/definitions.js';
import type { Statement } from '../../syntax/python/logical-lines.js';
import type { Behaviour, Members } from '../model.js';
import { readAnnotation } from './annotations.js';
import { adviceIn, type ConstructorFacts, readConstructors, warningIn } from './bodies.js';

/** Generators have moved a constructor's work from one of these to another. */
const CONSTRUCTORS = new Set(['__init__', '_internal_init', '_configure']);

/** `logOpts` in `pulumi.getter(name="logOpts")`. */
const WIRE_NAME = /name\s*=\s*['"]([^'"]+)/;

export interface PythonClass {
  definitions: Definition[];
  /** By Python name. */
  getters: Map<string, Definition>;
  facts: ConstructorFacts;
  /** Pulumi's name for a property. */
  wireName(pythonName: string): string;
}

export function readClass(body: Statement[]): PythonClass {
  const definitions = definitionsIn(body);
  const getters = new Map<string, Definition>();
  const wireNames = new Map<string, string>();
  for (const definition of definitions) {
    const decorator = definition.decorators.find((text) => text.startsWith('pulumi.getter'));
    if (decorator === undefined) continue;
    getters.set(definition.name, definition);
    wireNames.set(definition.name, WIRE_NAME.exec(decorator)?.[1] ?? definition.name);
  }
  const facts = readConstructors(definitions.filter(({ name }) => CONSTRUCTORS.has(name)));
  return { definitions, getters, facts, wireName: (name) => wireNames.get(name) ?? camelCase(name) };
}

/** Generators have put the warning in the constructor, in the getter, and on the getter. */
function deprecationOf({ getters, facts }: PythonClass, name: string): string | null {
  const getter = getters.get(name);
  const decorator = getter?.decorators.find((text) => /^[\w.]*\bdeprecated\(/.test(text));
  return decorator ? adviceIn(decorator) : (facts.deprecations.get(name) ?? warningIn(getter?.body ?? []));
}

/** The parameters of a constructor: only there does a default tell an optional input from a required one. */
export function inputsOf(
  type: PythonClass,
  module: string,
  initializer = type.definitions.find(({ name }) => name === '__init__'),
): Members {
  const members: Members = new Map();
  for (const { name, annotation, hasDefault, offset } of initializer ? parametersOf(initializer).slice(1) : []) {
    const { type: declared, spelling } = readAnnotation(annotation, module);
    const deprecation = deprecationOf(type, name);
    const optional = hasDefault && !type.facts.required.has(name);
    members.set(type.wireName(name), { type: declared, spelling, optional, deprecation, offset, identifier: name });
  }
  return members;
}

/** A resource's `stateClass` has the same properties, and may show deprecations that the resource does not. */
export function outputsOf(type: PythonClass, module: string, stateClass?: PythonClass): Members {
  const members: Members = new Map();
  for (const [name, getter] of type.getters) {
    const { type: declared, spelling, optionals } = readAnnotation(returnAnnotation(getter), module);
    const deprecation = deprecationOf(type, name) ?? stateClass?.facts.deprecations.get(name) ?? null;
    const [optional, offset] = [optionals > 0, getter.start];
    members.set(type.wireName(name), { type: declared, spelling, optional, deprecation, offset, identifier: name });
  }
  return members;
}

/** The constructor's facts, with the inputs under Pulumi's names. */
export function behaviourOf({ facts }: PythonClass, wireName: (pythonName: string) => string): Behaviour {
  const { token, aliases, replaceOnChanges, defaults, secrets } = facts;
  return {
    token,
    aliases,
    replaceOnChanges,
    lines: null,
    defaults: new Map([...defaults].map(([name, value]) => [wireName(name), value])),
    secrets: { input: new Set([...secrets.input].map(wireName)), output: secrets.output },
  };
}

/** `log_opts` → `logOpts`. Lossy, so only for where the code does not give Pulumi's name. */
export function camelCase(name: string): string {
  return name.replace(/(?<=[^_])_(.?)/g, (_, letter: string) => letter.toUpperCase());
}
