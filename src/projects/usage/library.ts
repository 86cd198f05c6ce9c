// The functions and methods of Pulumi and of the two languages that programs pass values through.
import { type ScalarType, SPREAD } from '../program/expression.js';
import type { CallModel, Invocation } from './call-context.js';
import { configuration, qualifiedSettings } from './settings.js';
import {
  argument,
  assured,
  gather,
  isLiteral,
  isPosition,
  NOTHING,
  OPTIONS,
  SCALAR,
  someScalar,
  UNKNOWN,
  union,
  type Value,
  type Values,
} from './values.js';

const same: CallModel = ({ subject }) => subject;
const scalar =
  (type?: ScalarType): CallModel =>
  () =>
    someScalar(type);
const allArguments: CallModel = ({ args }) => [args];
const elements: CallModel = ({ heap, subject, call }) => heap.member(subject, null, call.at);

function listOf({ heap, call }: Invocation, values: Values): Values {
  const list = heap.objectFor(call, call.at, 'list');
  heap.fill(list, call, { at: call.at, key: null }, values);
  return [list];
}

const copy: CallModel = (invocation) => listOf(invocation, elements(invocation));

/** `Object.entries(a)`, `enumerate(a)`: a list of pairs of a key and an element. */
const pairs: CallModel = (invocation) => {
  const { heap, call } = invocation;
  const pair = heap.objectFor(call.callee, call.at);
  heap.fill(pair, call.callee, { at: call.at, key: '0' }, [SCALAR]);
  heap.fill(pair, call, { at: call.at, key: '1' }, elements(invocation));
  return listOf(invocation, [pair]);
};

const zip: CallModel = (invocation) => {
  const { heap, call, args } = invocation;
  const row = heap.objectFor(call.callee, call.at);
  for (const slot of args.slots) {
    const { at, key, values } = slot;
    if (isPosition(key)) heap.fill(row, slot, { at, key }, heap.member(values, null, at));
    else heap.handOver(values, at);
  }
  return listOf(invocation, [row]);
};

/** `typing.cast(Type, value)`. */
const cast: CallModel = ({ heap, subject, args }) =>
  union(
    argument(args, '1'),
    gather(subject, (type) => heap.use.instanceOf(type)),
  );

/** Calls the callback with the elements. */
const visit: CallModel = (invocation) => invocation.callBack(elements(invocation));
const visiting =
  (result: CallModel): CallModel =>
  (invocation) => {
    visit(invocation);
    return result(invocation);
  };

const everyArgument = ({ args }: Invocation) => gather(args.slots, ({ values }) => values);

const isList = (value: Value) =>
  value.kind === 'object' && value.slots.every(({ key }) => typeof key !== 'string' || isPosition(key));

/** `list.concat(a, [b])`. The receiver may also be a string, and then so is the result. */
const concat: CallModel = (invocation) => {
  const { heap, subject, call } = invocation;
  const added = gather(everyArgument(invocation), (value) =>
    isList(value) ? heap.member([value], null, call.at) : [value],
  );
  return union(listOf(invocation, union(elements(invocation), added)), subject.every(isList) ? NOTHING : [UNKNOWN]);
};

const append: CallModel = (invocation) => {
  const { heap, subject, call } = invocation;
  heap.store(subject, call, { at: call.at, key: null }, everyArgument(invocation));
  return NOTHING;
};

/** Copies positional arguments' properties into the target, and sets keywords on it. */
function merge({ heap, args }: Invocation, target: Values, skipped?: string): Values {
  for (const slot of args.slots) {
    const { at, key, values } = slot;
    if (key !== skipped) heap.store(target, slot, { at, key: isPosition(key) ? SPREAD : key }, values);
  }
  return target;
}

/** `dict(base, key=value)`. */
const dictionary: CallModel = ({ heap, call, args }) => {
  const object = heap.objectFor(call, call.at, 'map');
  for (const slot of args.slots) {
    const { at, key, inline, values } = slot;
    heap.fill(object, slot, { at, inline, key: key === '0' ? SPREAD : key }, values);
  }
  return [object];
};

/** The argument at the position, if it is written as a constant. */
function keyIn({ call }: Invocation, position: number): string | null {
  const key = call.args.entries[position]?.value;
  return key?.kind === 'constant' ? String(key.value) : null;
}

/** `a.get(key, fallback)` or `getattr(a, key, fallback)`, by the position of the key. */
const lookUp =
  (position: number): CallModel =>
  (invocation) => {
    const { heap, subject, call, args } = invocation;
    const found = heap.member(subject, keyIn(invocation, position), call.at);
    const fallback = argument(args, String(position + 1));
    return fallback.length > 0 ? union(assured(found, 'present'), fallback) : found;
  };

const put: CallModel = (invocation) => {
  const { heap, subject, call, args } = invocation;
  heap.store(subject, call, { at: call.at, key: keyIn(invocation, 0) }, argument(args, '1'));
  return lookUp(0)(invocation);
};

/** A variable that is tested for a class may hold an instance of it, wherever its value came from. */
function narrow({ heap, call }: Invocation, classes: Values): Values {
  const tested = call.args.entries[0]?.value;
  const options = gather(classes, (type) => (isLiteral(type) ? heap.member([type], null, call.at) : [type]));
  const instances = gather(options, (type) => heap.use.instanceOf(type));
  if (tested?.kind === 'name') heap.assign(tested, instances);
  else heap.handOver(instances, call.at);
  return [SCALAR];
}

