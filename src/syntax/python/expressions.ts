// Questions about a parsed expression.
import { childNodes, type PythonExpression, type PythonNode } from './tree.js';

/** The value of a string, a number with its sign, a boolean or `None`. Undefined for anything else. */
export function literalOf(expression: PythonExpression): string | number | boolean | null | undefined {
  if (expression.type === 'Constant') return expression.value;
  if (expression.type !== 'UnaryOp' || (expression.op !== '-' && expression.op !== '+')) return undefined;
  const number = literalOf(expression.operand);
  return typeof number === 'number' ? Number(expression.op + number) : undefined;
}

/** Every string in the node, in order. */
export function stringsIn(node: PythonNode | undefined): string[] {
  if (node?.type !== 'Constant') return node ? childNodes(node).flatMap(stringsIn) : [];
  return typeof node.value === 'string' ? [node.value] : [];
}

/** `a`, `b` and `c` in `a or b or c`. An expression without the operator is its own only operand. */
export function operandsOf(expression: PythonExpression, operator: string): PythonExpression[] {
  if (expression.type !== 'BinOp' || expression.op !== operator) return [expression];
  return [...operandsOf(expression.left, operator), ...operandsOf(expression.right, operator)];
}

/** `str` and `int` in `Mapping[str, int]`. None for what is no subscript. */
export function subscriptsOf(expression: PythonExpression): readonly PythonExpression[] {
  if (expression.type !== 'Subscript') return [];
  return expression.slice.type === 'Tuple' ? expression.slice.elements : [expression.slice];
}
