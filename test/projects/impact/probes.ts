// Writes programs that use every property of an SDK, changed or not, in the ways that people write them.
// A probe is a few lines about one property, with the list of what those lines touch.
import { formatType } from '../../../src/sdk/types.js';

const MAX_DEPTH = 6;
const PYTHON_KEYWORDS = /^(?:from|in|is|lambda|global|class|import|not|and|or|if|else|with|as|del|pass|except|async)$/;

const snake = (name) =>
  name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, '$1$3_$2$4')
    .toLowerCase()
    .replace(PYTHON_KEYWORDS, '$&_');
const indent = (text) => text.replaceAll('\n', '\n    ');
const block = (open, items, close) =>
  items.length > 0 ? `${open}\n    ${indent(items.join(',\n'))},\n${close}` : open + close;

/** `declarations` are resources and functions of `sdk`. The programs know the package as `sdk`. */
export function probesFor(sdk, registry, declarations) {
  const python = registry === 'pypi';
  const nameOf = (name) => (python ? snake(name) : name);
  const qualified = (module, name) => ['sdk', ...module.split('/').filter(Boolean).map(nameOf), name].join('.');
  const elementOf = (type) => (type.of ? elementOf(type.of) : type.options ? elementOf(choice(type)) : type);
  const choice = ({ options }) => options.find(({ kind }) => kind === 'named') ?? options[0];
  const held = (type, side) => (elementOf(type).kind === 'named' ? sdk.resolve(elementOf(type), side) : undefined);
  const probes = [];

  /** Each property as a list of steps from the declaration, entering each nested type once. */
  function* paths(declaration, side, seen = new Set(), above = []) {
    for (const [property, member] of declaration[side] ?? []) {
      const path = [...above, { declaration, property, member }];
      yield path;
      const inner = held(member.type, side);
      if (inner?.kind === 'type' && !seen.has(inner) && path.length < MAX_DEPTH)
        yield* paths(inner, side, seen.add(inner), path);
    }
  }

  /** The required properties and the first of the path, as pairs of name and code. */
  function entries(declaration, [step, ...rest], probe, depth = 0) {
    const given = [...(declaration.input ?? [])].filter(
      ([name, { optional }]) => name === step?.property || optional === false,
    );
    probe.touched.push({ declaration, side: 'input', given: given.map(([name]) => name) });
    return given.map(([name, { type }]) => [
      nameOf(name),
      value(type, name === step?.property ? rest : [], probe, depth),
    ]);
  }

  function value(type, path, probe, depth) {
    if (type.kind === 'union') return value(choice(type), path, probe, depth);
    if (type.kind === 'list') return `[${value(type.of, path, probe, depth)}]`;
    if (type.kind === 'map') return block('{', [`"key": ${value(type.of, path, probe, depth)}`], '}');
    if (type.kind === 'literal') return JSON.stringify(type.value);
    const plain = { string: '"text"', integer: '1', number: '1.5', any: '1', boolean: python ? 'True' : 'true' };
    if (type.kind !== 'named') return plain[type.kind];
    const declaration = depth < 2 * MAX_DEPTH && sdk.resolve(type, 'input');
    if (!declaration) return 'anything';
    if (declaration.kind === 'enum') {
      const constants = [...declaration.constants];
      const [name, { value }] = constants[probe.style % constants.length];
      probe.touched.push({ declaration, side: null, given: [String(value)] });
      return python ? qualified(declaration.module, `${declaration.name}.${name}`) : JSON.stringify(value);
    }
    const pairs = entries(declaration, path, probe, depth + 1);
    return python && probe.style % 4 !== 3
      ? keywords(qualified(declaration.module, `${declaration.name}Args`), pairs)
      : object(pairs);
  }

  const object = (pairs) =>
    block(
      '{',
      pairs.map(([name, code]) => `"${name}": ${code}`),
      '}',
    );
  const keywords = (callee, pairs, first = []) =>
    block(`${callee}(`, [...first, ...pairs.map((pair) => pair.join('='))], ')');

  function callOf(declaration, pairs, { id, style }, lifted = style % 2 === 1) {
    const isResource = declaration.kind === 'resource';
    const callee = qualified(declaration.module, isResource ? declaration.name : nameOf(declaration.name));
    const form =
      !isResource && lifted && hasOutputForm(declaration) ? callee + (python ? '_output' : 'Output') : callee;
    if (!python) {
      const start = isResource ? `new ${callee}("name", ` : `${form}(`;
      if (!isResource && !declaration.input?.size) return ['', `${form}()`];
      const setUp = `const args${id} = ${object(pairs)};\n`;
      const literal = object(pairs);
      return [
        ['', `${start}${literal})`],
        [setUp, `${start}args${id})`],
        [setUp, `${start}{\n    ...args${id},\n})`],
      ][style % 3];
    }
    if (isResource) return ['', keywords(callee, pairs, ['"name"'])];
    const position = declaration.positional.findIndex((name) => nameOf(name) === pairs.at(-1)?.[0]);
    if (style % 3 !== 0 || position < 0) return ['', keywords(form, pairs)];
    const passed = declaration.positional.slice(0, position + 1);
    probes.at(-1).touched.push({ declaration, side: 'input', given: passed, positional: true });
    return [
      '',
      keywords(
        form,
        [],
        passed.map((name) => new Map(pairs).get(nameOf(name)) ?? 'None'),
      ),
    ];
  }

  const hasOutputForm = (declaration) =>
    sdk.tree
      .read(declaration.file)
      .includes(python ? `${snake(declaration.name)}_output(` : `${declaration.name}Output(`);

  /** A type that only a value of the old type fits. */
  function witness(type) {
    const [text, numbers] = [formatType(type), python ? 'float' : 'number'];
    if (type.kind === 'list') return python ? `Sequence[${witness(type.of)}]` : `${witness(type.of)}[]`;
    if (type.kind === 'map')
      return python ? `Mapping[str, ${witness(type.of)}]` : `Record<string, ${witness(type.of)}>`;
    if (python)
      return { string: 'str', integer: 'int', number: numbers, any: numbers, boolean: 'bool' }[text] ?? 'object';
    return { string: text, number: text, any: numbers, boolean: text }[text] ?? '{}';
  }

  /** Follows the path from `from`, its first property, and checks the type at its end. */
  function reading(path, from, mayBeUnknown = false) {
    const declare = python ? '' : 'const ';
    const into = (type) => (type.of ? `[${type.kind === 'list' ? 0 : '"key"'}]${into(type.of)}` : '');
    const steps = path.flatMap(({ property, member }, index) => {
      const source = index === 0 ? from : `step${index - 1}${into(path[index - 1].member.type)}.${nameOf(property)}`;
      const isGuarded = (member.optional && index < path.length - 1) || (mayBeUnknown && index === 0);
      const guard = python ? `assert step${index} is not None` : `if (step${index} === undefined) return;`;
      return [`${declare}step${index} = ${source}${python ? '' : ';'}`, ...(isGuarded ? [guard] : [])];
    });
    const { type, optional } = path.at(-1).member;
    const declared = witness(type) + (optional ? (python ? ' | None' : ' | undefined') : '');
    return [...steps, `${declare}check: ${declared} = step${path.length - 1}`].join('\n');
  }

  function readProbe(declaration, path, probe) {
    const { id, style } = probe;
    const first = nameOf(path[0].property);
    for (const step of path)
      probe.touched.push({ declaration: step.declaration, side: 'output', given: [step.property] });
    const [setUp, call] = callOf(declaration, entries(declaration, [], probe), probe, false);
    if (python) {
      const from = declaration.kind === 'resource' ? `(await it${id}.${first}.future())` : `it${id}.${first}`;
      return `async def read${id}():\n    ${indent(`it${id} = ${call}\n${reading(path, from, declaration.kind === 'resource')}`)}`;
    }
    const start = `${setUp}const it${id} = ${call};\n`;
    const body = (from) => `{\n    ${indent(reading(path, from))}\n}`;
    if (declaration.kind === 'resource') {
      if (style % 2) return `${start}it${id}.${first}.apply((value) => ${body('value')});`;
      return `${start}const { ${first}: part${id} } = it${id};\npulumi.all([1, part${id}]).apply(([, value]) => ${body('value')});`;
    }
    if (style % 2) return `${start}it${id}.then((result) => ${body(`result.${first}`)});`;
    return `${start}void (async () => ${body(`(await it${id}).${first}`)});`;
  }

  function add(write) {
    const probe = { id: probes.length, style: probes.length, touched: [] };
    probes.push(probe);
    probe.code = write(probe);
  }

  for (const declaration of declarations) {
    for (const path of [[], ...paths(declaration, 'input')])
      add((probe) => callOf(declaration, entries(declaration, path, probe), probe).join('') + (python ? '' : ';'));
    for (const path of paths(declaration, 'output')) add((probe) => readProbe(declaration, path, probe));
    // The same names on another provider's resource.
    const names = [...(declaration.input?.keys() ?? [])].map(nameOf);
    add(({ id }) => {
      const pairs = names.map((name) => [name, '1']);
      const callee = `other.${declaration.name}`;
      const made = python
        ? `it${id} = ${keywords(callee, pairs, ['"name"'])}`
        : `const it${id} = new ${callee}("name", ${object(pairs)});`;
      return [
        made,
        ...[...(declaration.output?.keys() ?? [])].map((name) => `it${id}.${nameOf(name)}${python ? '' : ';'}`),
      ].join('\n');
    });
  }
  return probes;
}

export function preamble(registry, name) {
  if (registry === 'npm') {
    return `import * as pulumi from "@pulumi/pulumi";\nimport * as sdk from "${name}";\nimport other from "other";\nconst anything = null as never;`;
  }
  return `from typing import Any, Mapping, Sequence
import pulumi_other
import ${name.replaceAll('-', '_')} as sdk
other: Any = pulumi_other
anything: Any = None`;
}
