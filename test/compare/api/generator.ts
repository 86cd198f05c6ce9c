// Writes a small provider's SDK in both languages, in the shapes that Pulumi's generators use.
//
// A schema has `resources`, `functions`, `types`, `enums` and `config`. A property is written `name: 'type'`, with
// `?` after an optional type, or as { type, doc, deprecated, default, secret, plain }. Types are `string`, `number`,
// `boolean`, `any`, `list<T>`, `map<T>`, `A | B` and names from the schema.

export const generate = (registry, schema) => {
  const whole = { resources: {}, functions: {}, types: {}, enums: {}, config: {}, ...schema };
  return registry === 'npm' ? nodeSdk(whole) : pythonSdk(whole);
};

const each = (object, write, separator = '\n') =>
  Object.entries(object ?? {})
    .map(([name, value]) => write(name, value))
    .join(separator);

const eachProperty = (properties, write, separator = '\n') =>
  each(
    properties,
    (name, spec) => {
      const { type, ...rest } = typeof spec === 'string' ? { type: spec } : spec;
      return write({ name, type: type.replace(/\?$/, ''), optional: type.endsWith('?'), ...rest });
    },
    separator,
  );

const upperFirst = (name) => name[0].toUpperCase() + name.slice(1);
const lowerFirst = (name) => name[0].toLowerCase() + name.slice(1);
const snake = (name) => lowerFirst(name).replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const json = JSON.stringify;
const secretsOf = (properties) => Object.keys(properties ?? {}).filter((name) => properties[name].secret);

function spell(type, language) {
  const [, collection, element] = /^(list|map)<(.*)>$/.exec(type) ?? [];
  if (collection) return language[collection](spell(element, language));
  if (type.includes(' | ')) return language.union(type.split(' | ').map((option) => spell(option, language)));
  return language.primitives[type] ?? language.named(type);
}

function nodeSdk({ resources, functions, types, enums, config }) {
  const typeOf = (type, side) =>
    spell(type, {
      primitives: { string: 'string', number: 'number', boolean: 'boolean', any: 'any' },
      list: (element) => `(${element})[]`,
      map: (element) => `{ [key: string]: ${element} }`,
      union: (options) => options.join(' | '),
      named: (name) => `${name in enums ? 'enums' : side}.${name}`,
    });
  const doc = ({ doc = 'Größe.', deprecated }) =>
    `/**\n${doc.replace(/^/gm, ' * ')}\n${deprecated ? ` * @deprecated ${deprecated}\n` : ''} */\n`;
  const members = (properties, write) =>
    eachProperty(properties, (p) => `${doc(p)}${p.name}${p.optional ? '?' : ''}: ${write(p)};`).replace(/^/gm, '    ');
  const wrapped = (p) => (p.plain ? typeOf(p.type, 'inputs') : `pulumi.Input<${typeOf(p.type, 'inputs')}>`);
  const plain = (side) => (p) => typeOf(p.type, side);
  const shape = (name, properties, write) => `export interface ${name} {\n${members(properties, write)}\n}`;
  const fallback = (p) => (p.default === undefined ? '' : ` ?? ${json(p.default)}`);
  const imports = (up) => `import * as pulumi from "@pulumi/pulumi";
import * as inputs from "${up}/types/input";
import * as outputs from "${up}/types/output";
import * as enums from "${up}/types/enums";\n`;

  const files = {
    'utilities.d.ts': 'export {};',
    'types/input.d.ts': imports('..') + each(types, (name, properties) => shape(name, properties, wrapped)),
    'types/input.js': each(
      types,
      (name, properties) => `function ${lowerFirst(name)}ProvideDefaults(val) {
    return { ...val, ${eachProperty(properties, (p) => `${p.name}: (val.${p.name})${fallback(p)},`)} };\n}`,
    ),
    'types/output.d.ts': imports('..') + each(types, (name, properties) => shape(name, properties, plain('outputs'))),
    'types/enums/index.d.ts': `export {};\n${each(
      enums,
      (name, constants) => `export declare const ${name}: {
${each(constants, (constant, value) => `    readonly ${constant}: ${json(value)};`)}
};
export type ${name} = (typeof ${name})[keyof typeof ${name}];`,
    )}`,
    'config/vars.d.ts': eachProperty(config, (p) => `export declare const ${p.name}: ${p.type} | undefined;`),
    'config/vars.js': eachProperty(
      config,
      (p) =>
        `Object.defineProperty(exports, "${p.name}", { get() { return __config.get("${p.name}")${fallback(p)}; } });`,
    ),
  };
  for (const [name, resource] of Object.entries(resources)) {
    const { inputs, outputs, methods, token = `demo:index:${name}`, aliases = [], replaceOnChanges = [] } = resource;
    const output = (p) => `pulumi.Output<${typeOf(p.type, 'outputs')}${p.optional ? ' | undefined' : ''}>`;
    files[`${lowerFirst(name)}.d.ts`] =
      `${imports('.')}${doc(resource)}export declare class ${name} extends pulumi.CustomResource {
    static get(name: string, id: pulumi.Input<pulumi.ID>, state?: ${name}State): ${name};
${eachProperty(outputs, (p) => `${doc(p)}    readonly ${p.name}: ${output(p)};`)}
    constructor(name: string, args: ${name}Args, opts?: pulumi.CustomResourceOptions);
${each(methods, (method) => `    ${method}(): pulumi.Output<${name}.${upperFirst(method)}Result>;`)}
}
${shape(`${name}State`, outputs, wrapped)}
${shape(`${name}Args`, inputs, wrapped)}
export declare namespace ${name} {
${each(methods, (method, result) => shape(`${upperFirst(method)}Result`, result, plain('outputs')))}
}`;
    const value = (p) =>
      p.secret ? `(args?.${p.name} ? pulumi.secret(args.${p.name}) : undefined)` : `args?.${p.name}`;
    files[`${lowerFirst(name)}.js`] = `class ${name} extends pulumi.CustomResource {
    constructor(name, args, opts) {
${eachProperty(inputs, (p) => `        resourceInputs["${p.name}"] = ${value(p)}${fallback(p)};`)}
        const aliasOpts = { aliases: ${json(aliases.map((type) => ({ type })))} };
        const secretOpts = { additionalSecretOutputs: ${json(secretsOf(outputs))} };
        const replaceOnChanges = { replaceOnChanges: ${json(replaceOnChanges)} };
        super(${name}.__pulumiType, name, resourceInputs, opts);
    }
}
${name}.__pulumiType = '${token}';`;
  }
  for (const [name, lookup] of Object.entries(functions)) {
    const type = upperFirst(name);
    files[`${name}.d.ts`] =
      `${imports('.')}${doc(lookup)}export declare function ${name}(args: ${type}Args, opts?: pulumi.InvokeOptions): Promise<${type}Result>;
${shape(`${type}Args`, lookup.inputs, plain('inputs'))}
${shape(`${type}Result`, lookup.outputs, plain('outputs'))}
export declare function ${name}Output(args: ${type}OutputArgs, opts?: pulumi.InvokeOptions): pulumi.Output<${type}Result>;
${shape(`${type}OutputArgs`, lookup.inputs, wrapped)}`;
  }
  return files;
}

