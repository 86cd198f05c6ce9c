// What the readers of code, of types and of modules share.
import type { Node } from 'oxc-parser';
import type { Expression, Place } from '../expression.js';
import type { VariableScope } from '../scope.js';

export interface ScriptContext {
  scope: VariableScope;
  at(node: Node): Place;
}

/** Reads any statement or expression. */
export type NodeReader = (node: Node | null | undefined, context: ScriptContext) => Expression;
