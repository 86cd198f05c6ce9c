// The functions and methods of Pulumi and of the two languages that programs pass values through.
import { type Call, type Lambda, SPREAD } from '../program/expression.js';
import type { Heap } from './heap.js';
import {
  argument,
  type Bag,
  gather,
  isLiteral,
  isPosition,
  NOTHING,
  only,
  SCALAR,
  union,
  type Values,
} from './values.js';

export interface CallSite {
  heap: Heap;
  call: Call;
  args: Bag;
  /** Runs a function that is written among the arguments, now that its parameters are known. */
  resume(callback: Lambda): void;
}

interface Invocation extends CallSite {
  /** A method's receiver, or a function's first argument. */
  subject: Values;
  /** Calls the first argument with one of its own. */
  callBack(value: Values): Values;
}

export type Model = (invocation: Invocation) => Values;

const same: Model = ({ subject }) => subject;
const scalar: Model = () => only(SCALAR);
const allArguments: Model = ({ args }) => only(args);
const elements: Model = ({ heap, subject, call }) => heap.member(subject, null, call.at);

function listOf({ heap, call }: Invocation, values: Values): Values {
  const list = heap.bag(call, call.at);
  heap.fill(list, call, { at: call.at, key: null }, values);
  return only(list);
}

const copy: Model = (invocation) => listOf(invocation, elements(invocation));

const pairs: Model = (invocation) => {
  const { heap, call } = invocation;
  const pair = heap.bag(call.callee, call.at);
  heap.fill(pair, call.callee, { at: call.at, key: '0' }, [SCALAR]);
  heap.fill(pair, call, { at: call.at, key: '1' }, elements(invocation));
  return listOf(invocation, only(pair));
};

const zip: Model = (invocation) => {
  const { heap, call, args } = invocation;
  const row = heap.bag(call.callee, call.at);
  for (const [origin, { at, key, values }] of args.slots) {
    if (isPosition(key)) heap.fill(row, origin, { at, key }, heap.member(values, null, at));
    else heap.handOver(values, at);
  }
  return listOf(invocation, only(row));
};

const cast: Model = ({ heap, subject, args }) =>
  union(
    argument(args, '1'),
    gather(subject, (type) => heap.use.instanceOf(type)),
  );

const visit: Model = (invocation) => invocation.callBack(elements(invocation));
const visiting =
  (result: Model): Model =>
  (invocation) => {
    visit(invocation);
    return result(invocation);
  };

const everyArgument = ({ args }: Invocation) => gather(args.slots.values(), ({ values }) => values);

const append: Model = (invocation) => {
  const { heap, subject, call } = invocation;
  heap.store(subject, call, { at: call.at, key: null }, everyArgument(invocation));
  return NOTHING;
};

/** Copies positional arguments' properties into the target, and sets keywords on it. */
function merge({ heap, args }: Invocation, target: Values, skipped?: string): Values {
  for (const [origin, { at, key, values }] of args.slots) {
    if (key !== skipped) heap.store(target, origin, { at, key: isPosition(key) ? SPREAD : key }, values);
  }
  return target;
}

/** `dict(base, key=value)`. */
const dictionary: Model = ({ heap, call, args }) => {
  const bag = heap.bag(call, call.at);
  for (const [origin, { at, key, inline, values }] of args.slots) {
    heap.fill(bag, origin, { at, inline, key: key === '0' ? SPREAD : key }, values);
  }
  return only(bag);
};

function keyIn({ call }: Invocation, position: number): string | null {
  const key = call.args.entries[position]?.value;
  return key?.kind === 'constant' ? String(key.value) : null;
}

const lookUp =
  (position: number): Model =>
  (invocation) => {
    const { heap, subject, call, args } = invocation;
    return union(heap.member(subject, keyIn(invocation, position), call.at), argument(args, String(position + 1)));
  };

const put: Model = (invocation) => {
  const { heap, subject, call, args } = invocation;
  heap.store(subject, call, { at: call.at, key: keyIn(invocation, 0) }, argument(args, '1'));
  return lookUp(0)(invocation);
};

/** A variable that is tested for a class may hold an instance of it, wherever its value came from. */
function narrow({ heap, call }: Invocation, classes: Values): Values {
  const tested = call.args.entries[0]?.value;
  const options = gather(classes, (type) => (isLiteral(type) ? heap.member(only(type), null, call.at) : [type]));
  const instances = gather(options, (type) => heap.use.instanceOf(type));
  if (tested?.kind === 'name') heap.assign(tested, instances);
  else heap.handOver(instances, call.at);
  return only(SCALAR);
}

function table(rows: [names: string, model: Model][]): ReadonlyMap<string, Model> {
  return new Map(rows.flatMap(([names, model]) => names.split(' ').map((name) => [name, model] as const)));
}

export const FUNCTIONS = table([
  ['pulumi.output pulumi.secret pulumi.unsecret pulumi.all Promise.all Promise.resolve Object.freeze', same],
  ['pulumi.Output.from_input pulumi.Output.secret pulumi.Output.unsecret', same],
  ['structuredClone copy.copy copy.deepcopy', same],
  ['pulumi.Output.all asyncio.gather', allArguments],
  ['Object.values list tuple set reversed', copy],
  ['Object.entries enumerate', pairs],
  ['Object.assign', (invocation) => merge(invocation, invocation.subject, '0')],
  ['zip', zip],
  ['typing.cast', cast],
  ['dict', dictionary],
  ['getattr', lookUp(1)],
  ['isinstance', (invocation) => narrow(invocation, argument(invocation.args, '1'))],
  ['len str int bool String Number Boolean Object.keys Array.isArray pulumi.concat', scalar],
  ['pulumi.Output.concat pulumi.Output.format pulumi.ResourceOptions pulumi.ResourceOptions.merge', scalar],
]);

export const METHODS = table([
  ['apply then', ({ subject, callBack }) => callBack(subject)],
  ['catch', ({ subject, callBack }) => union(subject, callBack(NOTHING))],
  ['isInstance', (invocation) => narrow(invocation, invocation.subject)],
  ['finally future promise copy', same],
  ['map', (invocation) => listOf(invocation, visit(invocation))],
  ['forEach some every findIndex', visiting(scalar)],
  ['filter', visiting(copy)],
  ['find findLast', visiting(elements)],
  ['slice values reverse', copy],
  ['at shift', elements],
  ['items entries', pairs],
  ['get', lookUp(0)],
  ['set setdefault', put],
  ['push unshift append', append],
  ['extend update', (invocation) => merge(invocation, invocation.subject)],
  ['keys includes indexOf require requireSecret require_secret registerOutputs register_outputs', scalar],
]);
