import {
  type Argument,
  type CallExpression,
  type Expression,
  type NewExpression,
  type Node,
  Visitor,
} from 'oxc-parser';
import { lineFinder } from '../../../support/text.js';
import { parseScript } from '../../../syntax/typescript/parse.js';
import { type Capability, type CodeFacts, capabilitiesByName, noFacts, type Scanner, unparsed } from './facts.js';

const MODULES = capabilitiesByName({
  process: ['child_process', 'cluster', 'worker_threads', 'execa', 'shelljs', 'cross-spawn'],
  network: ['net', 'tls', 'dgram', 'dns', 'http', 'https', 'http2', 'undici', 'axios', 'node-fetch', 'got', 'ws'],
  evaluation: ['vm', 'inspector'],
});
const GLOBALS = capabilitiesByName({
  process: ['process.binding'],
  network: ['fetch', 'WebSocket', 'XMLHttpRequest'],
  evaluation: ['eval', 'Function', 'process.dlopen'],
});
const LOADER = /(?:^|\.)(?:require|getBuiltinModule)$/;
const LOCATION_KEY = /^(?:pluginDownloadURL|downloadUrl)$/;

const LONGEST_MODULE = 64;
const COMMENT = '/[*/]|<!--';
/** What can stand between a name and its call, as in `(0, a["name"])(…)`. */
const CLOSERS = String.raw`["'\x60\]\s]*`;

/** An escape can spell a name: in an identifier (`r\u0065quire`), or in a string that is a name so far (`"child\_process"`). */
const ESCAPE = new RegExp(String.raw`\\(?:u|(?<=["'\x60][\w:.]{0,${LONGEST_MODULE}}\\)[\w:./\s])`);

/** Matches, in code or in a comment, wherever the parser might find something. */
const SUSPECT = new RegExp(
  [
    // require("net"), from "node:net"
    String.raw`\b(?:require|import|from)\s*(?:\(\s*)?["'](?:node:)?(?:${[...MODULES.keys()].join('|')})["'/]`,
    // require(name)
    String.raw`\b(?:require|import)\s*\((?!["'][\w@./-]+["']\))`,
    // require?.(…), import/**/(…), (0, require)
    String.raw`\b(?:require|import|from)${CLOSERS}(?:\?\.|${COMMENT})|\brequire["'\x60\s]*[\])]`,
    // eval(…), process["binding"](…)
    String.raw`\b(?:${[...GLOBALS.keys(), 'getBuiltinModule'].map(lastName).join('|')})${CLOSERS}(?:[()]|\?\.|${COMMENT})`,
    // pluginDownloadURL: "…", setDownloadUrl("…")
    String.raw`(?:pluginDownloadURL|ownloadUrl)${CLOSERS}(?:[:=(][\s(]*["'\x60]|[:=(\s]*(?:${COMMENT}))`,
  ].join('|'),
);

function lastName(chain: string): string {
  return chain.slice(chain.lastIndexOf('.') + 1);
}

const MARKS = [...Buffer.from('()"\'`')];

export const javascriptScanner: Scanner = {
  isSource: (path) => /\.[cm]?js$|(?<!\.d)\.[cm]?ts$/.test(path),
  utilitiesFile: /(?:^|\/)utilities\.js$/,
  mayHaveUses: isSuspect,
  scan,
  withoutComments,
};

/** Every match ends at a bracket or soon after a quote, so the search can skip the inline source map after the last. */
function isSuspect(bytes: Buffer): boolean {
  const lastMark = Math.max(...MARKS.map((mark) => bytes.lastIndexOf(mark)));
  const text = bytes.toString('utf8', 0, lastMark + LONGEST_MODULE);
  // As one pattern they take twice as long, since the search can skip no further than the shortest match.
  return SUSPECT.test(text) || ESCAPE.test(text);
}

