// Where a Node.js SDK keeps things.
import type { PackageTree } from '../../archives/tree.js';
import type { Side } from '../../report/severity.js';
import { remember } from '../../support/collections.js';
import { lineFinder } from '../../support/text.js';
import { moduleName } from '../../syntax/typescript/syntax.js';
import { decoded, undecoded } from '../../syntax/undecoded.js';
import { withDocs } from '../doc-comments/comments.js';
import { jsDocComments } from '../doc-comments/typescript.js';
import { folderOf } from '../layout.js';
import type { Declaration } from '../model.js';
import { once } from '../once.js';
import { type Reader, rawTextOf, type SourceFile } from '../reader.js';
import { aliasFinder } from './aliases.js';
import { readConfigCode, readResourceCode } from './code.js';
import { type FileScope, readDeclarations } from './declarations.js';
import { exportedNames, targetOf } from './exports.js';
import { codePath, DECLARATIONS, layoutOf } from './layout.js';
import { modulesMentioned, namesMentioned } from './mentions.js';
import { interfacesNamedArgs, type NestedTypeFile, openNestedTypes } from './nested.js';
import { withoutBoilerplate } from './shortcuts/boilerplate.js';
import { readGeneratedDeclarations } from './shortcuts/generated.js';

/** `bucket.js`, `bucket.cjs`, `bucket.tsx`. */
const CODE = /\.([cm]?)[jt]sx?$/;
/** `s3/` in `s3/index.d.ts`. */
const INDEX = /^(|.*\/)index\.(?:d\.ts|[jt]s)$/;
/** `bucket` in `"./bucket"` or `"./bucket/index.js"`. */
const SIBLING = /["']\.\/([\w-]+)(?:\/index)?(?:\.js)?["']/g;
/** `input` in `types/input.d.ts`. */
const NESTED_TYPES = /^types\/(\w+)(?:\.d)?\.ts$/;
const NOT_API = /^(?:scripts\/|tests?\/|utilities\.)|(?:^|\/)node_modules\//;

export function readTypeScript(tree: PackageTree): Reader {
  const { root: generatedRoot, extension } = layoutOf(tree.paths);
  const root = generatedRoot ?? '';
  const isApi = (path: string) => path.startsWith(root) && !NOT_API.test(path.slice(root.length));

  // Generators add `Args` to some input types. A name that has it of its own keeps it on the output side too.
  const outputsNamedArgs = once(() => interfacesNamedArgs(tree, `${root}types/output${extension}`));
  const inputName = (declared: string) =>
    declared.endsWith('Args') && !outputsNamedArgs().has(declared) ? declared.slice(0, -'Args'.length) : declared;

  const opened = new Map<string, NestedTypeFile>();
  const nestedTypeFile = (path: string, side: Side) =>
    remember(opened, path, () => openNestedTypes(tree, path, side, inputName));

  function declarations({ path, module, holds }: SourceFile): Declaration[] {
    const role = path === `${root}config/vars${extension}` ? 'config' : holds === 'enums' ? 'enums' : 'code';
    const codeOf = codeFinder(tree, codePath(path), role);
    const moduleOf = (specifier: string) => {
      const target = targetOf(path, specifier);
      return target === null ? null : describe(target + extension, root).module;
    };
    const isSource = !DECLARATIONS.test(path);
    const scope = { module: module ?? '', inputName, path, role, isSource, moduleOf, codeOf } as const;
    const bytes = tree.read(path);
    const { raw, lineAt } = undecoded(bytes);
    const generated = readGeneratedDeclarations({ text: raw, lineAt, ...scope });
    if (generated) return withDocs(generated, jsDocComments(raw, decoded));
    const text = bytes?.toString() ?? '';
    return withDocs(readDeclarations({ text, lineAt: lineFinder(text), ...scope }), jsDocComments(text));
  }

  function indexedBy(path: string): string[] {
    const folder = INDEX.exec(path)?.[1];
    if (folder === undefined || !isApi(path)) return [];
    const code = (tree.read(path)?.toString() ?? '').replace(/^[ \t]*\/\/.*/gm, '');
    const names = new Set(Array.from(code.matchAll(SIBLING), ([, name]) => name));
    return [...names].flatMap((name) => [`${folder}${name}${extension}`, `${folder}${name}/index${extension}`]);
  }

  const declaresApi = (path: string) => (DECLARATIONS.test(path) || path.endsWith(extension)) && isApi(path);
  const files = tree.paths.filter(declaresApi).map((path) => describe(path, root));
  return {
    generated: generatedRoot !== null,
    requiresComputed: false,
    constantTypesVary: false,
    hasKeywordArguments: false,
    files,
    declaredIn: (path) =>
      CODE.test(path) && !DECLARATIONS.test(path) && isApi(path)
        ? path.replace(CODE, extension.replace('ts', '$1ts'))
        : null,
    indexedBy,
    isIndex: (path) => INDEX.test(path),
    exportedNames: (path) => exportedNames(tree, path, extension),
    mayHoldMixins: ({ path }) => tree.read(path)?.includes('declare module') === true,
    declarations,
    sections: ({ path }, side) => (generatedRoot === null ? undefined : nestedTypeFile(path, side).sections()),
    nestedTypes: ({ path, section }, side) => nestedTypeFile(path, side).types(section),
    alias: aliasFinder(tree, files),
    namesMentioned: (source) => namesMentioned(rawTextOf(source, tree)),
    modulesMentioned: (source) => modulesMentioned(rawTextOf(source, tree)),
  };
}

function describe(path: string, root: string): SourceFile {
  const relative = path.slice(root.length);
  const side = NESTED_TYPES.exec(relative)?.[1];
  if (side === 'input' || side === 'output') return { path, module: null, holds: side };
  const enums = /^types\/enums\/(.*)/.exec(relative)?.[1];
  return { path, module: moduleName([folderOf(enums ?? relative)]), holds: enums ? 'enums' : 'declarations' };
}

/** The code is read only when a declaration is asked for its behaviour, and then once for all of them. */
function codeFinder(tree: PackageTree, file: string, role: FileScope['role']): FileScope['codeOf'] {
  const source = () => tree.read(file)?.toString() ?? '';
  const behaviourFingerprint = once(() => withoutBoilerplate(source()));
  const behaviours = once(() => {
    const text = source();
    return (role === 'config' ? readConfigCode : readResourceCode)({ file, text, lineAt: lineFinder(text) });
  });
  return (name) => ({ behaviourFingerprint, behaviour: () => behaviours().get(name) ?? null });
}
