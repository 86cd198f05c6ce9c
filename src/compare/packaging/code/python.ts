// One release can change 100 MB of Python, far more than can be parsed in good time. But a generated file has its imports
// at the top and nothing of interest below. So the top is parsed, and the rest only if a search finds something there.
import { remember } from '../../../support/collections.js';
import { type LineFinder, lineFinder } from '../../../support/text.js';
import { commentsAndStrings } from '../../../syntax/python/logical-lines.js';
import { parsePython } from '../../../syntax/python/parse.js';
import { childNodes, dottedName, type PythonNode, type SourceRange } from '../../../syntax/python/tree.js';
import { ifReadable } from '../../../syntax/unreadable.js';
import { type CodeFacts, type Scanner, unparsed } from './facts.js';
import { STANDARD_LIBRARY } from './python-stdlib.js';
import { CAPABILITIES, GATEWAYS, stringIn, usesIn } from './python-uses.js';

const anyOf = (words: string[]) => `(?:${words.join('|')})`;
const GATEWAY = anyOf(GATEWAYS);
const MEMBER = anyOf([...CAPABILITIES.keys()].flatMap((name) => name.split('.').slice(1)));
const MODULES = [...CAPABILITIES.keys(), ...GATEWAYS, 'posix', 'nt'].map((name) => name.replace(/\..*/, ''));

