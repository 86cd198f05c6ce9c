// What the code that follows a call is given.
import type { Call, Lambda } from '../program/expression.js';
import type { Heap } from './heap.js';
import type { Transformations } from './transformations.js';
import type { AbstractObject, Values } from './values.js';

export interface CallContext {
  heap: Heap;
  transformations: Transformations;
  call: Call;
  args: AbstractObject;
  /** Runs a function that is written among the arguments, now that its parameters are known. */
  resume(callback: Lambda): void;
}

export interface Invocation extends CallContext {
  /** A method's receiver, or a function's first argument. */
  subject: Values;
  /** Calls the function that is the first argument, with the value. */
  callBack(value: Values): Values;
}

/** Does to the sets of values what a library's function does to real ones, and returns its result. */
export type CallModel = (invocation: Invocation) => Values;
