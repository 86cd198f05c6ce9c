// The resources and functions that one Python module declares.
import type { LineFinder } from '../../support/text.js';
import {
  bracketedPart,
  type Definition,
  definitionsIn,
  type Parameter,
  parametersOf,
  returnAnnotation,
} from '../../syntax/python/definitions.js';
import type { Statement } from '../../syntax/python/logical-lines.js';
import { createDeclaration, type Declaration, type Member, type Members } from '../model.js';
import { readAnnotation } from './annotations.js';
import { adviceIn, warningIn } from './bodies.js';
import { behaviourOf, camelCase, inputsOf, outputsOf, type PythonClass, readClass } from './classes.js';
import { isPrivate, partsOf, partsOfMember } from './hand-written.js';

export interface ModuleScope {
  file: string;
  module: string;
  lineAt: LineFinder;
}

interface FileContext extends ModuleScope {
  /** By name; a nested class goes by `Provider.TerraformConfigResult`. */
  definitions: Map<string, Definition>;
  /** Definitions that are accounted for, as part of a declaration or as the generator's plumbing. */
  consumed: Set<string>;
}

/** The token in `pulumi.runtime.invoke('aws:s3/getBucket:getBucket', …)`. */
const REMOTE_CALL = /\b(?:runtime\.(?:invoke|call)|_utilities\.call_plain)\w*\(\s*['"]([^'"]+)/;
/** `BucketArgs` in `args: Optional[BucketArgs]`. */
const ARGS_CLASS = /\bargs: (?:Optional\[)?'?(\w+Args)\b/;
/** `CustomResource` in `pulumi.CustomResource`. */
const RESOURCE_BASE = /^\s*(?:\w+\.)*(\w*Resource)\b/;
/** Parameters of a resource's constructor that are not inputs. */
const PLUMBING = /^(?:resourceName|opts|__.*)$/;

export function readModule(statements: Statement[], scope: ModuleScope): Declaration[] {
  const definitions = definitionsIn(statements);
  const byName = new Map(definitions.map((definition) => [definition.name, definition]));
  const context: FileContext = { ...scope, definitions: new Map(byName), consumed: new Set() };
  const declarations: Declaration[] = [];
  for (const definition of byName.values()) {
    if (context.consumed.has(definition.name) || isPrivate(definition)) continue;
    if (definition.keyword === 'class' && resourceBaseOf(definition)) {
      declarations.push(readResource(definition, context));
    } else if (definition.keyword === 'def' && tokenIn(definition)) {
      declarations.push(readFunction(definition, context));
    }
  }
  for (const definition of byName.values()) {
    const { name, start: offset } = definition;
    if (context.consumed.has(name) || isPrivate(definition)) continue;
    const form = definition.keyword === 'def' ? 'function' : 'class';
    const handWritten = { form, isExported: true, mixinOf: null } as const;
    const parts = partsOf(definition, scope.module);
    declarations.push(createDeclaration({ kind: 'other', ...scope, name, offset, parts, handWritten }));
  }
  return declarations;
}

function resourceBaseOf(definition: Definition): string | undefined {
  return RESOURCE_BASE.exec(bracketedPart(definition))?.[1];
}

function tokenIn({ body }: Definition): string | undefined {
  return body.map(({ text }) => REMOTE_CALL.exec(text)?.[1]).find(Boolean);
}

function takeClass(name: string, context: FileContext): PythonClass | undefined {
  const definition = context.definitions.get(name);
  if (definition?.keyword !== 'class') return undefined;
  context.consumed.add(name);
  return readClass(definition.body);
}

function readResource(definition: Definition, context: FileContext): Declaration {
  const { file, module, lineAt } = context;
  const { name } = definition;
  context.consumed.add(name);
  const resource = readClass(definition.body);
  const initializers = resource.definitions.filter((member) => member.name === '__init__');
  // The class is not always `XArgs`: where a nested type has that name, it is `XInitArgs`.
  const argsName = initializers.map(({ text }) => ARGS_CLASS.exec(text)?.[1]).find(Boolean);
  const argsClass = context.definitions.get(argsName ?? '');
  const args = takeClass(argsName ?? '', context);
  const state = takeClass(`_${name}State`, context);
  const keywords = inputsOf(args ?? resource, module, initializers[0]);

  const input = args ? inputsOf(args, module) : withoutPlumbing(keywords);
  // Only the keyword overload, which most programs call, says in which forms a nested type is accepted.
  for (const [property, member] of input) {
    const keyword = keywords.get(property);
    if (!keyword || keyword.spelling.length <= 1) continue;
    member.spelling = [...member.spelling.slice(0, 1), ...keyword.spelling.slice(1)];
    member.innerOffset = keyword.offset;
  }
  const behaviour = behaviourOf(resource, (args ?? resource).wireName);
  const declaration = createDeclaration({
    kind: 'resource',
    module,
    name,
    file,
    lineAt,
    offset: definition.start,
    deprecation: warningIn(definition.body),
    hasState: state !== undefined,
    argsClass: argsClass ? { name: argsClass.name, offset: argsClass.start } : null,
    companion: resource.definitions.some((member) => member.name === 'get') ? `${name}.get` : null,
    input,
    output: new Map([...annotatedFields(definition, module), ...outputsOf(resource, module, state ?? args)]),
    inheritance: { base: resourceBaseOf(definition) ?? '', hasConstructor: initializers.length > 0 },
    behaviour: () => behaviour,
  });

  for (const member of resource.definitions) {
    if (member.keyword === 'class') context.definitions.set(`${name}.${member.name}`, member);
  }
  for (const member of resource.definitions) {
    if (member.keyword === 'class' || resource.getters.has(member.name) || isGenerated(member)) continue;
    if (tokenIn(member)) declaration.methods.push(readFunction(member, context, name));
    else declaration.parts.push(...partsOfMember(member, module));
  }
  return declaration;
}

function isGenerated({ name }: Definition): boolean {
  return /^(?:_.*|get|translate_(?:in|out)put_property)$/.test(name);
}

/** Without an arguments class, the constructor's first parameter is the resource's name, whatever it is called. */
function withoutPlumbing(keywords: Members): Members {
  return new Map([...keywords].slice(1).filter(([name]) => !PLUMBING.test(name)));
}

/** Hand-written resources declare outputs as `name: pulumi.Output[str]`. */
function annotatedFields({ body }: Definition, module: string): [string, Member][] {
  return body.flatMap(({ text, start: offset }): [string, Member][] => {
    const [, name, annotation] = /^([a-z]\w*): ([^=]+)/.exec(text) ?? [];
    if (!name) return [];
    const { type, spelling, optionals } = readAnnotation(annotation, module);
    return [[camelCase(name), { type, spelling, optional: optionals > 0, deprecation: null, offset }]];
  });
}

/** A function, or with `resource` a method. */
function readFunction(definition: Definition, context: FileContext, resource?: string): Declaration {
  const { file, module, lineAt } = context;
  const outputForm = resource ? undefined : context.definitions.get(`${definition.name}_output`);
  if (!resource) context.consumed.add(definition.name).add(`${definition.name}_output`);
  const output = resultOf(definition, context, resource);
  const wireNames = argumentNames(definition);
  const wrapped = new Map((outputForm ? parametersOf(outputForm) : []).map((parameter) => [parameter.name, parameter]));

  const input: Members = new Map();
  const positional: string[] = [];
  for (const parameter of parametersOf(definition).slice(resource ? 1 : 0)) {
    if (parameter.name === 'opts' && !wireNames.has('opts')) continue;
    const name = wireNames.get(parameter.name) ?? camelCase(parameter.name);
    const { type, spelling } = readAnnotation(parameter.annotation, module);
    const optional = resource ? parameter.hasDefault : isOptional(parameter, wrapped.get(parameter.name), module);
    // Python marks no deprecated argument, but a lookup returns its arguments, and marks them there.
    const deprecation = output.get(name)?.deprecation ?? null;
    input.set(name, { type, spelling, optional, deprecation, offset: parameter.offset, identifier: parameter.name });
    if (!parameter.keywordOnly) positional.push(name);
  }

  return createDeclaration({
    kind: 'function',
    module,
    name: [resource, functionName(definition)].filter(Boolean).join('.'),
    identifier: definition.name,
    file,
    lineAt,
    offset: definition.start,
    deprecation: loggedDeprecation(definition),
    companion: outputForm?.name ?? null,
    input,
    output,
    positional,
  });
}

/** The token has Pulumi's capitals, which `get_l7_policy` has lost. */
function functionName(definition: Definition): string {
  const fromToken = (tokenIn(definition) ?? '').replace(/.*[:/]/, '').replace(/^./, (first) => first.toLowerCase());
  const guess = camelCase(definition.name);
  return fromToken.toLowerCase() === guess.toLowerCase() ? fromToken : guess;
}

/** Python name → Pulumi's, from lines such as `__args__['logOpts'] = log_opts`. */
function argumentNames({ body }: Definition): Map<string, string> {
  const names = new Map<string, string>();
  for (const { text } of body) {
    const [, wireName, name] = /^__args__\[['"](.+)['"]\] = (\w+)$/.exec(text) ?? [];
    if (wireName && name) names.set(name, wireName);
  }
  return names;
}

/** Every argument defaults to None, required or not; but the Output form gives optional ones a second `Optional`. */
function isOptional(plain: Parameter, wrapped: Parameter | undefined, module: string): boolean | null {
  if (!plain.hasDefault) return false;
  if (!wrapped?.annotation?.includes('Input[')) return null;
  return readAnnotation(wrapped.annotation, module).optionals > 1;
}

function resultOf(definition: Definition, context: FileContext, resource?: string): Members {
  const returned = returnAnnotation(definition) ?? 'None';
  // `GetBoxResult` in `pulumi.Output['GetBoxResult']`.
  const className = /([\w.]+)['"\]]*$/.exec(returned)?.[1]?.replace(/^Awaitable/, '') ?? '';
  context.consumed.add(`Awaitable${className}`);
  // A method that returns a plain value names its nested class bare.
  const result = (resource && takeClass(`${resource}.${className}`, context)) || takeClass(className, context);
  if (result) return outputsOf(result, context.module);
  if (/\bNone\]?$/.test(returned)) return new Map();
  const { type, spelling, optionals } = readAnnotation(returned.replace(/^Awaitable\[(.*)\]$/, '$1'), context.module);
  return new Map([
    ['result', { type, spelling, optional: optionals > 0, deprecation: null, offset: definition.start }],
  ]);
}

/** From `pulumi.log.warn("""get_box is deprecated: Use get_crate.""")`. */
function loggedDeprecation({ body }: Definition): string | null {
  const warning = body.find(({ text }) => /^pulumi\.log\.warn\(["']+\w+ is deprecated:/.test(text));
  return warning ? adviceIn(warning.text).replace(/^\w+ is deprecated: ?/, '') : null;
}
