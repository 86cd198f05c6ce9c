// What the names in a program mean in the old release. Only what the program names is parsed.
import { posix } from 'node:path';
import type { SdkPair } from '../../compare/api/compatibility.js';
import { CONFIG, type Members, type Owner, SIDES } from '../../compare/api/model.js';
import { remember } from '../../compare/api/sdk.js';
import type { Type } from '../../compare/api/types.js';
import type { PackageRef } from '../../packages/package.js';
import type { Side, Site } from '../../report/report.js';
import type { SdkModule, SdkName } from './values.js';

const SIDE_NAMESPACES = new Map<string, Side>([
  ['input', 'input'],
  ['_inputs', 'input'],
  ['output', 'output'],
  ['outputs', 'output'],
]);
const PASSED_THROUGH = /^(?:types|_?enums|index|default|vars)$/;
const NO_MEMBERS: Members = new Map();

/** `log_opts`, `logOpts` and `lambda_` without what tells the languages apart. */
const plain = (name: string) => name.replaceAll('_', '').toLowerCase();
const lowerFirst = (name: string) => name.charAt(0).toLowerCase() + name.slice(1);

export class SdkIndex {
  readonly isPython: boolean;
  /** What a program imports. */
  readonly importName: string;
  readonly #modules: Record<keyof SdkPair, Set<string>>;
  readonly #values = new Map<string, SdkModule | SdkName | null>();
  readonly #spellings = new Map<Members, Map<string, string>>();

  constructor(
    private readonly sdks: SdkPair,
    { registry, name }: PackageRef,
  ) {
    this.isPython = registry === 'pypi';
    const provider = sdks.before.reader.files.find(({ path, module }) => module === '' && path.includes('/'));
    this.importName = this.isPython ? posix.basename(posix.dirname(provider?.path ?? `${name}/.`)) : name;
    this.#modules = { before: modulesOf(sdks, 'before'), after: modulesOf(sdks, 'after') };
  }

  /** Undefined for another package. A file, as in `@pulumi/aws/s3/bucket`, stands for its module. */
  imported(specifier: string): SdkModule | undefined {
    const [name, separator] = [this.importName, this.isPython ? '.' : '/'];
    if (!(specifier + separator).startsWith(name + separator)) return undefined;
    const steps = specifier.slice(name.length).replace(/\/(.*)\.js$/, '/$1');
    return steps.split(separator).reduce((from, step) => this.#submodule(from, step) ?? from, this.#module('', null));
  }

  memberOf(from: SdkModule, name: string): SdkModule | SdkName | null {
    return remember(
      this.#values,
      `${from.module} ${from.side} .${name}`,
      () => this.#submodule(from, name) ?? this.#declared(from, name) ?? (this.#isPythonFile(from, name) ? from : null),
    );
  }

  settings(): Owner | undefined {
    return this.#ownersIn(CONFIG).find(({ kind }) => kind === 'config');
  }

  /** Types of settings have an output side only, whichever way they are used. */
  members(owner: Owner, side: Side): Members {
    return owner[side] ?? (owner.module === CONFIG ? (owner.input ?? owner.output) : null) ?? NO_MEMBERS;
  }

  /** Pulumi's name for what the program calls `key`. */
  property(owner: Owner, side: Side, key: string): string | undefined {
    const members = this.members(owner, side);
    if (members.has(key)) return key;
    if (!this.isPython) return undefined;
    return remember(
      this.#spellings,
      members,
      () => new Map([...members.keys()].map((name) => [plain(name), name])),
    ).get(plain(key));
  }

  method({ name, methods }: Owner, key: string): Owner | undefined {
    return methods.find((method) => plain(method.name) === plain(`${name}.${key}`));
  }

  resolve(type: Type, side: Side): Owner | undefined {
    const { before } = this.sdks;
    const named = type.kind === 'named' ? before.expand(type) : type;
    if (named.kind !== 'named') return undefined;
    return before.resolve(named, side) ?? (named.module === CONFIG ? before.resolve(named, 'output') : undefined);
  }

  ownerOf({ module, owner, ownerKind }: Site, side: Side): Owner | undefined {
    if (owner === null) return undefined;
    if (ownerKind === 'config') return this.settings();
    return ownerKind === 'type'
      ? this.resolve({ kind: 'named', module, name: owner }, side)
      : this.#owner(module, owner);
  }

  /** Whether the new release lacks a nested type or an enum. */
  isLost(owner: Owner): boolean {
    if (owner.kind !== 'type' && owner.kind !== 'enum') return false;
    const side = SIDES.find((candidate) => owner[candidate]) ?? 'input';
    return !this.sdks.after.resolve({ kind: 'named', module: owner.module, name: owner.name }, side);
  }

  isLostModule({ module }: SdkModule): boolean {
    return !this.#modules.after.has(module);
  }

  #module(module: string, side: Side | null): SdkModule {
    const key = `${module} ${side}`;
    const known = this.#values.get(key);
    if (known?.kind === 'sdk-module') return known;
    const value: SdkModule = { kind: 'sdk-module', module, side };
    this.#values.set(key, value);
    return value;
  }

