// Which of a Python package's own files an import statement needs.
import { posix } from 'node:path';
import { foldersOf } from '../../../../sdk/layout.js';
import { once } from '../../../../sdk/once.js';
import { remember } from '../../../../support/collections.js';
import { dottedName, type PythonStatement } from '../../../../syntax/python/tree.js';
import type { Release } from '../../../release.js';
import type { Fault } from '../modules.js';

export interface ImportStatement {
  /** With its leading dots: `..a.b`. */
  module: string;
  /** What `from module import` names. */
  names: string[];
  start: number;
}

/** `from .a import b, c`, also in brackets; `import a.b`; `lazy_import('a.b')`. A BOM may come first. */
const IMPORT =
  /^(?:\xef\xbb\xbf)?([ \t]*)(?:from +([\w.]+) +import +(\([\w\s,]*|[\w ,*]*)|import +([\w., ]+))|(?:lazy_import|import_module)\(['"]([\w.]+)['"]/gm;
const ALIAS = / as +\w+/g;

/** Every line that looks like an import. One that is indented may be guarded, or be an example in a docstring. */
export function importLinesIn(text: string): (ImportStatement & { isCertain: boolean })[] {
  return [...text.matchAll(IMPORT)].flatMap(
    ({ 0: line, 1: indentation, 2: from, 3: names, 4: plain, 5: late, index }) => {
      const wordsOf = (list = '') => list.replace(ALIAS, '').match(/[\w.]+|\*/g) ?? [];
      const isCertain = indentation === '' || line.startsWith('lazy_import');
      return wordsOf(from ?? plain ?? late).map((module) => ({
        module,
        names: wordsOf(names),
        start: index,
        isCertain,
      }));
    },
  );
}

/** The imports that run whenever the module is loaded. */
export function certainImportsIn(body: readonly PythonStatement[]): ImportStatement[] {
  return body.flatMap((statement): ImportStatement[] => {
    const { start } = statement;
    switch (statement.type) {
      case 'Import':
        return statement.names.map(({ name }) => ({ module: name, names: [], start }));
      case 'ImportFrom':
        return [{ module: statement.module, names: statement.names.map(({ name }) => name), start }];
      case 'If':
        return dottedName(statement.test)?.endsWith('TYPE_CHECKING') ? certainImportsIn(statement.orelse) : [];
      case 'Assign': {
        // It puts off running the module, but looks for it at once.
        const { value } = statement;
        const [name] = value.type === 'Call' && dottedName(value.func)?.endsWith('lazy_import') ? value.args : [];
        return name?.type === 'Constant' ? [{ module: String(name.value), names: [], start }] : [];
      }
      default:
        return [];
    }
  });
}

/** `fast.cpython-312-x86_64-linux-gnu.so`, or the source from which installing builds such a file. */
const COMPILED = /^((?:.*\/)?\w+)\.(?:[^/]*\.)?(?:so|pyd|pyc|pyx|c|cpp)$/;
/** What gives a module names that its text does not spell. */
const DYNAMIC = /\b(?:__getattr__|globals\(|sys\.modules\[|__path__)/;
/** `pulumi_aws`, `src/pulumi_aws`. */
const TOP_FOLDER = /^(?:src\/)?[^/]+/;

export function importResolver({ files, tree }: Release) {
  const folders = once(() => foldersOf(tree.paths));
  const compiled = once(() => new Set(tree.paths.map((path) => COMPILED.exec(path)?.[1])));
  const textOf = (path: string) => tree.read(path)?.toString('latin1') ?? '';
  const fileOf = (stem: string) => [`${stem}/__init__.py`, `${stem}.py`].find((path) => files.has(path));
  const exists = (stem: string) => fileOf(stem) !== undefined || folders().has(stem) || compiled().has(stem);

  /** A top folder without an `__init__.py` is at most a namespace, which other distributions fill too. */
  const isInPackage = (path: string) => files.has(`${TOP_FOLDER.exec(path)?.[0]}/__init__.py`);

  /** The module's path without an ending. Undefined for one of another package. */
  function stemOf(importer: string, module: string): string | undefined {
    const dots = module.search(/[^.]|$/);
    const relative = module.slice(dots).replaceAll('.', '/');
    const base = dots > 0 ? posix.join(importer, '../'.repeat(dots)) : importer.startsWith('src/') ? 'src' : '';
    const stem = posix.join(base, relative).replace(/\/$/, '');
    return isInPackage(stem) ? stem : undefined;
  }

  const wordsByFile = new Map<string, ReadonlySet<string> | null>();
  /** Holds every name that the module can have, and more. Null if it can have any. */
  function wordsOf(path: string): ReadonlySet<string> | null {
    return remember(wordsByFile, path, () => {
      // Modules can import each other.
      wordsByFile.set(path, new Set());
      const text = textOf(path);
      if (DYNAMIC.test(text)) return null;
      // In an `__init__.py`, `from . import a` asks for a name and does not give it.
      const words = new Set(
        (path.endsWith('__init__.py') ? text.replace(/^from \. import .*/gm, '') : text).match(/\w+/g),
      );
      for (const { module } of importLinesIn(text).filter(({ names }) => names.includes('*'))) {
        const file = fileOf(stemOf(path, module) ?? '');
        const listed = file && /^__all__ = \[([^\]]*)\]\s*$(?![\s\S]*__all__)/m.exec(textOf(file))?.[1];
        const starred = listed === undefined ? file && wordsOf(file) : (listed.match(/\w+/g) ?? []);
        if (!starred) return null;
        for (const word of starred) words.add(word);
      }
      return words;
    });
  }

  function mayHave(stem: string, name: string): boolean {
    const file = fileOf(stem);
    if (name === '*' || name.startsWith('__') || exists(`${stem}/${name}`) || compiled().has(stem)) return true;
    // The pattern for words knows only ASCII.
    return /\W/.test(name) || (file !== undefined && (wordsOf(file)?.has(name) ?? true));
  }

  return {
    isInPackage,

    filesOf(importer: string, { module, names }: ImportStatement): string[] {
      const stem = stemOf(importer, module);
      if (stem === undefined) return [];
      const parents = stem.split('/').map((_, depth, parts) => parts.slice(0, depth + 1).join('/'));
      return [...parents, ...names.map((name) => `${stem}/${name}`)].flatMap((each) => fileOf(each) ?? []);
    },

    /** What the statement asks for and the package lacks. */
    lacking(importer: string, { module, names }: ImportStatement): Pick<Fault, 'kind' | 'subject'>[] {
      const stem = stemOf(importer, module);
      if (stem === undefined) return [];
      if (!exists(stem)) return [{ kind: 'missing-module', subject: module }];
      const isPackage = module.endsWith('.');
      return names
        .filter((name) => !mayHave(stem, name))
        .map((name) =>
          isPackage
            ? { kind: 'missing-module', subject: module + name }
            : { kind: 'missing-name', subject: `${module}.${name}` },
        );
    },
  };
}
