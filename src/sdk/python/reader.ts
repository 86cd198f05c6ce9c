// Where a Python SDK keeps things.
import { posix } from 'node:path';
import type { PackageTree } from '../../archives/tree.js';
import type { Side } from '../../report/severity.js';
import { remember } from '../../support/collections.js';
import { lineFinder } from '../../support/text.js';
import { definitionsIn } from '../../syntax/python/definitions.js';
import { logicalLines } from '../../syntax/python/logical-lines.js';
import { checkPython } from '../../syntax/python/parse.js';
import { undecoded } from '../../syntax/undecoded.js';
import { withDocs } from '../doc-comments/comments.js';
import { docstrings } from '../doc-comments/python.js';
import { folderOf, rootOf } from '../layout.js';
import { createDeclaration, type Declaration } from '../model.js';
import type { NestedTypeSpan, Reader, SourceFile } from '../reader.js';
import { inputTypeName, moduleOfFolders, outputTypeName } from './annotations.js';
import { behaviourOf, inputsOf, outputsOf, readClass } from './classes.js';
import { readModule } from './declarations.js';
import { exportedNames } from './exports.js';
import { pythonModulesIn, pythonNamesIn } from './mentions.js';
import { hasGeneratedHeader, plumbingPattern } from './shortcuts/generated.js';
import { readConfig, readEnums } from './values.js';

const HOLDS = new Map<string, SourceFile['holds']>([
  ['_inputs.py', 'input'],
  ['outputs.py', 'output'],
  ['_enums.py', 'enums'],
]);
const NOT_API = /^(?:setup\.py$|tests?\/)|(?:^|\/)_(?:utilities|tables)\.py$/;
/** `from .a import *`, `from . import a, b` with or without brackets, and `lazy_import('package.a')`. */
const SIBLINGS = /\bfrom \.(\w+) import|\bfrom \. import (\([\w\s,]*|.*)|\blazy_import\(['"][\w.]*\.(\w+)['"]/g;

export function readPython(tree: PackageTree): Reader {
  const root = rootOf(tree.paths, '_utilities.py');
  // In any other package, the first folder is the package itself.
  const withinPackage = (path: string) => path.slice(root?.length ?? path.indexOf('/') + 1);

  function describe(path: string): SourceFile {
    const module = moduleOfFolders(folderOf(withinPackage(path)).split('/'));
    return { path, module, holds: HOLDS.get(posix.basename(path)) ?? 'declarations' };
  }

  const generated = new Map<string, boolean>();
  const isGenerated = (path: string) =>
    remember(generated, path, () => hasGeneratedHeader(tree.read(path) ?? Buffer.alloc(0)));

  /**
   * The outline relies on valid code, or on the generator's layout. A syntax error in a generated file is reported as
   * `does-not-load`, and the rest of its API is still read.
   */
  function bytesOf(path: string): Buffer {
    const bytes = tree.read(path) ?? Buffer.alloc(0);
    if (!hasGeneratedHeader(bytes)) checkPython(bytes.toString());
    return bytes;
  }

  function declarations({ path: file, module, holds }: SourceFile): Declaration[] {
    const source = bytesOf(file).toString();
    const scope = { file, module: module ?? '', lineAt: lineFinder(source) };
    const statements = logicalLines(source, { skip: plumbingPattern() });
    if (withinPackage(file) === 'config/vars.py') return withDocs([readConfig(statements, scope)], docstrings(source));
    return withDocs((holds === 'enums' ? readEnums : readModule)(statements, scope), docstrings(source));
  }

  function nestedTypes({ path: file, module: folder }: SourceFile, side: Side): NestedTypeSpan[] {
    const { raw, excerpt } = undecoded(bytesOf(file));
    const module = folder ?? '';
    const classes = definitionsIn(logicalLines(raw, { topOnly: true, skip: plumbingPattern() })).filter(
      ({ keyword, text }) => keyword === 'class' && !text.includes('TypedDict'),
    );
    function read(this: NestedTypeSpan) {
      const { name, start } = this;
      const { text, lineAt } = excerpt(start, start + this.text.length);
      const type = readClass(logicalLines(text, { skip: plumbingPattern() })[0]?.body ?? []);
      const members = (side === 'input' ? inputsOf : outputsOf)(type, module);
      const behaviour = () => behaviourOf(type, type.wireName);
      const facts = { [side]: members, docs: docstrings(text), behaviour };
      return createDeclaration({ kind: 'type', module, name, file, offset: 0, lineAt, ...facts });
    }
    return classes.map(({ name: declared, start, end }) => {
      const name = (side === 'input' ? inputTypeName : outputTypeName)(declared);
      return {
        path: file,
        module,
        name,
        wrapped: name !== declared,
        start,
        text: raw.slice(start, end),
        code: '',
        read,
      };
    });
  }

  function indexedBy(path: string): string[] {
    const folder = /^(.*\/)__init__\.py$/.exec(path)?.[1];
    if (folder === undefined) return [];
    const code = (tree.read(path)?.toString() ?? '').replace(/#.*/g, '');
    const names = [...code.matchAll(SIBLINGS)].flatMap((match) => match.slice(1).join(' ').match(/\w+/g) ?? []);
    return names.flatMap((name) => [`${folder}${name}.py`, `${folder}${name}/__init__.py`]);
  }

  const isApi = (path: string) => path.endsWith('.py') && path.startsWith(root ?? '') && !NOT_API.test(path);
  return {
    generated: root !== null,
    requiresComputed: true,
    constantTypesVary: root !== null,
    hasKeywordArguments: true,
    files: tree.paths.filter(isApi).map(describe),
    // Stubs and extension modules of another package are code that nothing here reads.
    declaredIn: (path) => (root === null && /\.(?:pyi|pyd|so)$/.test(path) ? path : null),
    indexedBy,
    isIndex: (path) => posix.basename(path) === '__init__.py',
    exportedNames: (path) => exportedNames(tree, path),
    mayHoldMixins: () => false,
    declarations,
    nestedTypes,
    namesMentioned: (source) => pythonNamesIn(tree, source, isGenerated),
    modulesMentioned: (source) => pythonModulesIn(tree, source, isGenerated),
  };
}
