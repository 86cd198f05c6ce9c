// What Python refuses when it compiles a module: a syntax error, or a name that is given twice.
import { lineFinder } from '../../support/text.js';
import { type PythonModule, parsePython } from './parse.js';
import { childNodes, type PythonNode } from './tree.js';

/** A generator repeats a name when a property is called like one of its own parameters, such as `resource_name`. */
export function compilePython(source: string): PythonModule {
  const parsed = parsePython(source);
  if (parsed.error) return parsed;
  const pending: PythonNode[] = parsed.body.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    const seen = new Set<string>();
    for (const { name, start } of argumentsOf(node)) {
      if (name === undefined) continue;
      if (seen.has(name)) {
        return { ...parsed, error: { line: lineFinder(source)(start), message: `the argument ${name} is repeated` } };
      }
      seen.add(name);
    }
    for (const child of childNodes(node).reverse()) pending.push(child);
  }
  return parsed;
}

function argumentsOf(node: PythonNode): readonly PythonNode<'Parameter' | 'Keyword'>[] {
  if (node.type === 'FunctionDef' || node.type === 'Lambda') return node.parameters;
  return node.type === 'Call' || node.type === 'ClassDef' ? node.keywords : [];
}