/** Where a generated file's imports have ended, and the text starts to differ from that of other files. */
const END_OF_TOP = /^(?:class |def |@|__all__\b)/m;
/** A module that only a reading of the whole file can judge. */
const WATCHED_MODULE = new RegExp(String.raw`\b${anyOf(MODULES)}\b`);
/** Half of a use, whose other half may be on another line: `import json, os`, `from subprocess`, `.system(`. */
const PART_OF_USE = new RegExp(String.raw`(?:import [\w., ]{0,200}|from )${WATCHED_MODULE.source}|\.${MEMBER}\w*\(`);
/** What may give a capability without an import of the file's own. As one pattern, they take twice as long to search for. */
const SUSPECTS = [
  /\b(?:eval|exec)\b/g,
  /__import__|import_module|__builtins__|getattr\b|modules\[/g,
  // `os.system`, `_utilities.os`
  new RegExp(String.raw`\.(?:${MEMBER}(?<=\b${GATEWAY}\.\w+)|${GATEWAY}\b(?<!self\.\w+))`, 'g'),
];
/** `download_url = "…`, `download_url() -> str:`. */
const LOCATION = /download_url(?:\(\)[^:\n]{0,40}:|\s*=[\s(]*["'])/g;
/** The word `import`, unless its line shows it to be prose: "$ pulumi import". In `import a` or `import a as b`, `a`. */
const IMPORT = /\bimport\b(?<![^\w\s.;:][\w. ]{0,100}import)(?:(?<=\n {0,20}import) (\w+)(?: as \w+)?(?=\r?\n))?/g;
const UTILITIES = /(?:^|\/)_utilities\.py$/;

export function pythonScanner(paths: readonly string[]): Scanner {
  const ownModules = new Set(paths.map((path) => /^(?:src\/)?([^/.]*)/.exec(path)?.[1]));
  const isForeign = (module: string) => !STANDARD_LIBRARY.has(module) && !ownModules.has(module);
  const factsOfTops = new Map<string, CodeFacts | null>();

  /** The facts of a file's top, if the rest can add none. */
  function factsOfTopAlone(path: string, bytes: Buffer): CodeFacts | null {
    // The patterns are ASCII, and latin1 is the cheapest way to a string.
    const text = bytes.toString('latin1');
    const topEnd = text.search(END_OF_TOP);
    if (topEnd < 0) return null;
    const top = bytes.toString('utf8', 0, topEnd);
    const facts = remember(factsOfTops, top, () => (WATCHED_MODULE.test(top) ? null : factsOf(top, path, isForeign)));
    if (!facts || facts.isUnparsed) return null;

    // Most docstrings have an example that imports `pulumi` and the package itself.
    const addsNothing = (module: string | undefined) =>
      module !== undefined &&
      !WATCHED_MODULE.test(module) &&
      (!isForeign(module) || facts.imports.some((known) => known.module === module));
    const imports = [...text.matchAll(IMPORT)].filter(
      ({ index, 1: module }) => index >= topEnd && !addsNothing(module),
    );
    const others = [...SUSPECTS, LOCATION].flatMap((pattern) => [...text.matchAll(pattern)]);
    const offsets = [...imports, ...others].map(({ index }) => index);
    return ifReadable(() => areAllOutsideCode(text, offsets)) ? facts : null;
  }

  return {
    isSource: (path) => path.endsWith('.py'),
    utilitiesFile: UTILITIES,
    mayHaveUses(lines) {
      const text = lines.toString('latin1');
      return [...SUSPECTS, PART_OF_USE].some((pattern) => text.search(pattern) >= 0);
    },
    scan: (path, bytes) => factsOfTopAlone(path, bytes) ?? factsOf(bytes.toString(), path, isForeign),
    withoutComments: (_, text) => ifReadable(() => withoutComments(text)) ?? text,
  };
}

/** Reads the text no further than the last offset. */
function areAllOutsideCode(text: string, offsets: number[]): boolean {
  const ranges = commentsAndStrings(text);
  let range: SourceRange | undefined = { start: 0, end: 0 };
  for (const offset of offsets.sort((a, b) => a - b)) {
    while (range && range.end <= offset) range = ranges.next().value;
    if (!range || offset < range.start) return false;
  }
  return true;
}

function factsOf(text: string, path: string, isForeign: (module: string) => boolean): CodeFacts {
  const read = (): CodeFacts => {
    const { body, error } = parsePython(text);
    const lineAt = lineFinder(text);
    const imports = new Map<string, number>();
    for (const { module, start } of body.flatMap((statement) => requiredImports(statement, false))) {
      if (isForeign(module) && !imports.has(module)) imports.set(module, lineAt(start));
    }
    return {
      uses: usesIn(body, lineAt),
      locations: body.flatMap((statement) => locationsIn(statement, path, lineAt)),
      imports: [...imports].map(([module, line]) => ({ module, line })),
      isUnparsed: error !== undefined,
    };
  };
  return ifReadable(read) ?? unparsed();
}

/** The top-level modules that are imported, except where the block that directly holds the import guards it. */
function requiredImports(node: PythonNode, isGuarded: boolean): { module: string; start: number }[] {
  if (node.type === 'Import' || node.type === 'ImportFrom') {
    const names = node.type === 'Import' ? node.names.map(({ name }) => name) : [node.module];
    const modules = names.map((name) => name.replace(/\..*/, '')).filter((module) => module !== '');
    return isGuarded ? [] : modules.map((module) => ({ module, start: node.start }));
  }
  const guarded = new Set<PythonNode>(guardedBlockOf(node));
  return childNodes(node).flatMap((child) => requiredImports(child, guarded.has(child)));
}

/** The statements that may fail, or that never run. */
function guardedBlockOf(node: PythonNode): readonly PythonNode[] {
  if (node.type === 'Try' || node.type === 'ExceptHandler') return node.body;
  if (node.type !== 'If') return [];
  return (node.test.type === 'Constant' && node.test.value === false) || asksIfTypeChecking(node.test) ? node.body : [];
}

function asksIfTypeChecking(node: PythonNode): boolean {
  const name = node.type === 'Name' || node.type === 'Attribute' ? dottedName(node) : undefined;
  return name?.endsWith('TYPE_CHECKING') ?? childNodes(node).some(asksIfTypeChecking);
}

function locationsIn(node: PythonNode, path: string, lineAt: LineFinder): CodeFacts['locations'] {
  const [name, given] = namedValueOf(node) ?? [];
  // `download_url` is an ordinary property name too, anywhere but in a request to register the package.
  const isLocation = name?.endsWith(UTILITIES.test(path) ? 'download_url' : 'plugin_download_url');
  const value = isLocation ? stringIn(given) : '';
  if (value) return [{ value, line: lineAt(node.start) }];
  return childNodes(node).flatMap((child) => locationsIn(child, path, lineAt));
}

/** The two halves of `name = value`, in any place, or of `def name(): return value`. */
function namedValueOf(node: PythonNode): [string | undefined, PythonNode | undefined] | undefined {
  if (node.type === 'Keyword') return [node.name, node.value];
  if (node.type === 'Parameter') return [node.name, node.default];
  if (node.type === 'Assign') return [node.targets.map(dottedName).at(-1), node.value];
  if (node.type !== 'FunctionDef') return undefined;
  return [node.name, node.body.find((statement) => statement.type === 'Return')?.value];
}

function withoutComments(text: string): string {
  let [code, done] = ['', 0];
  for (const { start, end } of commentsAndStrings(text)) {
    const [before, original] = [text.slice(done, start), text.slice(start, end)];
    const isDocstring = /^(?:"""|''')/.test(original) && /(?:^|\n)[ \t]*$/.test(before);
    code += before + (original.startsWith('#') || isDocstring ? original.replace(/[^\n]+/g, '') : original);
    done = end;
  }
  return code + text.slice(done);
}
