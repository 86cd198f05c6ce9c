// What a call does with its arguments, and what it returns.
import { CONSTRUCTOR, type Lambda, type Place, SPREAD } from '../program/expression.js';
import { type CallSite, FUNCTIONS, METHODS, type Model, mergedOptions } from './library.js';
import { readSetting } from './settings.js';
import {
  ANYTHING,
  argument,
  FOREIGN,
  flatten,
  gather,
  isLiteral,
  isPosition,
  NOTHING,
  type Slot,
  slotAt,
  UNKNOWN,
  union,
  type Value,
  type Values,
} from './values.js';

const READ_ONLY = /^(?:console|JSON|json|pulumi|Object|print|sorted)\b/;

export function callMethod(receivers: Values, key: string, at: Place, site: CallSite): Values {
  const { heap, args } = site;
  const model = METHODS.get(key);
  let results = key === 'merge' ? mergedOptions(receivers, argument(args, '0')) : NOTHING;
  for (const entry of site.call.args.entries)
    if (entry.value.kind === 'lambda') heap.use.callBackWith(receivers, entry.at);
  // Those that have a member of that name, and those for which it can only be a method of the language or of Pulumi.
  const holders: Value[] = [];
  const subject: Value[] = [];
  for (const value of receivers) {
    const isLookUp = key === 'get' && value.kind === 'sdk-name' && value.owner.kind === 'resource';
    if (isLookUp) results = union(results, heap.use.lookUp(value, args));
    else if (value.kind === 'sdk-object' && value.owner.kind === 'config')
      results = union(results, readSetting(value, key, site));
    else (hasMember(value, key) ? holders : subject).push(value);
  }
  if (holders.length > 0 || receivers.length === 0) {
    results = union(results, invoke(heap.use.mention(heap.member(holders, key, at), at), site));
  }
  if (subject.length > 0) {
    // A method without a model, such as `reduce`, may do anything with the elements.
    if (!model) heap.handOver(subject, at);
    results = union(results, model ? runModel(model, subject, site) : callUnknown(UNKNOWN, site));
  }
  return results;
}

function hasMember(value: Value, key: string): boolean {
  if (value.kind === 'bag') return slotAt(value, key) !== undefined || (value.role === 'class' && !METHODS.has(key));
  if (value.kind === 'lambda') return false;
  if (value.kind === 'foreign' && FUNCTIONS.has(`${value.name}.${key}`)) return true;
  return value.kind === 'sdk-module' || value.kind === 'module' || !METHODS.has(key);
}

export function invoke(callees: Values, site: CallSite, seen?: Set<Value>): Values {
  const { heap, call, args } = site;
  if (callees.length === 0) heap.handOver([args], call.at);
  return gather(callees, (callee) => {
    if (callee.kind === 'lambda') return enter(callee, site, call.at);
    if (callee.kind === 'derived') return [callee];
    if (callee.kind === 'sdk-name') {
      // An output that is fed back in must still fit. A resource is only referred to.
      heap.handOver([args], call.at, (value) => value.kind === 'sdk-object' && value.owner.kind === 'resource');
      return heap.use.call(callee, args);
    }
    if (callee.kind === 'bag') {
      if (!seen?.has(callee)) invoke(argument(callee, CONSTRUCTOR), site, (seen ?? new Set()).add(callee));
      return callee.role === 'class' ? [callee] : NOTHING;
    }
    const model = callee.kind === 'foreign' && FUNCTIONS.get(callee.name);
    return model ? runModel(model, argument(args, '0'), site) : callUnknown(callee, site);
  });
}

function runModel(model: Model, subject: Values, site: CallSite): Values {
  const { heap, transformations, call, args, resume } = site;
  const callBack = (value: Values) => {
    const passed = heap.bag(args, call.at);
    heap.fill(passed, args, { at: call.at, key: '0' }, value);
    heap.fill(passed, call, { at: call.at, key: '1' }, ANYTHING);
    heap.fill(passed, call.callee, { at: call.at, key: '2' }, subject);
    const inner = { heap, transformations, call, args: passed, resume };
    return gather(union(argument(args, '0'), argument(args, 'func')), (callee) => {
      if (callee.kind === 'lambda') return enter(callee, inner);
      heap.handOver(value, call.at);
      return ANYTHING;
    });
  };
  return model({ heap, transformations, call, args, resume, subject, callBack });
}

function callUnknown(callee: Value, { heap, call, args }: CallSite): Values {
  for (const value of gather(args.slots, ({ values }) => values)) {
    if (value.kind === 'lambda') heap.callFromAnywhere(value);
  }
  // It may add properties to the object that it is given.
  const first = slotAt(args, '0');
  if (first && !first.inline && !(callee.kind === 'foreign' && READ_ONLY.test(callee.name))) {
    heap.store(first.values.filter(isLiteral), call, { at: call.at, key: SPREAD }, ANYTHING);
  }
  heap.handOver([args], call.at);
  return [callee.kind === 'foreign' ? FOREIGN : UNKNOWN];
}

/** Gives the arguments to the parameters. All calls of a function share its variables. */
function enter(callee: Lambda, { heap, args, resume }: CallSite, passedAt?: Place): Values {
  const { parameters, result } = callee;
  const passed = (value: Value) =>
    passedAt && value.kind === 'sdk-object' ? heap.use.passedAt(value, passedAt) : value;
  const rests = parameters.filter(({ rest }) => rest).map(({ target }) => target);
  const firstRest = parameters.findIndex(({ rest }) => rest);
  const takes = (key: Slot['key'], index: number) => key === String(index) && (firstRest < 0 || index < firstRest);
  const receivers = ({ key }: Slot) =>
    parameters.filter(({ keyword, rest }, index) => !rest && (key === null || key === keyword || takes(key, index)));

  for (const slot of flatten(args)) {
    const targets = receivers(slot);
    for (const { target } of targets)
      heap.assign(
        target,
        gather(slot.values, (value) => [passed(value)]),
      );
    if (slot.key === SPREAD) heap.handOver(slot.values, slot.at);
    if ((targets.length > 0 && slot.key !== null) || slot.key === SPREAD) continue;
    const facts = { at: slot.at, key: isPosition(slot.key) ? null : slot.key, added: true };
    for (const target of rests) heap.fill(heap.bag(target, args.at), slot.at, facts, slot.values);
  }
  for (const target of rests) heap.assign(target, [heap.bag(target, args.at)]);
  if (callee.allArguments) heap.assign(callee.allArguments, [args]);
  resume(callee);
  const returned = heap.variable(result) ?? NOTHING;
  if (!passedAt) return returned;
  return gather(returned, (value) => [(value.kind === 'sdk-object' && value.passed?.object) || value]);
}
