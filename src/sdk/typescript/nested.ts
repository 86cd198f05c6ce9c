// types/input.d.ts and types/output.d.ts hold every module's nested types, in up to 50 MB. They are cut into
// interfaces without parsing, so that only those that differ need be parsed.
import type { Node } from 'oxc-parser';
import type { Side } from '../../report/report.js';
import { moduleName, nameOf, parse, sourceOf } from '../../syntax/typescript/syntax.js';
import { UnreadableSource } from '../../syntax/unreadable.js';
import type { Members } from '../model.js';
import { readMembers, type Scope } from './annotations.js';

interface InterfaceSpan {
  module: string;
  name: string;
  start: number;
  end: number;
}

const MAX_NAME = 1000;
const MAX_NAMESPACES = 20;

/** One thing that the generator writes between interfaces, or the opening of an interface. */
const GENERATED =
  /\s*(?:(?:export )?(?:declare )?(?:(interface|namespace) (\w+) \{|function \w+ProvideDefaults\([^;\n]*;)|(\})|\/\*[\s\S]*?\*\/|\/\/.*|import [^;\n]*;|export \{\};|$)/y;

export function locateInterfaces(text: string): InterfaceSpan[] {
  return locateByLayout(text) ?? locateByParsing(parse(text, 'dts').body, [], text);
}

/** Relies on each interface closing at its own indentation. Null for a file that holds anything unexpected. */
function locateByLayout(text: string): InterfaceSpan[] | null {
  const spans: InterfaceSpan[] = [];
  const namespaces: string[] = [];
  let [module, indentation] = ['', '\n'];
  GENERATED.lastIndex = 0;
  while (GENERATED.lastIndex < text.length) {
    const match = GENERATED.exec(text);
    if (!match) return null;
    const [, keyword, name = '', closing] = match;
    if (keyword === 'interface') {
      const opened = GENERATED.lastIndex;
      // Braces are rare and line breaks are not, so this is several times faster than a search for the whole closer.
      let closed = text.indexOf('}', opened);
      while (closed !== -1 && !text.endsWith(indentation, closed)) closed = text.indexOf('}', closed + 1);
      if (closed === -1) return null;
      GENERATED.lastIndex = closed + 1;
      spans.push({ module, name, start: opened - `interface ${name} {`.length, end: GENERATED.lastIndex });
    } else if (keyword || closing) {
      if (keyword) namespaces.push(name);
      else if (namespaces.pop() === undefined) return null;
      if (namespaces.length > MAX_NAMESPACES) return null;
      module = moduleName(namespaces);
      indentation = `\n${'    '.repeat(namespaces.length)}`;
    }
  }
  // An interface that closes at another indentation has swallowed the next one.
  const isComplete = namespaces.length === 0 && spans.length === (text.match(/interface \w+ \{/g)?.length ?? 0);
  return isComplete ? spans : null;
}

function locateByParsing(statements: Node[], namespaces: string[], text: string): InterfaceSpan[] {
  return statements.flatMap((statement) => {
    const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    if (!node || node.type === 'ImportDeclaration' || node.type === 'TSDeclareFunction') return [];
    if (node.type === 'TSModuleDeclaration') {
      return locateByParsing(node.body?.body ?? [], [...namespaces, ...nameOf(node.id).split('.')], text);
    }
    if (node.type === 'TSInterfaceDeclaration') {
      return [{ module: moduleName(namespaces), name: node.id.name, start: node.start, end: node.end }];
    }
    throw new UnreadableSource(`"${sourceOf(node, text).slice(0, 40)}" is not an interface`);
  });
}

/** Hardly any output type has such a name, so the bytes are searched as they are. */
export function interfacesNamedArgs(bytes: Buffer = Buffer.alloc(0)): Set<string> {
  const names = new Set<string>();
  for (let at = bytes.indexOf('Args '); at !== -1; at = bytes.indexOf('Args ', at + 1)) {
    const stem = /interface (\w+)$/.exec(bytes.toString('latin1', Math.max(0, at - MAX_NAME), at))?.[1];
    if (stem) names.add(`${stem}Args`);
  }
  return names;
}

/** The members of the interface that is the scope's whole text, and what else it declares. */
export function readInterface(side: Side, scope: Scope): { members: Members; unread: string[] } {
  const [node, ...others] = parse(scope.text, 'dts').body;
  if (node?.type !== 'TSInterfaceDeclaration' || others.length > 0) throw new UnreadableSource('unexpected layout');
  const unread = [...node.extends, ...node.body.body.filter(({ type }) => type !== 'TSPropertySignature')];
  return {
    members: readMembers(node.body, side, scope),
    unread: [unread.map((part) => sourceOf(part, scope.text)).join()],
  };
}