/** `a.merge(b)`, where either is known to be a resource's options. */
export function mergedOptions(a: Values, b: Values): Values {
  const both = union(a, b);
  return both.includes(OPTIONS) ? [OPTIONS, ...both.filter(isLiteral)] : NOTHING;
}

const transform: CallModel = (invocation) => {
  invocation.transformations.add(everyArgument(invocation));
  return NOTHING;
};

const load: CallModel = ({ heap, subject, call, args }) =>
  heap.modules.load(union(subject, argument(args, 'name')), call.at);

/** `__import__("a.b")` gives `a`, or `a.b` if it has a list of names. */
const loadWithTop: CallModel = (invocation) => {
  const { heap, subject, call } = invocation;
  const tops = subject.map((name) =>
    name.kind === 'constant' ? { ...name, value: String(name.value).replace(/\..*/, '') } : name,
  );
  return union(heap.modules.load(tops, call.at), load(invocation));
};

/** `JSON.stringify(a)`, `"{}".format(a)`: a string, which may show any property of the arguments. */
const asText: CallModel = (invocation) => {
  invocation.heap.handOver(everyArgument(invocation), invocation.call.at);
  return someScalar('string');
};

function table(rows: [names: string, model: CallModel][]): ReadonlyMap<string, CallModel> {
  return new Map(rows.flatMap(([names, model]) => names.split(' ').map((name) => [name, model] as const)));
}

export const FUNCTION_MODELS = table([
  ['pulumi.output pulumi.secret pulumi.unsecret pulumi.all Promise.all Promise.resolve Object.freeze', same],
  ['pulumi.Output.from_input pulumi.Output.secret pulumi.Output.unsecret', same],
  ['structuredClone copy.copy copy.deepcopy', same],
  ['pulumi.Output.all asyncio.gather', allArguments],
  ['Object.values list tuple set reversed', copy],
  ['Object.entries enumerate', pairs],
  ['Object.assign', (invocation) => merge(invocation, invocation.subject, '0')],
  ['Array', (invocation) => listOf(invocation, everyArgument(invocation))],
  ['zip', zip],
  ['typing.cast', cast],
  ['dict', dictionary],
  ['getattr', lookUp(1)],
  ['isinstance', (invocation) => narrow(invocation, argument(invocation.args, '1'))],
  ['Object.keys', scalar()],
  ['len int float Number parseInt parseFloat', scalar('number')],
  ['bool Boolean Array.isArray', scalar('boolean')],
  ['str String pulumi.concat pulumi.Output.concat pulumi.Output.format pulumi.interpolate', scalar('string')],
  ['pulumi.getStack pulumi.getProject pulumi.get_stack pulumi.get_project', scalar('string')],
  ['JSON.stringify json.dumps', asText],
  ['pulumi.ResourceOptions', ({ args }) => [OPTIONS, args]],
  [
    'pulumi.ResourceOptions.merge pulumi.mergeOptions',
    (invocation) => mergedOptions([OPTIONS], everyArgument(invocation)),
  ],
  ['pulumi.runtime.registerStackTransformation pulumi.runtime.registerResourceTransform', transform],
  ['pulumi.runtime.register_stack_transformation pulumi.runtime.register_resource_transform', transform],
  ['pulumi.runtime.registerStackTransform pulumi.runtime.register_stack_transform', transform],
  ['pulumi.ResourceTransformationResult pulumi.ResourceTransformResult', allArguments],
  // These pass a resource on without reading its outputs.
  ['pulumi.ComponentResource pulumi.export', () => NOTHING],
  ['pulumi.Config', configuration],
  ['require module.require importlib.import_module', load],
  ['__import__', loadWithTop],
  ['module.createRequire', ({ heap }) => [heap.modules.foreign('require')]],
]);

export const METHOD_MODELS = table([
  ['apply then', ({ subject, callBack }) => callBack(subject)],
  ['catch', ({ subject, callBack }) => union(subject, callBack(NOTHING))],
  ['isInstance', (invocation) => narrow(invocation, invocation.subject)],
  ['finally future promise copy', same],
  ['map', (invocation) => listOf(invocation, visit(invocation))],
  ['forEach some every findIndex', visiting(scalar())],
  ['filter', visiting(copy)],
  ['find findLast', visiting(elements)],
  ['slice values reverse', copy],
  ['concat', concat],
  ['at shift', elements],
  ['items entries', pairs],
  ['get', lookUp(0)],
  ['set setdefault', put],
  ['push unshift append', append],
  ['extend update', (invocation) => merge(invocation, invocation.subject)],
  ['getConfig setConfig setAllConfig get_config set_config set_all_config', qualifiedSettings],
  ['keys includes indexOf registerOutputs register_outputs', scalar()],
  ['toString require requireSecret require_secret', scalar('string')],
  ['join format', asText],
  ['requireNumber requireSecretNumber require_int require_float', scalar('number')],
  ['requireBoolean requireSecretBoolean require_bool', scalar('boolean')],
]);
