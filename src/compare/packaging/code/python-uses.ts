// Finds the capabilities that parsed Python uses, under whatever name it imported or assigned them. It follows ordinary
// code. A name that is computed, or a module that is passed to a function, is not followed.
import type { LineFinder } from '../../../support/text.js';
import { childNodes, dottedName, type PythonExpression, type PythonNode } from '../../../syntax/python/tree.js';
import { type CodeFacts, capabilitiesByName } from './facts.js';

export const CAPABILITIES = capabilitiesByName({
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
const BUILT_IN = ['eval', 'exec', '__import__'];

/** Modules that are harmless to import, but have a member in `CAPABILITIES` or can load a module that is. */
export const GATEWAYS = ['os', 'asyncio', 'urllib', 'http', 'importlib'];
const IMPORTERS = ['__import__', 'importlib.import_module'];
/** The other names that can lead to a capability. */
const STEPS = new Set([...GATEWAYS, ...IMPORTERS, 'builtins', 'getattr', 'sys', 'sys.modules']);
/** Other names for the same modules. Generated SDKs import `builtins as _builtins`. */
const USUAL_NAMES = new Map(Object.entries({ _builtins: 'builtins', __builtins__: 'builtins', posix: 'os', nt: 'os' }));

/** The entry of `CAPABILITIES` that a dotted name falls under: `os.exec` for `os.execvp`, `socket` for `socket.bind`. */
function capabilityNamed(name: string): string | undefined {
  const [module = '', member = ''] = name.split('.', 2);
  const family = /^(?:exec|fork|spawn|posix_spawn|create_subprocess)/.exec(member)?.[0] ?? member;
  return [module, `${module}.${family}`].find((entry) => CAPABILITIES.has(entry));
}

/** What a dotted name means to us, if anything: a capability, or a step towards one. */
function meaningsOf(name: string): string[] {
  const [root = '', ...members] = name.split('.');
  const usual = [USUAL_NAMES.get(root) ?? root, ...members].join('.');
  // `builtins.eval` is `eval`, and `asyncio` has all that `asyncio.subprocess` has.
  const plain = usual.replace(/^builtins\.|(?<=^asyncio)\.subprocess\b/, '');
  const meaning = capabilityNamed(plain) ?? (STEPS.has(plain) ? plain : undefined);
  return meaning ? [meaning] : [];
}

export function usesIn(body: readonly PythonNode[], lineAt: LineFinder): CodeFacts['uses'] {
  const finder = new UseFinder();
  // A function may use a name that is bound further down, so the first pass only learns the names.
  finder.find(body);
  return finder.find(body).flatMap(({ name, offset }) => {
    const capability = CAPABILITIES.get(name);
    return capability ? [{ capability, name, line: lineAt(offset) }] : [];
  });
}

/** Scopes are ignored: a name means all that any part of the file binds it to. */
class UseFinder {
  /** What each name that the file binds may mean, as in `_os` → `os`. Empty for most. */
  readonly #bound = new Map<string, string[]>();
  readonly #imported = new Set<string>();
  /** The modules of `from … import *`. */
  readonly #starred = new Set<string>();
  #found: { name: string; offset: number; isImport: boolean }[] = [];

  /** Each place where a capability enters the code, imports first. Later uses of what it gave are not listed. */
  find(body: readonly PythonNode[]): { name: string; offset: number }[] {
    this.#found = [];
    for (const statement of body) this.#visit(statement);
    return this.#found.sort((a, b) => Number(b.isImport) - Number(a.isImport) || a.offset - b.offset);
  }

  /** Gives what the node's value may be. */
  #visit(node: PythonNode): string[] {
    switch (node.type) {
      case 'Import':
      case 'ImportFrom':
        for (const alias of node.names) this.#import(node, alias);
        return [];
      case 'Name':
        return this.#bound.get(node.id) ?? this.#unbound(node);
      case 'Attribute':
        return this.#attribute(node);
      case 'Call':
        return this.#call(node);
      case 'Subscript': {
        const [owners, key] = [this.#visit(node.value), stringIn(node.slice)];
        this.#visit(node.slice);
        if (owners.includes('sys.modules')) return this.#enters(node, meaningsOf(key));
        return this.#member(node, owners, key);
      }
      case 'Assign':
        for (const target of node.targets) this.#assign(target, node.value);
        return [];
      case 'AnnAssign':
        this.#visit(node.annotation);
        return this.#assign(node.target, node.value);
      case 'NamedExpr':
        return this.#assign(node.target, node.value);
      case 'Parameter':
        if (node.annotation) this.#visit(node.annotation);
        return this.#bind(node.name, node.default ? this.#visit(node.default) : []);
      default: {
        if (node.type === 'FunctionDef' || node.type === 'ClassDef') this.#bind(node.name, []);
        const values = childNodes(node).flatMap((child) => this.#visit(child));
        // `a or b` and `a if b else c` give one of their operands.
        return node.type === 'BinOp' || node.type === 'IfExp' ? values : [];
      }
    }
  }

  #import(statement: PythonNode<'Import' | 'ImportFrom'>, { name, asname }: PythonNode<'Alias'>): void {
    const parent = statement.type === 'ImportFrom' ? statement.module : undefined;
    const meanings = meaningsOf(parent ? `${parent}.${name}` : name);
    this.#enters(statement, meanings);
    // `import os.path` binds `os`.
    const [root = ''] = name.split('.', 1);
    this.#imported.add(asname ?? root);
    if (parent && name === '*') this.#starred.add(parent);
    else if (!parent && !asname) this.#bind(root, meaningsOf(root));
    // `from ._utilities import os` passes on the module that the other file imported.
    else this.#bind(asname ?? name, parent && GATEWAYS.includes(name) ? [name] : meanings);
  }

  /** A built-in, or something from `import *`. */
  #unbound(node: PythonNode<'Name'>): string[] {
    const own = meaningsOf(node.id).filter((meaning) => STEPS.has(meaning) || BUILT_IN.includes(meaning));
    const starred = [...this.#starred].filter((module) => GATEWAYS.includes(module));
    return [...this.#enters(node, own), ...this.#member(node, starred, node.id)];
  }

  #attribute(node: PythonNode<'Attribute'>): string[] {
    const owners = this.#visit(node.value);
    // `_utilities.os` is the module that the other file imported.
    const isPassedOn = GATEWAYS.includes(node.attr) && this.#imported.has(dottedName(node.value) ?? '');
    const assigned = isPassedOn ? [node.attr] : this.#bound.get(dottedName(node) ?? '');
    return [...this.#member(node, owners, node.attr), ...(assigned ?? [])];
  }

  #call(node: PythonNode<'Call'>): string[] {
    const { func, args, keywords } = node;
    // A method or a parameter called `exec` does not hide the built-in from the rest of the file.
    const isBuiltIn = func.type === 'Name' && BUILT_IN.includes(func.id);
    const callees = isBuiltIn ? this.#unbound(func) : this.#visit(func);
    const [owners = []] = [...args, ...keywords].map((argument) => this.#visit(argument));
    if (callees.includes('getattr')) return this.#member(node, owners, stringIn(args[1]));
    if (!callees.some((callee) => IMPORTERS.includes(callee))) return [];
    const module = stringIn(args[0] ?? keywords.find(({ name }) => name === 'name')?.value);
    // `__import__("os.path")` gives `os`.
    return [...this.#enters(node, meaningsOf(module)), ...meaningsOf(module.replace(/\..*/, ''))];
  }

  #member(node: PythonNode, owners: string[], name: string): string[] {
    const steps = owners.filter((owner) => !CAPABILITIES.has(owner));
    return this.#enters(node, [...new Set(steps.flatMap((owner) => meaningsOf(`${owner}.${name}`)))]);
  }

  #assign(target: PythonExpression, value: PythonExpression | undefined): string[] {
    if ('elements' in target && value && 'elements' in value && target.elements.length === value.elements.length) {
      for (const [index, element] of target.elements.entries()) this.#assign(element, value.elements[index]);
      return [];
    }
    const values = value ? this.#visit(value) : [];
    const name = dottedName(target);
    return name ? this.#bind(name, values) : this.#visit(target);
  }

  #bind(name: string, values: string[]): string[] {
    this.#bound.set(name, [...new Set([...(this.#bound.get(name) ?? []), ...values])]);
    return values;
  }

  /** Records the capabilities among `meanings`, and gives them all back. */
  #enters({ type, start }: PythonNode, meanings: string[]): string[] {
    for (const name of meanings) {
      if (CAPABILITIES.has(name)) this.#found.push({ name, offset: start, isImport: type.startsWith('Import') });
    }
    return meanings;
  }
}

/** Empty for anything but a string literal. */
export function stringIn(node: PythonNode | undefined): string {
  return node?.type === 'Constant' && typeof node.value === 'string' ? node.value : '';
}
