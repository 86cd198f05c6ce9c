// Where a Node.js SDK keeps things.
import type { PackageTree } from '../../archives/tree.js';
import type { Side } from '../../report/report.js';
import { lineFinder } from '../../support/text.js';
import { moduleName } from '../../syntax/typescript/syntax.js';
import { undecoded } from '../../syntax/undecoded.js';
import { folderOf, rootOf } from '../layout.js';
import { createDeclaration, emptyBehaviour, type Fact } from '../model.js';
import type { NestedTypeSpan, Reader, SourceFile } from '../reader.js';
import { aliasFinder } from './aliases.js';
import { readConfigCode, readNestedCode, readResourceCode } from './code.js';
import { readGeneratedInterface, readGeneratedOwners } from './generated.js';
import { modulesMentioned, namesMentioned } from './mentions.js';
import { interfacesNamedArgs, locateInterfaces, readInterface } from './nested.js';
import { locateDefaults } from './nested-defaults.js';
import { readOwners } from './owners.js';
import { lineOfFact } from './places.js';
import { essenceOf, withoutAliases } from './shortcuts/boilerplate.js';

const DECLARATIONS = /\.d\.[cm]?ts$/;
const CODE = /\.([cm]?)[jt]sx?$/;
const INDEX = /^(|.*\/)index\.(?:d\.ts|js)$/;
const SIBLING = /["']\.\/([\w-]+)(?:\/index)?(?:\.js)?["']/g;
const NOT_API = /^(?:scripts\/|tests?\/|utilities\.)|(?:^|\/)node_modules\//;

export function readTypeScript(tree: PackageTree): Reader {
  const generatedRoot = rootOf(tree.paths, /^(?!.*node_modules\/)(?:.*\/)?utilities\.d\.ts$/);
  const root = generatedRoot ?? '';
  const isApi = (path: string) => path.startsWith(root) && !NOT_API.test(path.slice(root.length));
  const compiledPath = (path: string) => path.replace(/\.d\.([cm]?)ts$/, '.$1js');
  const compiled = (path: string) => tree.read(compiledPath(path))?.toString();
  const placeFinder = (path: string, name: string) => (fact: Fact) => ({
    file: compiledPath(path),
    line: lineOfFact(compiled(path) ?? '', name, fact),
  });

  // Generators add `Args` to some input types. A name that has it of its own keeps it on the output side too.
  const outputsNamedArgs = once(() => interfacesNamedArgs(tree.read(`${root}types/output.d.ts`)));
  const inputName = (declared: string) =>
    declared.endsWith('Args') && !outputsNamedArgs().has(declared) ? declared.slice(0, -'Args'.length) : declared;

  function owners({ path, module, holds }: SourceFile, namesOnly = false) {
    const role = path === `${root}config/vars.d.ts` ? 'config' : holds === 'enums' ? 'enums' : 'code';
    const essence = once(() => essenceOf(compiled(path) ?? ''));
    const code = once(() => withoutAliases(essence()));
    const behaviours = once(() => (role === 'config' ? readConfigCode : readResourceCode)(essence()));
    const codeOf = (name: string) => ({
      code,
      behaviour: () => behaviours().get(name) ?? null,
      placeOf: placeFinder(path, name),
    });
    const scope = { module: module ?? '', inputName, path, role, codeOf, namesOnly } as const;
    const bytes = tree.read(path);
    const { raw, lineAt } = undecoded(bytes);
    const generated = readGeneratedOwners({ text: raw, lineAt, ...scope });
    if (generated) return generated;
    const text = bytes?.toString() ?? '';
    return readOwners({ text, lineAt: lineFinder(text), ...scope });
  }

  function nestedTypes({ path: file }: SourceFile, side: Side): NestedTypeSpan[] {
    const { raw, lineAt: lineInFile, excerpt } = undecoded(tree.read(file));
    const compiledCode = side === 'input' ? compiled(file) : undefined;
    const hasCode = compiledCode !== undefined;
    const defaults = locateDefaults(compiledCode ?? '');
    const readSpan = (start: number, end: number) => {
      const members = readGeneratedInterface(side, { text: raw.slice(start, end), inputName });
      if (members) return { members, unread: [''], lineAt: (offset: number) => lineInFile(start + offset) };
      const { text, lineAt } = excerpt(start, end);
      return { ...readInterface(side, { text, inputName }), lineAt };
    };
    // One function for the file, since a closure for each type would double their memory.
    function read(this: NestedTypeSpan) {
      const { module, name, wrapped, start, text, code } = this;
      const { members, unread, lineAt } = readSpan(start, start + text.length);
      const behaviour = () => (code ? readNestedCode(code) : hasCode ? emptyBehaviour() : null);
      const placeOf = placeFinder(file, wrapped ? `${name}Args` : name);
      const facts = { [side]: members, unread, behaviour, code: () => code, placeOf };
      return createDeclaration({ kind: 'type', module, name, file, offset: 0, lineAt, ...facts });
    }
    return locateInterfaces(raw).map(({ module, name: declared, start, end }) => {
      const name = side === 'input' ? inputName(declared) : declared;
      const code = (defaults.size > 0 && defaults.get(`${module} ${declared.toLowerCase()}`)) || '';
      return { path: file, module, name, wrapped: name !== declared, start, text: raw.slice(start, end), code, read };
    });
  }

  function indexedBy(path: string): string[] {
    const folder = INDEX.exec(path)?.[1];
    if (folder === undefined || !isApi(path)) return [];
    const code = (tree.read(path)?.toString() ?? '').replace(/^[ \t]*\/\/.*/gm, '');
    const names = new Set(Array.from(code.matchAll(SIBLING), ([, name]) => name));
    return [...names].flatMap((name) => [`${folder}${name}.d.ts`, `${folder}${name}/index.d.ts`]);
  }

  const files = tree.paths.filter((path) => DECLARATIONS.test(path) && isApi(path)).map((path) => describe(path, root));
  return {
    generated: generatedRoot !== null,
    requiresComputed: false,
    files,
    declaredIn: (path) =>
      CODE.test(path) && !DECLARATIONS.test(path) && isApi(path) ? path.replace(CODE, '.d.$1ts') : null,
    indexedBy,
    declarations: owners,
    nestedTypes,
    alias: aliasFinder(tree, files),
    namesMentioned,
    modulesMentioned,
  };
}

function describe(path: string, root: string): SourceFile {
  const relative = path.slice(root.length);
  if (relative === 'types/input.d.ts') return { path, module: null, holds: 'input' };
  if (relative === 'types/output.d.ts') return { path, module: null, holds: 'output' };
  const enums = /^types\/enums\/(.*)/.exec(relative)?.[1];
  return { path, module: moduleName([folderOf(enums ?? relative)]), holds: enums ? 'enums' : 'owners' };
}

function once<Value extends object | string>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}
