// A Pulumi YAML program, read into the calls that TypeScript would make: `new Box(name, properties, options)`.
import { isMap, isScalar, isSeq } from 'yaml';
import { ECOSYSTEMS } from '../../../ecosystems/ecosystems.js';
import { type PackageRef, packageRef } from '../../../ecosystems/package.js';
import {
  after,
  assign,
  assure,
  type Expression,
  effects,
  type LiteralEntry,
  listOf,
  literal,
  type Module,
  mapOf,
  member,
  type Name,
  type Place,
  type ScalarType,
  scalar,
  type Token,
} from '../expression.js';
import { VariableScope } from '../scope.js';
import { type Field, YamlFile } from './file.js';
import { readText } from './references.js';

export interface YamlModule extends Module {
  /** The npm package of each provider that it names. */
  packages: PackageRef[];
}

interface Context {
  yaml: YamlFile;
  scope: VariableScope;
  /** Collects the providers that are named. */
  providers: Set<string>;
  /** The maps and lists that have been read. One that an alias repeats gets a variable, so that it is not read again. */
  seen: Map<unknown, Name | undefined>;
  /** What those variables hold. */
  definitions: Expression[];
}

// Pulumi.yaml, Main.yaml, app/Main.json
const PROGRAM_FILE = /(?:^|\/)(?:(?:Pulumi|Main)\.ya?ml|Main\.json)$/;
// fn::aws:ec2:getAmi, fn::std:join
const SHORT_INVOKE = /^fn::([^:]+:[^:]+(?::[^:]+)?)$/i;
/** The built-in functions that give a string, in lower case. */
const STRING_FUNCTIONS = /^fn::(?:join|tojson|(?:to|from|file)base64\w*|readfile|sha1|pulumiresource\w+)$/;
const SETTING_TYPES = new Map<string, ScalarType>([
  ['string', 'string'],
  ['integer', 'number'],
  ['number', 'number'],
  ['boolean', 'boolean'],
]);

export function yamlProgramsAmong(paths: readonly string[]): string[] {
  return paths.filter((path) => PROGRAM_FILE.test(path));
}

/** `aws` for `aws:s3:Bucket` and for `pulumi:providers:aws`. */
export function providerOfToken(token: string): string {
  return token.replace(/^pulumi:providers:/, '').replace(/:.*/s, '');
}

export function readYamlProgram(file: string, text: string): YamlModule {
  const yaml = new YamlFile(file, text);
  const scope = new VariableScope();
  const context: Context = { yaml, scope, providers: new Set(), seen: new Map(), definitions: [] };
  const components = yaml.fieldsOf(yaml.field(yaml.root, 'components')?.value);
  const body = [
    // `pulumi.stack`, `pulumi.project` and `pulumi.cwd`.
    assign(
      scope.declare('pulumi'),
      mapOf({ file, line: 1 }, [{ at: { file, line: 1 }, key: null, value: scalar('string') }]),
    ),
    ...readTemplate(yaml.root, context),
    ...components.flatMap(({ value }) => readTemplate(value, { ...context, scope: new VariableScope(scope) })),
  ];
  scope.bindNames();
  context.providers.delete('pulumi');
  const packages = [...context.providers].map((name) => packageRef('npm', ECOSYSTEMS.npm.officialPrefix + name));
  return { file, body: [...context.definitions, ...body], exports: scope.temporary(), packages, problem: yaml.problem };
}

/** The sections of a program, or of one of its components. */
function readTemplate(node: unknown, context: Context): Expression[] {
  const { yaml, scope } = context;
  const section = (name: string) => yaml.fieldsOf(yaml.field(node, name)?.value);
  const declare = (name: string, reader: (field: Field, context: Context) => Expression) =>
    section(name).map((field) => assign(scope.declare(field.key), reader(field, context)));
  return [
    ...['config', 'configuration', 'inputs'].flatMap((name) => declare(name, readSetting)),
    ...declare('variables', readValue),
    ...declare('resources', readResource),
    ...section('outputs').map((field) => readValue(field, context)),
  ];
}

/** A stack may give a setting any value of its type, which is declared or else that of its default. */
function readSetting({ value }: Field, { yaml }: Context): Expression {
  const sample = isMap(value) ? (yaml.field(value, 'default') ?? yaml.field(value, 'value'))?.value : value;
  const sampled = isScalar(sample) ? typeof sample.value : '';
  const type = SETTING_TYPES.get((yaml.textOf(yaml.field(value, 'type')) ?? sampled).toLowerCase());
  return type ? scalar(type) : assure(effects());
}

