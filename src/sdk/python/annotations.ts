// Python's annotations in the model's terms.
import { copyString } from '../../support/text.js';
import { literalOf, operandsOf, subscriptsOf } from '../../syntax/python/expressions.js';
import { parsePythonExpression } from '../../syntax/python/parse.js';
import { childNodes, dottedName, type PythonExpression, type PythonNode } from '../../syntax/python/tree.js';
import { ANY, type Annotation, foreignType, formatType, type Type, UNSTATED, unionOf } from '../types.js';

interface PythonAnnotation extends Annotation {
  /** How many times the outermost type is marked as optional. */
  optionals: number;
}

const PRIMITIVES = new Map<string, Type>([
  ['str', { kind: 'string' }],
  ['int', { kind: 'integer' }],
  ['float', { kind: 'number' }],
  ['bool', { kind: 'boolean' }],
  ['Any', ANY],
  ['list', { kind: 'list', of: ANY }],
  ['dict', { kind: 'map', of: ANY }],
]);
const WRAPPERS = new Set(['Optional', 'Input', 'Output']);
const LISTS = new Set(['Sequence', 'List', 'list']);
const MAPS = new Set(['Mapping', 'Dict', 'dict']);
/** `outputs.BucketRule`, `_root_outputs.Tag`. */
const OUTPUT_REFERENCE = /outputs\.\w+$/;

/** A property's annotation recurs within its file, and again in the other release's. Its meaning depends on the module. */
const recent = { module: '', annotations: new Map<string, PythonAnnotation>() };
const MAX_RECENT = 2000;

const ABSENT: PythonAnnotation = { type: UNSTATED, spelling: [], optionals: 0 };

export function readAnnotation(text: string | undefined, module: string): PythonAnnotation {
  if (text === undefined) return ABSENT;
  if (recent.module !== module || recent.annotations.size > MAX_RECENT) recent.annotations.clear();
  recent.module = module;
  const known = recent.annotations.get(text);
  if (known) return known;
  const [source, spelling]: [string, string[]] = [copyString(text), []];
  const type = readType(parsePythonExpression(source), module, spelling);
  const annotation = { type, spelling, optionals: (spelling[0] ?? '').split('Optional').length - 1 };
  recent.annotations.set(source, annotation);
  return annotation;
}

/** Pulumi's name for a class of `_inputs.py`. */
export function inputTypeName(className: string): string {
  return className.replace(/Args(?:Dict)?$/, '');
}

/** Pulumi's name for a class of `outputs.py`, where those that only lookups return have a suffix. */
export function outputTypeName(className: string): string {
  return className.replace(/^(Get[A-Z0-9].*)Result$/, '$1');
}

/** A module named like a Python keyword has an underscore appended. */
export function moduleOfFolders(folders: string[]): string {
  return folders.map((folder) => folder.replace(/_$/, '')).join('/');
}

function readType(expression: PythonExpression, module: string, spelling: string[]): Type {
  const { form, options } = unwrap(expression);
  spelling.push(form);
  const classes = options.map(referenceIn);
  const forms = classes.map((reference) => alternativeForm(reference, classes));
  const alternatives = [...new Set(forms)].filter((alternative) => alternative !== null);
  const classForm = alternatives.length > 0 ? `Union[X, ${alternatives.join(', ')}]` : 'X';
  const distinct = options.filter((_, index) => forms[index] === null);
  return unionOf(distinct.map((option) => readBare(option, module, spelling, classForm)));
}

/** A union may offer one nested type as a class, as a dictionary and as an output. Tells the last two apart. */
function alternativeForm(reference: string, union: string[]): 'XDict' | 'outputs.X' | null {
  if (union.length === 1) return null;
  if (reference.endsWith('Dict') && union.includes(reference.slice(0, -'Dict'.length))) return 'XDict';
  const name = (dotted: string) => formatType(readClassReference(dotted, ''));
  const isInputForm = (other: string) => !OUTPUT_REFERENCE.test(other) && name(other) === name(reference);
  return OUTPUT_REFERENCE.test(reference) && union.some(isInputForm) ? 'outputs.X' : null;
}

