// What a call does with its arguments, and what it returns.
import { CONSTRUCTOR, type Lambda, type Place, SPREAD } from '../program/expression.js';
import type { CallContext, CallModel } from './call-context.js';
import { FUNCTION_MODELS, METHOD_MODELS, mergedOptions } from './library.js';
import { callSettingGetter } from './settings.js';
import {
  ANYTHING,
  argument,
  FOREIGN,
  flatten,
  gather,
  isForeign,
  isLiteral,
  isMixed,
  isPosition,
  NOTHING,
  type Slot,
  slotAt,
  UNKNOWN,
  union,
  type Value,
  type Values,
} from './values.js';

/** Functions that never add to the object that they are given: `console.log`, `json.dumps`, `print`. */
const READ_ONLY = /^(?:console|JSON|json|pulumi|Object|print|sorted)\b/;

export function callMethod(receivers: Values, key: string, at: Place, context: CallContext): Values {
  const { heap, args } = context;
  const model = METHOD_MODELS.get(key);
  let results = key === 'merge' ? mergedOptions(receivers, argument(args, '0')) : NOTHING;
  for (const entry of context.call.args.entries)
    if (entry.value.kind === 'lambda') heap.use.noteCallback(receivers, entry.at);
  // `holders` have a member of that name. For the rest, `subject`, it can only be a method of the language or of Pulumi.
  const holders: Value[] = [];
  const subject: Value[] = [];
  for (const value of receivers) {
    const isLookUp = key === 'get' && value.kind === 'sdk-name' && value.declaration.kind === 'resource';
    if (isLookUp) results = union(results, heap.use.lookUp(value, args));
    else if (value.kind === 'sdk-object' && value.declaration.kind === 'config')
      results = union(results, callSettingGetter(value, key, context));
    else (hasMember(value, key) ? holders : subject).push(value);
  }
  if (holders.length > 0 || receivers.length === 0) {
    results = union(results, invoke(heap.use.mention(heap.member(holders, key, at), at), context));
  }
  if (subject.length > 0) {
    // A method without a model, such as `reduce`, may do anything with the elements.
    if (!model) heap.handOver(subject, at);
    results = union(results, model ? runModel(model, subject, context) : callUnknown(UNKNOWN, context));
  }
  return results;
}

function hasMember(value: Value, key: string): boolean {
  if (value.kind === 'object')
    return slotAt(value, key) !== undefined || (value.role === 'class' && !METHOD_MODELS.has(key));
  if (value.kind === 'lambda') return false;
  if (value.kind === 'foreign' && FUNCTION_MODELS.has(`${value.name}.${key}`)) return true;
  return value.kind === 'sdk-module' || value.kind === 'module' || !METHOD_MODELS.has(key);
}

export function invoke(callees: Values, context: CallContext, seen?: Set<Value>): Values {
  const { heap, call, args } = context;
  const certainty = isMixed(callees) ? 'possible' : 'certain';
  if (callees.length === 0) heap.handOver([args], call.at);
  return gather(callees, (callee) => {
    if (callee.kind === 'lambda') return enter(callee, context, call.at);
    if (callee.kind === 'derived') return [callee];
    if (callee.kind === 'sdk-name') {
      // A nested output that is passed as an input must still fit as a whole. A resource that is passed is not read.
      heap.handOver([args], call.at, (value) => value.kind === 'sdk-object' && value.declaration.kind === 'resource');
      return heap.use.call(callee, args, certainty);
    }
    if (callee.kind === 'object') {
      if (!seen?.has(callee)) invoke(argument(callee, CONSTRUCTOR), context, (seen ?? new Set()).add(callee));
      return callee.role === 'class' ? [callee] : NOTHING;
    }
    const model = callee.kind === 'foreign' && FUNCTION_MODELS.get(callee.name);
    return model ? runModel(model, argument(args, '0'), context) : callUnknown(callee, context);
  });
}

function runModel(model: CallModel, subject: Values, context: CallContext): Values {
  const { heap, transformations, call, args, resume } = context;
  const callBack = (value: Values) => {
    // As in `list.map((element, index, list) => …)`.
    const passed = heap.objectFor(args, call.at);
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

function callUnknown(callee: Value, { heap, call, args }: CallContext): Values {
  for (const value of gather(args.slots, ({ values }) => values)) {
    if (value.kind === 'lambda') heap.callFromAnywhere(value);
  }
  // The function may add properties to the object that it is given.
  const first = slotAt(args, '0');
  if (first && !first.inline && !(callee.kind === 'foreign' && READ_ONLY.test(callee.name))) {
    heap.store(first.values.filter(isLiteral), call, { at: call.at, key: SPREAD }, ANYTHING);
  }
  if (isForeign(callee)) heap.use.recorder.mergedCalls.noteCallOfOtherPackage(args);
  heap.handOver([args], call.at);
  return [callee.kind === 'foreign' ? FOREIGN : UNKNOWN];
}

/** Gives the arguments to the parameters, and returns the result. All calls of a function share its variables. */
function enter(callee: Lambda, { heap, call, args, resume }: CallContext, passedAt?: Place): Values {
  heap.use.recorder.mergedCalls.noteCall(callee, call, args);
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
    const given = targets.length > 0 ? gather(slot.values, (value) => [passed(value)]) : NOTHING;
    for (const { target } of targets) heap.assign(target, given);
    if (slot.key === SPREAD) heap.handOver(slot.values, slot.at);
    if ((targets.length > 0 && slot.key !== null) || slot.key === SPREAD) continue;
    // What no parameter takes, or has an unknown key, goes into the rest parameters.
    const facts = { at: slot.at, key: isPosition(slot.key) ? null : slot.key, added: true };
    for (const target of rests) heap.fill(heap.objectFor(target, args.at), slot.at, facts, slot.values);
  }
  for (const target of rests) heap.assign(target, [heap.objectFor(target, args.at)]);
  if (callee.allArguments) heap.assign(callee.allArguments, [args]);
  resume(callee);
  const returned = heap.variable(result) ?? NOTHING;
  if (!passedAt) return returned;
  // An object that comes back out is the caller's own again.
  return gather(returned, (value) => [(value.kind === 'sdk-object' && value.passed?.object) || value]);
}