function pythonSdk({ resources, functions, types, enums, config }) {
  const typeOf = (type, side) =>
    spell(type, {
      primitives: { string: '_builtins.str', number: '_builtins.float', boolean: '_builtins.bool', any: 'Any' },
      list: (element) => `Sequence[${element}]`,
      map: (element) => `Mapping[str, ${element}]`,
      union: (options) => `Union[${options.join(', ')}]`,
      named: (name) => (name in enums ? `'${name}'` : side === 'input' ? `'${name}Args'` : `'outputs.${name}'`),
    });
  const maybe = (p, type) => (p.optional ? `Optional[${type}]` : type);
  const input = (p) => maybe(p, p.plain ? typeOf(p.type, 'input') : `pulumi.Input[${typeOf(p.type, 'input')}]`);
  const output = (p) => maybe(p, typeOf(p.type, 'output'));
  const getters = (properties, write) =>
    eachProperty(
      properties,
      (p) => `    @_builtins.property
    @pulumi.getter(name="${p.name}")${p.deprecated ? `\n    @_utilities.deprecated("""${p.deprecated}""")` : ''}
    def ${snake(p.name)}(self) -> ${write(p)}:
        """
        ${p.doc ?? 'Größe. An example holds code:\nclass Decoy(pulumi.CustomResource):'}
        """
        return pulumi.get(self, "${snake(p.name)}")`,
    );
  const defaults = (properties) =>
    eachProperty(properties, (p) =>
      p.default === undefined
        ? ''
        : `        if ${snake(p.name)} is None:\n            ${snake(p.name)} = ${json(p.default)}`,
    );
  const docstring = (indentation, doc = '', parameters = {}) => {
    const lines = eachProperty(parameters, (p) => `:param str ${snake(p.name)}: ${p.doc ?? 'Größe.'}`);
    return `"""\n${doc}\n${lines}\n"""`.replace(/^/gm, indentation);
  };
  const inputClass = (name, properties) => `@pulumi.input_type
class ${name}:
    def __init__(__self__,${Object.keys(properties ?? {}).length > 0 ? ' *,' : ''}
${eachProperty(properties, (p) => `                 ${snake(p.name)}: ${input(p)}${p.optional ? ' = None' : ''},`)}):
${docstring('        ', '', properties)}
${defaults(properties)}
        pass
${getters(properties, input)}`;
  const outputClass = (name, properties) =>
    `@pulumi.output_type\nclass ${name}:\n    pass\n${getters(properties, output)}`;

  const files = {
    '_utilities.py': '',
    '_inputs.py': each(types, (name, properties) => inputClass(`${name}Args`, properties)),
    'outputs.py': each(types, outputClass),
    '_enums.py': each(
      enums,
      (name, constants) =>
        `class ${name}(str, Enum):\n${each(constants, (constant, value) => `    ${constant.toUpperCase()} = ${json(value)}`)}`,
    ),
    'config/vars.py': `class _ExportableConfig(types.ModuleType):\n    pass\n${eachProperty(
      config,
      (p) => `    @property
    def ${snake(p.name)}(self) -> Optional[str]:
        return __config__.get${p.type === 'boolean' ? '_bool' : ''}('${p.name}')${p.default ? ` or ${json(p.default)}` : ''}`,
    )}`,
  };
  for (const [name, resource] of Object.entries(resources)) {
    const { inputs, outputs, methods, token = `demo:index:${name}`, aliases = [], replaceOnChanges = [] } = resource;
    const value = (p) => (p.secret ? `pulumi.Output.secret(${snake(p.name)})` : snake(p.name));
    files[`${snake(name)}.py`] = `${inputClass(`${name}Args`, inputs)}
${inputClass(`_${name}State`, outputs)}
class ${name}(pulumi.CustomResource):
    ${resource.deprecated ? `warnings.warn("""${resource.deprecated}""", DeprecationWarning)` : ''}
    @overload
    def __init__(__self__, resource_name: str, args: ${name}Args, opts: Optional[pulumi.ResourceOptions] = None):
${docstring('        ', resource.doc)}
        ...
    def _internal_init(__self__, resource_name: str, **kwargs):
${defaults(inputs)}
${eachProperty(inputs, (p) => `        __props__.__dict__["${snake(p.name)}"] = ${value(p)}`)}
        alias_opts = pulumi.ResourceOptions(aliases=[${aliases.map((type) => `pulumi.Alias(type_="${type}")`)}])
        secret_opts = pulumi.ResourceOptions(additional_secret_outputs=${json(secretsOf(outputs))})
        replace_on_changes = pulumi.ResourceOptions(replace_on_changes=${json(replaceOnChanges)})
        super(${name}, __self__).__init__(
            '${token}',
            resource_name)
${getters(outputs, (p) => `pulumi.Output[${output(p)}]`)}
${each(
  methods,
  (method, result) => `${outputClass(`${upperFirst(method)}Result`, result).replace(/^/gm, '    ')}
    def ${snake(method)}(__self__) -> pulumi.Output['${name}.${upperFirst(method)}Result']:
        return pulumi.runtime.call('${token}/${method}', __args__, res=__self__)`,
)}`;
  }
  for (const [name, { inputs, outputs, doc, deprecated }] of Object.entries(functions)) {
    const result = `${upperFirst(name)}Result`;
    const parameters = (write) => eachProperty(inputs, (p) => `${snake(p.name)}: Optional[${write(p)}] = None, `, '');
    files[`${snake(name)}.py`] = `${outputClass(result, outputs)}
class Awaitable${result}(${result}):
    pass
def ${snake(name)}(${parameters((p) => typeOf(p.type, 'input'))}opts=None) -> Awaitable${result}:
${docstring('    ', doc, inputs)}
    ${deprecated ? `pulumi.log.warn("""${snake(name)} is deprecated: ${deprecated}""")` : ''}
${eachProperty(inputs, (p) => `    __args__['${p.name}'] = ${snake(p.name)}`)}
    __ret__ = pulumi.runtime.invoke('demo:index:${name}', __args__, opts=opts, typ=${result}).value
def ${snake(name)}_output(${parameters((p) => `pulumi.Input[${maybe(p, typeOf(p.type, 'input'))}]`)}opts=None) -> pulumi.Output[${result}]:
    ...`;
  }
  const header = '# *** WARNING: this file was generated by pulumi-language-python. ***\n';
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`pulumi_demo/${path}`, `${header}${text}\n`]));
}
