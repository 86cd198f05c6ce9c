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
import { lineFinder, undecoded } from '../text.js';
import { aliasFinder } from './aliases.js';
import { readConfigCode, readNestedDefaults, readResourceCode } from './code.js';
import { locateInterfaces, readInterface } from './nested.js';
import { readOwners } from './owners.js';
import { moduleName } from './syntax.js';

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
    outputsNamedArgs ??= new Set(undecoded(tree.read(`${root}types/output.d.ts`)).raw.match(/interface \w+Args /g));
    return outputsNamedArgs.has(`interface ${declared} `) ? declared : declared.slice(0, -'Args'.length);
  }

  function owners({ path, module, holds }: SourceFile) {
    const role = path === `${root}config/vars.d.ts` ? 'config' : holds === 'enums' ? 'enums' : 'code';
    let behaviours: Map<string, Behaviour> | undefined;
    const behaviourOf = (name: string) => {
      behaviours ??= (role === 'config' ? readConfigCode : readResourceCode)(codeOf(path) ?? '');
      return behaviours.get(name) ?? null;
    };
    const text = textOf(path) ?? '';
    return readOwners({ text, lineAt: lineFinder(text), module: module ?? '', inputName, path, role, behaviourOf });
  }

  function nestedTypes({ path: file }: SourceFile, side: Side): NestedDeclaration[] {
    const { raw, excerpt } = undecoded(tree.read(file));
    const code = side === 'input' ? codeOf(file) : undefined;
    const defaults = readNestedDefaults(code ?? '');
    return locateInterfaces(raw).map(({ module, name: declared, start, end }) => {
      const name = side === 'input' ? inputName(declared) : declared;
      const known = defaults.size > 0 ? defaults.get(`${module} ${declared.toLowerCase()}`) : undefined;
      const read = () => {
        const { text, lineAt } = excerpt(start, end);
        const { members, unread } = readInterface(side, { text, inputName });
        const behaviour = () => known ?? (code === undefined ? null : emptyBehaviour());
        return createOwner({ kind: 'type', module, name, file, offset: 0, lineAt, [side]: members, unread, behaviour });
      };
      const text = raw.slice(start, end) + (known ? JSON.stringify([...known.defaults]) : '');
      return { module, name, wrapped: name !== declared, text, read };
    });
  }

  const files = tree.paths.filter((path) => DECLARATIONS.test(path) && isApi(path)).map((path) => describe(path, root));
  return {
    generated: generatedRoot !== null,
    requiresComputed: false,
    files,
    declaredIn: (path) =>
      CODE.test(path) && !DECLARATIONS.test(path) && isApi(path) ? path.replace(CODE, '.d.$1ts') : null,
    owners,
    nestedTypes,
    alias: aliasFinder(tree, files),
    references: /\b(?:inputs|outputs|enums)\.(?:\w+\.)*(\w+)/g,
  };
}

function describe(path: string, root: string): SourceFile {
  const relative = path.slice(root.length);
  if (relative === 'types/input.d.ts') return { path, module: null, holds: 'input' };
  if (relative === 'types/output.d.ts') return { path, module: null, holds: 'output' };
  const enums = /^types\/enums\/(.*)/.exec(relative)?.[1];
  return { path, module: moduleName([folderOf(enums ?? relative)]), holds: enums ? 'enums' : 'owners' };
}