/** Parts `Optional[Input[Union[A, B]]]` into the form `Optional[Input[T]]` and the options A and B. */
function unwrap(expression: PythonExpression): { form: string; options: PythonExpression[] } {
  const name = genericIn(expression);
  const items = subscriptsOf(expression);
  if (WRAPPERS.has(name) && items[0]) {
    const { form, options } = unwrap(items[0]);
    return { form: `${name}[${form}]`, options };
  }
  // A whole annotation may be quoted: `'Optional[A]'` or `'A | B'`.
  if (expression.type === 'Constant' && /[[|]/.test(referenceIn(expression))) {
    return unwrap(parsePythonExpression(referenceIn(expression)));
  }
  const members = name === 'Union' ? items : operandsOf(expression, '|');
  if (members[0] === expression) return { form: 'T', options: [expression] };
  const parts = members.filter((member) => literalOf(member) !== null).map(unwrap);
  const form = parts.find((part) => part.form !== 'T')?.form ?? 'T';
  return {
    form: parts.length < members.length ? `Optional[${form}]` : form,
    options: parts.flatMap(({ options }) => options),
  };
}

function readBare(expression: PythonExpression, module: string, spelling: string[], classForm: string): Type {
  const generic = genericIn(expression);
  const items = subscriptsOf(expression);
  const [first, second] = items;
  if (LISTS.has(generic) && first) return { kind: 'list', of: readType(first, module, spelling) };
  if (MAPS.has(generic) && second) return { kind: 'map', of: readType(second, module, spelling) };
  if (generic === 'InputType' && first) return readBare(first, module, spelling, 'InputType[X]');
  if (generic === 'Literal') return unionOf(items.map(readLiteral));

  const reference = referenceIn(expression);
  if (!reference) return foreignType(format(expression));
  const primitive = PRIMITIVES.get(reference.replace(/^(?:_?builtins|typing)\./, ''));
  if (primitive) return primitive;
  spelling.push(classForm);
  return readClassReference(reference, module);
}

function readLiteral(item: PythonExpression): Type {
  const value = literalOf(item);
  return value === undefined || value === null ? ANY : { kind: 'literal', value };
}

/** `XArgs` and `outputs.X` are of this module; `_meta.v1.outputs.X` and `_root_inputs.XArgs` of another. */
export function readClassReference(reference: string, module: string): Type {
  const qualifiers = reference.split('.');
  const className = qualifiers.pop() ?? '';
  const name = OUTPUT_REFERENCE.test(reference) ? outputTypeName(className) : inputTypeName(className);
  const [head, ...rest] = qualifiers.filter((qualifier) => !/^(?:outputs|_inputs|_enums)$/.test(qualifier));
  if (head === undefined) return { kind: 'named', module, name };
  if (head.startsWith('_root_')) return { kind: 'named', module: '', name };
  return head.startsWith('_')
    ? { kind: 'named', module: moduleOfFolders([head.slice(1), ...rest]), name }
    : foreignType(name);
}

/** `Input` for `pulumi.Input[…]`. */
function genericIn(expression: PythonExpression): string {
  const generic = expression.type === 'Subscript' ? expression.value : undefined;
  if (generic?.type === 'Attribute') return generic.attr;
  return generic?.type === 'Name' ? generic.id : '';
}

/** A name, quoted or not. */
function referenceIn(expression: PythonExpression): string {
  if (expression.type === 'Constant') return typeof expression.value === 'string' ? expression.value : '';
  return dottedName(expression) ?? '';
}

/** A type that Pulumi cannot express, such as `Callable[[str], None]`, without its quotes and layout. */
function format(node: PythonNode): string {
  const list = (nodes: readonly PythonNode[]) => `[${nodes.map(format).join(', ')}]`;
  switch (node.type) {
    case 'Constant':
      return node.value === undefined ? '...' : String(node.value ?? 'None');
    case 'Name':
      return node.id;
    case 'Attribute':
      return `${format(node.value)}.${node.attr}`;
    case 'Subscript':
      return format(node.value) + list(subscriptsOf(node));
    case 'BinOp':
      return `${format(node.left)} ${node.op} ${format(node.right)}`;
    default:
      return list(childNodes(node));
  }
}
