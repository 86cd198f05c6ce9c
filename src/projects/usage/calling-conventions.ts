// Which arguments of a call to the SDK are its inputs, and which its options.
import type { Declaration } from '../../sdk/model.js';
import type { Place } from '../program/expression.js';
import type { Conventions } from '../program/languages.js';
import { checkObject, checkSlots, type Walk } from './inputs.js';
import type { SdkName } from './sdk-index.js';
import { type FlatSlot, OPTIONS, type Slot } from './values.js';

export interface CallingConvention {
  /** A call that creates a resource or invokes a function. */
  checkInputs(callee: SdkName, args: FlatSlot[], at: Place, walk: Walk): void;
  /** `Resource.get(name, id, state)`. */
  checkState(resource: Declaration, args: FlatSlot[], walk: Walk): void;
  mayBeOptions(argument: Slot): boolean;
}

export const CALLING_CONVENTIONS: Record<Conventions['inputsAs'], CallingConvention> = {
  object: {
    checkInputs: checkInputObject,
    checkState(resource, args, walk) {
      const state = args.find(({ key }) => key === '2');
      if (state) checkObject(state, resource, walk, true);
    },
    mayBeOptions: ({ key }) => key !== '0' && key !== '1',
  },
  keywords: {
    checkInputs({ declaration }, args, at, walk) {
      if (declaration.kind === 'resource') checkResourceKeywords(declaration, args, at, walk);
      else checkFunctionKeywords(declaration, args, at, walk);
    },
    checkState: (resource, args, walk) => checkSlots(args.filter(isInputKeyword), resource, [], walk),
    mayBeOptions: ({ values }) => values.includes(OPTIONS),
  },
};

/** `new Box(name, inputs)` or `getBox(inputs)`. A subclass may supply any input itself, so it may be given only some. */
function checkInputObject({ declaration, isSubclass }: SdkName, args: FlatSlot[], at: Place, walk: Walk): void {
  const position = declaration.kind === 'resource' ? '1' : '0';
  const candidates = args.filter((slot) => (slot.key === position || typeof slot.key !== 'string') && !isAbsent(slot));
  for (const given of candidates) checkObject(given, declaration, walk, isSubclass);
  if (candidates.length === 0 && !isSubclass) checkSlots([], declaration, [at], walk);
  // YAML has no positions, and a call with more arguments than the old release takes is written for the new one.
  if (walk.isYaml || args.length > declaration.positional.length) return;
  for (const slot of args) {
    const parameter = typeof slot.key === 'string' ? declaration.positional[Number(slot.key)] : undefined;
    if (parameter) walk.recorder.note(walk.tracked.on(declaration, 'position', 'input', parameter), slot.at, 'certain');
  }
}

function isAbsent({ values }: Slot): boolean {
  return values.length === 1 && values.every((value) => value.kind === 'constant' && value.value === null);
}

/** `Box(name, size=1)`, or with the inputs in one bundle: `Box(name, BoxArgs(size=1))`. */
function checkResourceKeywords(resource: Declaration, args: FlatSlot[], at: Place, walk: Walk): void {
  // A resource may also have an input that is called `args`.
  const isBundle = ({ key, values }: Slot) =>
    key === 'args' &&
    (!resource.input?.has(key) ||
      values.some((value) => value.kind === 'sdk-object' && value.declaration === resource));
  const keywords = args.filter((slot) => isInputKeyword(slot) && !isBundle(slot));
  // The second argument is the options where inputs follow as keywords, and otherwise may be all the inputs.
  const bundle = args.find((slot) => isBundle(slot) || (slot.key === '1' && !slot.values.includes(OPTIONS)));
  if (bundle && keywords.length === 0) checkObject(bundle, resource, walk);
  else checkSlots(keywords, resource, [at], walk);
}

/** `get_box(name="a")`, or by position: `get_box("a")`. */
function checkFunctionKeywords(callee: Declaration, args: FlatSlot[], at: Place, walk: Walk): void {
  const { tracked, recorder } = walk;
  const named = args.map((slot) => {
    const property = typeof slot.key === 'string' ? callee.positional[Number(slot.key)] : undefined;
    if (property) {
      recorder.note(tracked.on(callee, 'position', 'input', property), slot.at, 'certain');
    } else if (typeof slot.key !== 'string' && !slot.keywords) {
      recorder.note(tracked.on(callee, 'position'), slot.at, 'possible');
    }
    return property ? { ...slot, key: property } : slot;
  });
  checkSlots(named, callee, [at], walk);
}

/** Any argument but one passed by position, the resource's name and its options. */
function isInputKeyword({ key }: Slot): boolean {
  return typeof key !== 'string' || !/^(?:\d+|resource_name|opts)$/.test(key);
}