function scan(path: string, bytes: Buffer): CodeFacts {
  const facts = noFacts();
  if (!isSuspect(bytes)) return facts;
  const text = bytes.toString();
  const parsed = parseScript(path, text, { sourceType: 'unambiguous' });
  if (!parsed || (parsed.errors.length > 0 && parsed.program.body.length === 0)) return unparsed();
  const { program } = parsed;

  const lineAt = lineFinder(text);
  const use = (capability: Capability | undefined, name: string, { start }: Node) => {
    if (capability) facts.uses.push({ capability, name, line: lineAt(start) });
  };
  const load = (source: Argument | null | undefined) => {
    if (!source) return;
    const module = literalOf(source)?.replace(/^node:|\/.*/g, '');
    if (module === undefined) use('evaluation', 'a computed import', source);
    else use(MODULES.get(module), module, source);
  };
  const locate = (node: Argument | undefined) => {
    const value = node && literalOf(node);
    if (value) facts.locations.push({ value, line: lineAt(node.start) });
  };
  // A provider may have a resource of its own called `Function`, or a function called `fetch`.
  const declared = new Set(program.body.flatMap(declaredNames));
  const call = (node: CallExpression | NewExpression) => {
    const name = nameOf(node.callee).replace(/^(?:globalThis|global|window)\./, '');
    if (LOADER.test(name)) load(node.arguments[0]);
    else if (name.endsWith('.setDownloadUrl')) locate(node.arguments[0]);
    else if (!declared.has(nameOf(node.callee))) use(GLOBALS.get(name), name, node);
  };

  const visitor = new Visitor({
    CallExpression: call,
    NewExpression: call,
    ImportExpression: ({ source }) => load(source),
    ImportDeclaration: ({ source, importKind }) => load(importKind === 'type' ? null : source),
    ExportAllDeclaration: ({ source }) => load(source),
    ExportNamedDeclaration: ({ source }) => load(source),
    AssignmentExpression({ left, right }) {
      if (left.type === 'MemberExpression' && nameOf(left).endsWith('.pluginDownloadURL')) locate(right);
    },
    ObjectExpression({ properties }) {
      for (const property of properties) {
        if (property.type !== 'Property') continue;
        const key = property.key.type === 'Identifier' ? property.key.name : literalOf(property.key);
        // `downloadUrl` is an ordinary property name too, anywhere but in a request to register the package.
        if (LOCATION_KEY.test(key ?? '') && (key !== 'downloadUrl' || path.endsWith('utilities.js')))
          locate(property.value);
      }
    },
  });
  try {
    visitor.visit(program);
  } catch (error) {
    // Nested too deeply to walk.
    if (error instanceof RangeError) return unparsed();
    throw error;
  }
  return facts;
}

function withoutComments(path: string, text: string): string {
  let [code, done] = ['', 0];
  for (const { start, end } of parseScript(path, text, { sourceType: 'unambiguous' })?.comments ?? []) {
    code += text.slice(done, start) + text.slice(start, end).replace(/[^\n]+/g, ' ');
    done = end;
  }
  return code + text.slice(done);
}

function declaredNames(node: Node): string[] {
  if (node.type === 'ExportNamedDeclaration' && node.declaration) return declaredNames(node.declaration);
  if (node.type === 'ImportDeclaration') return node.specifiers.map(({ local }) => local.name);
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => declaredNames(id));
  if (node.type === 'ClassDeclaration' || node.type === 'FunctionDeclaration') return node.id ? [node.id.name] : [];
  return node.type === 'Identifier' ? [node.name] : [];
}

function literalOf(node: Node): string | undefined {
  if (node.type === 'TemplateLiteral' && node.expressions.length === 0)
    return node.quasis[0]?.value.cooked ?? undefined;
  return node.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

/** `a.b.c` for a chain of names, seeing through `(0, f)` and `a["b"]`. Anything else is `?`. */
function nameOf(node: Expression): string {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'SequenceExpression') return nameOf(node.expressions.at(-1) ?? node);
  if (node.type !== 'MemberExpression') return '?';
  return `${nameOf(node.object)}.${node.computed ? (literalOf(node.property) ?? '?') : node.property.name}`;
}