  #submodule(from: SdkModule, name: string): SdkModule | undefined {
    const module = posix.join(from.module, name.replace(/_$/, ''));
    if (name && module !== 'types' && this.#modules.before.has(module)) return this.#module(module, from.side);
    const side = SIDE_NAMESPACES.get(name);
    if (side) return this.#module(from.module, side);
    return PASSED_THROUGH.test(name) ? from : undefined;
  }

  #declared({ module, side }: SdkModule, name: string): SdkName | undefined {
    const found = (owner: Owner | undefined, as: Side | null): SdkName | undefined =>
      owner && { kind: 'sdk-name', owner, side: as };
    const nested = (as: Side, ...names: string[]) => {
      const types = names.map((candidate) => this.resolve({ kind: 'named', module, name: candidate }, as));
      return found(types.find(Boolean), as);
    };
    const [, stem = name, suffix] =
      /^(.+?)((?:Init|Output)?Args(?:Dict)?|State|Result|Output|_output)$/.exec(name) ?? [];
    const typeName = name.replace(/Args(?:Dict)?$/, '');
    if (side) return side === 'input' ? nested(side, typeName, name) : nested(side, name, stem);

    // In Python a nested type takes the name `XArgs` from a resource `X`.
    const input = this.isPython && typeName !== name ? nested('input', typeName) : undefined;
    const exact = input ?? found(this.#owner(module, name), null);
    if (exact || !suffix) return exact;
    if (/output$/i.test(suffix)) return found(this.#owner(module, stem), null);
    const holder = [typeName, stem, lowerFirst(stem.replace(/^Awaitable/, ''))]
      .filter((candidate) => candidate !== name)
      .map((candidate) => this.#owner(module, candidate))
      .find(Boolean);
    return found(holder, suffix.includes('Args') ? 'input' : 'output');
  }

  /** A resource, function or enum. The file that is named after it is tried first. */
  #owner(module: string, name: string): Owner | undefined {
    const { before } = this.sdks;
    const isIt = (owner: Owner) =>
      owner.kind !== 'other' &&
      owner.name[0] === name[0] &&
      (this.isPython ? plain(owner.name) === plain(name) : owner.name === name);
    const namesake = this.#fileNamed(module, name);
    const found = namesake && before.ownersIn(namesake).find(isIt);
    if (found) return found;
    // Arguments and results are declared beside their owner, and no owner is named like them.
    if (/(?:Args|Dict|_output)$/.test(name)) return undefined;
    const heads = (this.isPython ? ['class', 'def'] : ['class', 'function', 'const']).map((word) => `${word} ${name}`);
    return before
      .filesOf(module)
      .filter(({ path, holds }) => {
        const bytes = holds === 'owners' || holds === 'enums' ? before.tree.read(path) : undefined;
        return heads.some((head) => bytes?.includes(head));
      })
      .flatMap((file) => before.ownersIn(file))
      .find(isIt);
  }

  #isPythonFile({ module }: SdkModule, name: string): boolean {
    return this.isPython && /^[a-z]/.test(name) && this.#fileNamed(module, name) !== undefined;
  }

  #fileNamed(module: string, name: string) {
    const wanted = plain(name);
    return this.sdks.before
      .filesOf(module)
      .find(({ path, holds }) => holds === 'owners' && plain(posix.basename(path).replace(/\..*/, '')) === wanted);
  }

  #ownersIn(module: string): Owner[] {
    const { before } = this.sdks;
    return before.filesOf(module).flatMap((file) => (file.holds === 'owners' ? before.ownersIn(file) : []));
  }
}

function modulesOf(sdks: SdkPair, release: keyof SdkPair): Set<string> {
  const modules = new Set(['']);
  for (const file of sdks[release].reader.files) {
    for (let module = file.module ?? ''; module !== '.' && !modules.has(module); module = posix.dirname(module)) {
      modules.add(module);
    }
  }
  return modules;
}
