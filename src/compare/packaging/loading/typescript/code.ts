// The modules that JavaScript is certain to ask for.
import type { Node, Program } from 'oxc-parser';
import { nameOf, walk } from '../../../../syntax/typescript/syntax.js';

/** What may never run, or may catch a failure. */
const UNCERTAIN = /Function|^(?:If|Try|Switch|While|For\w*)Statement$|^(?:Conditional|Logical)Expression$|^ClassBody$/;

export function requiredSpecifiersIn(program: Program): { specifier: string; start: number }[] {
  const required: { specifier: string; start: number }[] = [];
  const add = (source: Node | null | undefined) => {
    if (source?.type === 'Literal') required.push({ specifier: String(source.value), start: source.start });
  };
  const visit = (node: Node): 'skip' | undefined => {
    if ('source' in node && node.type.endsWith('Declaration')) add(node.source);
    if (node.type === 'CallExpression' && nameOf(node.callee) === 'require') add(node.arguments[0]);
    const body = deferredBodyOf(node);
    if (body) walk(body, visit);
    return body || UNCERTAIN.test(node.type) ? 'skip' : undefined;
  };
  walk(program, visit);
  return required;
}

/** A generated SDK loads each resource when it is first named, and reads its own version in `getVersion`. */
function deferredBodyOf(node: Node): Node | null | undefined {
  if (node.type === 'FunctionDeclaration') return node.id?.name === 'getVersion' ? node.body : undefined;
  const load =
    node.type === 'CallExpression' && nameOf(node.callee).endsWith('.lazyLoad') ? node.arguments[2] : undefined;
  return load?.type === 'ArrowFunctionExpression' ? load.body : undefined;
}
