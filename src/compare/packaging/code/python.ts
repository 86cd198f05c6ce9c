import { copyString, lineFinder } from '../../../support/text.js';
import { type CodeFacts, type Language, noFacts, powersByName } from './facts.js';
import { STANDARD_LIBRARY } from './python-stdlib.js';

// A parser reads about 3 MB of Python a second, and one release can change 100 MB. So this searches the raw text, and
// asks of each match whether it stands in code.

const POWERS = powersByName({
  process: [
    ...['subprocess', 'pty', 'multiprocessing', 'os.system', 'os.popen', 'os.fork', 'os.startfile', 'os.exec'],
    ...['os.spawn', 'os.posix_spawn', 'asyncio.create_subprocess'],
  ],
  network: [
    ...['socket', 'urllib.request', 'http.client', 'ftplib', 'smtplib', 'telnetlib', 'xmlrpc', 'requests', 'httpx'],
    ...['urllib3', 'aiohttp', 'asyncio.open_connection'],
  ],
  evaluation: ['eval', 'exec', '__import__', 'ctypes', 'marshal', 'runpy'],
});

const CALL =
  /\b(?:os\.(?:system|popen|fork|startfile|exec|spawn|posix_spawn)|asyncio\.(?:create_subprocess|open_connection)|urllib\.request|eval\b|exec\b|__import__)(?=[\w.]{0,20}[ \t]*\()|\bimport_module\(\s*["']([\w.]+)/g;
const IMPORT = /import\b[ \t]*(?:\([\w\s,]{0,2000}\)|(?:[\w.,* \t]|\\\r?\n){1,2000})/g;
const LOCATION = /download_url(?:\(\)[^:\n]{0,40}:\s*return |\s*=\s*)["']([^"'\n]+)["']/g;
const GUARD = /^(?:try\s*:|except\b|if .*\bTYPE_CHECKING\b|(?:el)?if False\b)/;

/** `paths` are all the package's files, which tell its own modules from those that it imports. */
export function python(paths: readonly string[]): Language {
  const readImport = importReader(paths);
  return {
    isSource: (path) => path.endsWith('.py'),
    // Python's syntax is ASCII, and latin1 is the cheapest way to a string.
    scan: (path, bytes) => scan(path, bytes.toString('latin1'), readImport),
    withoutComments: (_, text) => withoutComments(text),
  };
}

function scan(path: string, text: string, readImport: ImportReader): CodeFacts {
  const facts = noFacts();
  const lineAt = lineFinder(text);
  const use = (name: string, offset: number) => {
    const power = POWERS.get(name);
    if (power) facts.uses.push({ power, name, line: lineAt(offset) });
  };

  const inCode = codeFinder(text);
  const seen = new Set<string>();
  for (const { index, 0: statement } of text.matchAll(IMPORT)) {
    const before = text.slice(Math.max(0, index - 200), index);
    for (const { module, powerful, foreign } of readImport(before.slice(before.lastIndexOf('\n') + 1), statement)) {
      if (powerful && inCode(index)) use(powerful, index);
      if (foreign && !seen.has(module) && inCode(index) && !isGuarded(text, index)) {
        seen.add(module);
        facts.imports.push({ module, line: lineAt(index) });
      }
    }
  }

  for (const { 0: name, 1: imported, index } of text.matchAll(CALL)) {
    const isMethod = /(?:\bdef\s+|(?<!builtins_*)\.)$/.test(text.slice(Math.max(0, index - 16), index));
    if (imported ? inCode(index) : !isMethod && inCode(index)) use(powerfulPrefix(imported ?? name) ?? '', index);
  }
  for (const { 1: value = '', index } of text.matchAll(LOCATION)) {
    // `download_url` is an ordinary property name too, anywhere but in a request to register the package.
    const isPlugin = text.endsWith('plugin_', index) || path.endsWith('_utilities.py');
    if (isPlugin && inCode(index)) facts.locations.push({ value, line: lineAt(index) });
  }
  return facts;
}

function powerfulPrefix(name: string): string | undefined {
  const [module = '', member = ''] = name.split('.', 2);
  const family = /^(?:exec|spawn|posix_spawn|create_subprocess)/.exec(member)?.[0] ?? member;
  return [module, `${module}.${family}`].find((prefix) => POWERS.has(prefix));
}

interface Imported {
  module: string;
  powerful: string | undefined;
  foreign: boolean;
}

/** Takes a match of `IMPORT` and what precedes it on its line, and gives the imports in it that matter. */
type ImportReader = (lead: string, statement: string) => Imported[];

function importReader(paths: readonly string[]): ImportReader {
  const ownModules = new Set(paths.map((path) => /^(?:src\/)?([^/.]*)/.exec(path)?.[1]));
  const read: ImportReader = (lead, statement) => {
    const opening = /(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?$/.exec(lead);
    const parent = opening?.[1];
    if (!opening || parent?.startsWith('.')) return [];
    const members = statement
      .slice('import'.length)
      .split(',')
      .flatMap((item) => /[\w.*]+/.exec(item) ?? []);
    return members.flatMap((member) => {
      const name = parent ? `${parent}.${member}` : member;
      const [module = ''] = name.split('.', 1);
      const [powerful, foreign] = [powerfulPrefix(name), !STANDARD_LIBRARY.has(module) && !ownModules.has(module)];
      return powerful || foreign ? [{ module, powerful, foreign }] : [];
    });
  };
  // Generated files all open with the same imports.
  const known = new Map<string, Imported[]>();
  return (lead, statement) => {
    let imported = known.get(lead + statement);
    if (!imported) {
      const [ownLead, ownStatement] = [copyString(lead), copyString(statement)];
      imported = read(ownLead, ownStatement);
      known.set(ownLead + ownStatement, imported);
    }
    return imported;
  };
}

/** Whether the block that directly holds an import lets it fail, or never runs. */
function isGuarded(text: string, offset: number): boolean {
  const lines = text.slice(Math.max(0, offset - 2000), offset + 1).split('\n');
  const own = lines.pop() ?? '';
  const opener = lines.findLast((line) => /^\s*[^\s#]/.test(line) && line.search(/\S/) < own.search(/\S/));
  return GUARD.test(own.trimStart()) || GUARD.test(opener?.trimStart() ?? '');
}

interface Span {
  start: number;
  end: number;
}

/** Comments and string literals, in order. */
function* inertSpans(text: string): Generator<Span> {
  const opening = /#|"(?:"")?|'(?:'')?/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const { 0: mark, index: start } = match;
    const closing = mark === '#' ? '\n' : mark;
    let end = text.indexOf(closing, start + mark.length);
    while (mark !== '#' && end >= 0 && isEscaped(text, end)) end = text.indexOf(closing, end + 1);
    opening.lastIndex = end < 0 ? text.length : end + closing.length;
    yield { start, end: opening.lastIndex };
  }
}

function isEscaped(text: string, offset: number): boolean {
  let start = offset;
  while (text[start - 1] === '\\') start--;
  return (offset - start) % 2 === 1;
}

/** Tells whether an offset stands in code. Asked in rising order, it reads the text once, and no further than needed. */
function codeFinder(text: string): (offset: number) => boolean {
  let spans = inertSpans(text);
  let span: Span | undefined = { start: 0, end: 0 };
  let asked = 0;
  return (offset) => {
    if (offset < asked) [spans, span] = [inertSpans(text), { start: 0, end: 0 }];
    asked = offset;
    while (span && span.end <= offset) span = spans.next().value;
    if (!span || offset < span.start) return true;
    // What stands between the braces of an f-string is code.
    const isFormatted = /\b(?:fr?|rf)["']$/i.test(text.slice(Math.max(0, span.start - 3), span.start + 1));
    return isFormatted && /\{[^{}]*$/.test(text.slice(Math.max(span.start, offset - 200), offset));
  };
}

function withoutComments(text: string): string {
  let [code, done] = ['', 0];
  for (const { start, end } of inertSpans(text)) {
    const isDocstring =
      /^("""|''')/.test(text.slice(start, start + 3)) && /(?:^|\n)[ \t]*$/.test(text.slice(done, start));
    const original = text.slice(start, end);
    code += text.slice(done, start) + (text[start] === '#' || isDocstring ? original.replace(/[^\n]+/g, '') : original);
    done = end;
  }
  return code + text.slice(done);
}
