// types/input.js gives nested types their defaults, each in a function of its own. They are located without parsing,
// so that only those that differ need be parsed.
import type { Node } from 'oxc-parser';
import { moduleName, nameOf, parse, walk } from '../../syntax/typescript/syntax.js';
import { essenceOf, IMPORT, STRING_OVER_LINES } from './shortcuts/boilerplate.js';

/** Each function's source, by module and then the lower-cased name of the interface: `remote connectionargs`. */
type Functions = Map<string, string>;

const MAX_NAMESPACES = 20;

/** A function, the opening or the end of a namespace, or a line that can hold neither and opens nothing. */
const GENERATED = new RegExp(
  String.raw`\s*(?:${[
    String.raw`function (\w+)ProvideDefaults\(val\) \{`,
    String.raw`\(function \((\w+)\) \{`,
    String.raw`(\})\)\(\w+ (?:= [\w.]+ )?\|\| \((?:[\w.]+ = ){1,2}\{\}\)\);`,
    String.raw`(?:var|let) \w+;|(?:\w+\.\w+ = )+(?:void 0|\w+);|${IMPORT}`,
    String.raw`/\*\*/|//.*|"use strict";|Object\.defineProperty\(exports, "__esModule", \{ value: true \}\);|$`,
  ].join('|')})`,
  'y',
);

export function locateDefaults(source: string): Functions {
  if (!source.includes('ProvideDefaults')) return new Map();
  const code = essenceOf(source);
  return locateByLayout(code) ?? locateByParsing(code);
}

/** Relies on each function closing at its own indentation. Null for a file that holds anything unexpected. */
function locateByLayout(code: string): Functions | null {
  if (STRING_OVER_LINES.test(code)) return null;
  const functions: Functions = new Map();
  const namespaces: string[] = [];
  GENERATED.lastIndex = 0;
  while (GENERATED.lastIndex < code.length) {
    const match = GENERATED.exec(code);
    if (!match) return null;
    const [taken, type, namespace, closing] = match;
    if (type) {
      const closer = `\n${'    '.repeat(namespaces.length)}}`;
      const closed = code.indexOf(closer, GENERATED.lastIndex);
      if (closed === -1 || /\bfunction\b|\/\*/.test(code.slice(GENERATED.lastIndex, closed))) return null;
      GENERATED.lastIndex = closed + closer.length;
      functions.set(keyOf(namespaces, type), code.slice(match.index + taken.indexOf('function'), GENERATED.lastIndex));
    } else if (namespace) {
      if (namespaces.push(namespace) > MAX_NAMESPACES) return null;
    } else if (closing && namespaces.pop() === undefined) return null;
  }
  return namespaces.length === 0 ? functions : null;
}

function locateByParsing(code: string): Functions {
  const functions: Functions = new Map();
  const visit = (root: Node, namespaces: string[]) =>
    walk(root, (node) => {
      // A namespace compiles to a function that is called at once, with the namespace's name for its parameter.
      if (node.type === 'FunctionExpression' && node.body) {
        visit(node.body, [...namespaces, nameOf(node.params[0])]);
        return 'skip';
      }
      const type = node.type === 'FunctionDeclaration' && /^(.+)ProvideDefaults$/.exec(nameOf(node.id))?.[1];
      if (!type) return undefined;
      functions.set(keyOf(namespaces, type), code.slice(node.start, node.end));
      return 'skip';
    });
  visit(parse(code, 'js'), []);
  return functions;
}

/** The compiler numbers a namespace whose name is taken. */
function keyOf(namespaces: string[], type: string): string {
  return `${moduleName(namespaces.map((name) => name.replace(/_\d+$/, '')))} ${type.toLowerCase()}`;
}
