// Holds the parser against the `ast` module of the python3 on PATH.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parsePython } from '../../../src/syntax/python/parse.js';
import { childNodes } from '../../../src/syntax/python/tree.js';

const SCRIPT = fileURLToPath(new URL('cpython.py', import.meta.url));
const PARTS = new Set(['Keyword', 'Entry', 'Loop', 'Parameter', 'Alias', 'WithItem', 'ExceptHandler', 'MatchCase']);
const COMPARISONS = new Set(['<', '>', '==', '>=', '<=', '!=', 'in', 'not in', 'is', 'is not']);

export const python = (code) => execFileSync('python3', ['-c', code], { encoding: 'utf8' }).trim();

/** For each source, `ours` and `theirs` are `{ line }` for an error, or else `{ nodes }`. */
export function referee(sources) {
  const answers = execFileSync('python3', [SCRIPT], { input: JSON.stringify(sources), maxBuffer: 2 ** 30 });
  return JSON.parse(answers.toString()).map((theirs, index) => {
    const source = sources[index];
    const { body, error } = parsePython(source);
    return { source, theirs, ours: error ?? { nodes: nodesOf(body) } };
  });
}

function nodesOf(body) {
  const nodes = [];
  const visit = (node, parent) => {
    const isStatement = !parent || isBlockOf(parent, node);
    if (isStatement) nodes.push(`${node.type} ${node.start}`);
    else if (!PARTS.has(node.type) && !continuesIn(parent, node)) nodes.push(`${node.type} ${node.start}-${node.end}`);
    for (const child of comparedChildren(node)) visit(child, node);
  };
  for (const statement of body) visit(statement, undefined);
  return nodes.sort();
}

function isBlockOf({ body, orelse, finalbody }, node) {
  return [body, orelse, finalbody].some((block) => Array.isArray(block) && block.includes(node));
}

function comparedChildren(node) {
  if (node.type === 'JoinedStr') return [];
  if (node.type === 'MatchCase') return childNodes({ ...node, captures: [], values: [] });
  return childNodes(node.type === 'ExceptHandler' ? { ...node, target: undefined } : node);
}

/** Python has one node for all of `a or b or c`, and for `a < b < c`. */
function continuesIn(parent, node) {
  if (parent.type !== 'BinOp' || node.type !== 'BinOp' || parent.start !== node.start) return false;
  return COMPARISONS.has(node.op) ? COMPARISONS.has(parent.op) : /and|or/.test(node.op) && node.op === parent.op;
}
