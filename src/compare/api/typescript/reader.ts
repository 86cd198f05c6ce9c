// Where a Node.js SDK keeps things.
import type { PackageTree } from '../../../archives/tree.js';
import type { Side } from '../../../report/report.js';
import { folderOf, rootOf } from '../layout.js';
import {
  type Behaviour,
  createOwner,
  emptyBehaviour,
  type NestedDeclaration,
  type Reader,
  type SourceFile,
} from '../model.js';
import { readConfigCode, readNestedDefaults, readResourceCode } from './code.js';
import { type InterfaceSpan, locateInterfaces, readInterface } from './nested.js';
import { readOwners } from './owners.js';

const DECLARATIONS = /\.d\.[cm]?ts$/;
const CODE = /\.([cm]?)[jt]sx?$/;
const NOT_API = /^(?:scripts\/|tests?\/|utilities\.)|(?:^|\/)node_modules\//;

export function readTypeScript(tree: PackageTree): Reader {
  const generatedRoot = rootOf(tree.paths, /^(?!.*node_modules\/)(?:.*\/)?utilities\.d\.ts$/);
  const root = generatedRoot ?? '';
  const isApi = (path: string) => path.startsWith(root) && !NOT_API.test(path.slice(root.length));
  const textOf = (path: string) => tree.read(path)?.toString();
  const codeOf = (path: string) => textOf(path.replace(/\.d\.([cm]?)ts$/, '.$1js'));

  // Generators add `Args` to some input types. A name that has it of its own keeps it on the output side too.
  let outputsNamedArgs: Set<string> | undefined;
  function inputName(declared: string): string {
    if (!declared.endsWith('Args')) return declared;
    outputsNamedArgs ??= new Set(textOf(`${root}types/output.d.ts`)?.match(/(?<=interface )\w+Args\b/g));
    return outputsNamedArgs.has(declared) ? declared : declared.slice(0, -'Args'.length);
  }

  function owners({ path, module, holds }: SourceFile) {
    const role = path === `${root}config/vars.d.ts` ? 'config' : holds === 'enums' ? 'enums' : 'code';
    let behaviours: Map<string, Behaviour> | undefined;
    const behaviourOf = (name: string) => {
      behaviours ??= (role === 'config' ? readConfigCode : readResourceCode)(codeOf(path) ?? '');
      return behaviours.get(name) ?? null;
    };
    return readOwners({
      text: textOf(path) ?? '',
      offset: 0,
      module: module ?? '',
      inputName,
      path,
      role,
      behaviourOf,
    });
  }

  function nestedTypes({ path }: SourceFile, side: Side): NestedDeclaration[] {
    const fileText = textOf(path) ?? '';
    const code = side === 'input' ? codeOf(path) : undefined;
    const defaults = readNestedDefaults(code ?? '');
    const declare = (span: InterfaceSpan, name: string): NestedDeclaration => {
      const { module, start: offset } = span;
      const text = fileText.slice(offset, span.end);
      const behaviour = defaults.get(`${module} ${span.name.toLowerCase()}`);
      const read = () => {
        const { members, unread } = readInterface(side, { text, offset, inputName });
        const known = () => behaviour ?? (code === undefined ? null : emptyBehaviour());
        return createOwner({
          kind: 'type',
          module,
          name,
          file: path,
          offset,
          [side]: members,
          unread,
          behaviour: known,
        });
      };
      return { module, name, text: behaviour ? text + JSON.stringify([...behaviour.defaults]) : text, read };
    };
    // A function's input is declared twice, plain and then wrapped in `Input`. The later one stands for both.
    const declarations = new Map<string, NestedDeclaration>();
    for (const span of locateInterfaces(fileText)) {
      const name = side === 'input' ? inputName(span.name) : span.name;
      declarations.set(`${span.module} ${name}`, declare(span, name));
    }
    return [...declarations.values()];
  }

  return {
    generated: generatedRoot !== null,
    files: tree.paths.filter((path) => DECLARATIONS.test(path) && isApi(path)).map((path) => describe(path, root)),
    declaredIn: (path) =>
      CODE.test(path) && !DECLARATIONS.test(path) && isApi(path) ? path.replace(CODE, '.d.$1ts') : null,
    owners,
    nestedTypes,
    references: /\b(?:inputs|outputs|enums)\.(?:\w+\.)*(\w+)/g,
  };
}

function describe(path: string, root: string): SourceFile {
  const relative = path.slice(root.length);
  if (relative === 'types/input.d.ts') return { path, module: null, holds: 'input' };
  if (relative === 'types/output.d.ts') return { path, module: null, holds: 'output' };
  const enums = /^types\/enums\/(.*)/.exec(relative)?.[1];
  return { path, module: folderOf(enums ?? relative), holds: enums ? 'enums' : 'owners' };
}
