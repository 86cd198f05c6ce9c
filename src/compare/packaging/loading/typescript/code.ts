// Whether JavaScript is valid, and which modules it asks for.
import { compileFunction } from 'node:vm';
import type { Node, Program } from 'oxc-parser';
import { nameOf, walk } from '../../../../syntax/typescript/syntax.js';

/** Asks Node's own parser, as `require` would. The function that it gives is dropped, and never run. */
export function isValidCommonJs(text: string): boolean {
  try {
    compileFunction(text);
    return true;
  } catch {
    return false;
  }
}

/** `"./box"`, `'..'`. */
const RELATIVE_PATH = /["'`](\.\.?(?:\/[^"'`\n]*)?)["'`]/g;

/** Every string that looks like a relative specifier. On a line that is indented or a comment, it may never be loaded. */
export function specifiersIn(text: string): { specifier: string; isCertain: boolean }[] {
  return text.split('\n').flatMap((line) => {
    const found = line.startsWith('//# ') ? null : line.match(RELATIVE_PATH);
    return found?.map((quoted) => ({ specifier: quoted.slice(1, -1), isCertain: !/^[ \t/]/.test(line) })) ?? [];
  });
}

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