function readResource({ at, key, value: node }: Field, context: Context): Expression {
  const { yaml } = context;
  const type = yaml.field(node, 'type');
  const callee = readToken(type?.at ?? at, yaml.textOf(type), 'resource', context);
  const [get, options] = [yaml.field(node, 'get'), yaml.field(node, 'options')];
  const name: LiteralEntry = { at: callee.at, key: '0', value: { kind: 'constant', value: key } };
  const given = get
    ? [yaml.field(get.value, 'id'), yaml.field(get.value, 'state'), options]
    : [yaml.field(node, 'properties'), options];
  const args = given.flatMap((field, index) => argumentOf(field, index + 1, context));
  return {
    kind: 'call',
    at: callee.at,
    callee: get ? member(callee.at, callee, 'get') : callee,
    args: literal(callee.at, [name, ...args]),
  };
}

function argumentOf(field: Field | undefined, position: number, context: Context): LiteralEntry[] {
  return field ? [{ at: field.at, key: String(position), value: readValue(field, context) }] : [];
}

function readToken(at: Place, token: string | undefined, names: Token['names'], { providers }: Context): Token {
  if (token?.includes(':')) providers.add(providerOfToken(token));
  return { kind: 'token', at, token: token ?? '', names };
}

function readValue({ at, value: node }: Omit<Field, 'key'>, context: Context): Expression {
  const { seen, definitions, scope } = context;
  if (!seen.has(node)) {
    if (isMap(node) || isSeq(node)) seen.set(node, undefined);
    return readNode(at, node, context);
  }
  const known = seen.get(node);
  if (known) return known;
  const name = scope.temporary();
  seen.set(node, name);
  definitions.push(assign(name, readNode(at, node, context)));
  return name;
}

function readNode(at: Place, node: unknown, context: Context): Expression {
  const { yaml, scope } = context;
  if (isSeq(node))
    return listOf(
      at,
      yaml.itemsOf(node).map((item) => entryOf(item, context)),
    );
  if (isScalar(node) && typeof node.value === 'string') return readText(node.value, yaml.sourceOf(node), scope);
  if (!isMap(node)) return { kind: 'constant', value: yaml.constantOf(node) };
  const fields = yaml.fieldsOf(node);
  const call = fields.find(({ key }) => /^fn::/i.test(key));
  return call
    ? readFunction(call, context)
    : mapOf(
        at,
        fields.map((field) => entryOf(field, context)),
      );
}

function entryOf(field: Field, context: Context): LiteralEntry {
  const { at, key } = field;
  const value = readValue(field, context);
  if (!key.includes('${')) return { at, key, value };
  return { at, key: null, value: after(readText(key, { text: key, at: () => at }, context.scope), value) };
}

function readFunction(field: Field, context: Context): Expression {
  const { at, key } = field;
  const name = key.toLowerCase();
  if (name === 'fn::invoke') return readInvoke(field, context);
  const [, token] = SHORT_INVOKE.exec(key) ?? [];
  if (token)
    return {
      kind: 'call',
      at,
      callee: readToken(at, token, 'function', context),
      args: literal(at, argumentOf(field, 0, context)),
    };
  const argument = readValue(field, context);
  if (name === 'fn::secret' || name === 'fn::unsecret') return argument;
  if (name === 'fn::select') return member(at, member(at, argument, '1'), null);
  if (name === 'fn::split') return after(argument, listOf(at, [{ at, key: null, value: scalar('string') }]));
  if (STRING_FUNCTIONS.test(name)) return scalar('string', argument);
  return assure(effects(argument));
}

function readInvoke({ at, value: node }: Field, context: Context): Expression {
  const { yaml } = context;
  const [named, returned] = [yaml.field(node, 'function'), yaml.field(node, 'return')];
  const callee = readToken(named?.at ?? at, yaml.textOf(named), 'function', context);
  const args = [yaml.field(node, 'arguments'), yaml.field(node, 'options')].flatMap((field, position) =>
    argumentOf(field, position, context),
  );
  const call: Expression = { kind: 'call', at: callee.at, callee, args: literal(callee.at, args) };
  return returned ? member(returned.at, call, yaml.textOf(returned) ?? null) : call;
}
