// What the names in a program mean in the old release. Only what the program names is parsed.
import { posix } from 'node:path';
import { shortName } from '../../ecosystems/package.js';
import type { Report, Side, Site } from '../../report/report.js';
import { CONFIG, type Declaration, type Members, SIDES } from '../../sdk/model.js';
import type { SourceFile } from '../../sdk/reader.js';
import type { SdkPair } from '../../sdk/sdk.js';
import type { Type } from '../../sdk/types.js';
import { remember } from '../../support/collections.js';
import type { Conventions } from '../program/languages.js';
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
  /** What a program imports. */
  readonly importName: string;
  /** What its settings and tokens start with. */
  readonly provider: string;
  readonly #modules: Record<keyof SdkPair, Set<string>>;
  readonly #namespaces = new Map<string, SdkModule>();
  readonly #members = new Map<SdkModule, Map<string, SdkModule | SdkName | null>>();
  readonly #imported = new Map<string, SdkModule>();
  readonly #resolved: Record<Side, Map<Type, Declaration | undefined>> = { input: new Map(), output: new Map() };
  readonly #expanded = new Map<string, Type>();
  readonly #namesakes = new Map<string, Map<string, SourceFile>>();
  readonly #spellings = new Map<Members, Map<string, string>>();

  constructor(
    private readonly sdks: SdkPair,
    ref: Report['package'],
    readonly conventions: Conventions,
  ) {
    this.provider = ref.provider ?? shortName(ref);
    const topFile = sdks.before.reader.files.find(({ path, module }) => module === '' && path.includes('/'));
    this.importName = conventions.importName(ref.name, topFile?.path);
    this.#modules = { before: modulesOf(sdks, 'before'), after: modulesOf(sdks, 'after') };
  }

  /** Undefined for another package. A file, as in `@pulumi/aws/s3/bucket`, stands for its module. */
  imported(specifier: string): SdkModule | undefined {
    const [name, separator] = [this.importName, this.conventions.importSeparator];
    if (!(specifier + separator).startsWith(name + separator)) return undefined;
    return remember(this.#imported, specifier, () =>
      this.#moduleAt(
        specifier
          .slice(name.length)
          .replace(/\/(.*)\.js$/, '/$1')
          .split(separator),
      ),
    );
  }

  memberOf(from: SdkModule, name: string): SdkModule | SdkName | null {
    return remember(
      remember(this.#members, from, () => new Map()),
      name,
      () =>
        this.#submodule(from, name) ??
        this.#declared(from, name) ??
        (this.#isFileMember(from, name) ? from : this.#subclass(from.module, name)),
    );
  }

  /** The resource with a token such as `aws:s3/bucket:Bucket`. */
  resourceOf(token: string): Declaration | undefined {
    const [provider, path = '', name] = token.split(':');
    if (provider !== this.provider || !name) return undefined;
    return this.#owner(this.#moduleAt(path.split('/')).module, name);
  }

  settings(): Declaration | undefined {
    return this.#ownersIn(CONFIG).find(({ kind }) => kind === 'config');
  }

  /** Types of settings have an output side only, whichever way they are used. */
  members(owner: Declaration, side: Side): Members {
    return owner[side] ?? (owner.module === CONFIG ? (owner.input ?? owner.output) : null) ?? NO_MEMBERS;
  }

  /** Pulumi's name for what the program calls `key`. */
  property(owner: Declaration, side: Side, key: string): string | undefined {
    const members = this.members(owner, side);
    if (members.has(key)) return key;
    if (!this.conventions.respellsNames) return undefined;
    return remember(
      this.#spellings,
      members,
      () => new Map([...members.keys()].map((name) => [plain(name), name])),
    ).get(plain(key));
  }

  method({ name, methods }: Declaration, key: string): Declaration | undefined {
    return methods.find((method) => plain(method.name) === plain(`${name}.${key}`));
  }

  /** The type with its hand-written aliases replaced. */
  expand(type: Type): Type {
    if (type.kind === 'list' || type.kind === 'map') return { ...type, of: this.expand(type.of) };
    if (type.kind === 'union') return { ...type, options: type.options.map((option) => this.expand(option)) };
    if (type.kind !== 'named' || type.module !== null) return type;
    // Looking for one name reads every module.
    return remember(this.#expanded, type.name, () => this.sdks.before.expand(type));
  }

  resolve(type: Type, side: Side): Declaration | undefined {
    const named = type.kind === 'named' ? this.expand(type) : type;
    if (named.kind !== 'named') return undefined;
    const { before } = this.sdks;
    const find = () =>
      before.resolve(named, side) ?? (named.module === CONFIG ? before.resolve(named, 'output') : undefined);
    return remember(this.#resolved[side], named, find);
  }

  ownerOf({ module, owner, ownerKind }: Site, side: Side): Declaration | undefined {
    if (owner === null) return undefined;
    if (ownerKind === 'config') return this.settings();
    return ownerKind === 'type'
      ? this.resolve({ kind: 'named', module, name: owner }, side)
      : this.#owner(module, owner);
  }

  /** Whether the new release lacks a nested type or an enum. */
  isLost(owner: Declaration): boolean {
    if (owner.kind !== 'type' && owner.kind !== 'enum') return false;
    const side = SIDES.find((candidate) => owner[candidate]) ?? 'input';
    return !this.sdks.after.resolve({ kind: 'named', module: owner.module, name: owner.name }, side);
  }

  isLostModule({ module }: SdkModule): boolean {
    return !this.#modules.after.has(module);
  }

  #module(module: string, side: Side | null): SdkModule {
    return remember(this.#namespaces, `${module} ${side}`, () => ({ kind: 'sdk-module', module, side }));
  }

  #moduleAt(steps: string[]): SdkModule {
    return steps.reduce((from, step) => this.#submodule(from, step) ?? from, this.#module('', null));
  }

  #submodule(from: SdkModule, name: string): SdkModule | undefined {
    const module = posix.join(from.module, name.replace(/_$/, ''));
    if (name && module !== 'types' && this.#modules.before.has(module)) return this.#module(module, from.side);
    const side = SIDE_NAMESPACES.get(name);
    if (side) return this.#module(from.module, side);
    return PASSED_THROUGH.test(name) ? from : undefined;
  }

  #declared({ module, side }: SdkModule, name: string): SdkName | undefined {
    const found = (owner: Declaration | undefined, as: Side | null): SdkName | undefined =>
      owner && { kind: 'sdk-name', owner, side: as };
    const nested = (as: Side, ...names: string[]) => {
      const types = names.map((candidate) => this.resolve({ kind: 'named', module, name: candidate }, as));
      return found(types.find(Boolean), as);
    };
    const [, stem = name, suffix] =
      /^(.+?)((?:Init|Output)?Args(?:Dict)?|State|Result|Output|_output)$/.exec(name) ?? [];
    const typeName = name.replace(/Args(?:Dict)?$/, '');
    if (side) return side === 'input' ? nested(side, typeName, name) : nested(side, name, stem);

    const input = this.conventions.argsNamePrefersType && typeName !== name ? nested('input', typeName) : undefined;
    const exact = input ?? found(this.#owner(module, name), null);
    if (exact || !suffix) return exact;
    if (/output$/i.test(suffix)) return found(this.#owner(module, stem), null);
    const candidates = new Set([typeName, stem, lowerFirst(stem.replace(/^Awaitable/, ''))]);
    candidates.delete(name);
    const holder = [...candidates].reduce<Declaration | undefined>(
      (first, next) => first ?? this.#owner(module, next),
      undefined,
    );
    return found(holder, suffix.includes('Args') ? 'input' : 'output');
  }

  /** A resource, function or enum. The file that is named after it is tried first. */
  #owner(module: string, name: string): Declaration | undefined {
    const { before } = this.sdks;
    const isIt = (owner: Declaration) =>
      owner.kind !== 'other' &&
      owner.name[0] === name[0] &&
      (this.conventions.respellsNames ? plain(owner.name) === plain(name) : owner.name === name);
    const namesake = this.#fileNamed(module, name);
    const found = namesake && before.declarationsIn(namesake).find(isIt);
    if (found) return found;
    // Arguments and results are declared beside their owner, and no owner is named like them.
    if (/(?:Args|Dict|_output|^get.*Output)$/.test(name)) return undefined;
    const heads = this.conventions.declaringWords.map((word) => `${word} ${name}`);
    return this.#filesWith(module, heads)
      .flatMap((file) => before.declarationsIn(file))
      .find(isIt);
  }

  /** A hand-written class that extends a generated resource. The model does not hold these, so its head is read here. */
  #subclass(module: string, name: string, seen: string[] = []): SdkName | null {
    if (!this.conventions.followsSubclasses || !/^[A-Z]\w*$/.test(name) || seen.includes(name)) return null;
    for (const { path } of this.#filesWith(module, [`class ${name}`])) {
      const text = this.sdks.before.tree.read(path)?.toString() ?? '';
      const head = new RegExp(`class ${name}(?:<.*>)? extends (?:(\\w+)\\.)?(\\w+)`).exec(text);
      const [, qualifier, written] = head ?? [];
      if (!written) continue;
      const base = new RegExp(`(\\w+) as ${written}\\b`).exec(text)?.[1] ?? written;
      const home = qualifier && this.#modules.before.has(qualifier) ? qualifier : module;
      const owner = this.#owner(home, base) ?? this.#subclass(home, base, [...seen, name])?.owner;
      if (owner?.kind === 'resource') return { kind: 'sdk-name', owner, side: null, isSubclass: true };
    }
    return null;
  }

  #filesWith(module: string, texts: string[]): SourceFile[] {
    const { before } = this.sdks;
    return before.filesOf(module).filter(({ path, holds }) => {
      const bytes = holds === 'owners' || holds === 'enums' ? before.tree.read(path) : undefined;
      return texts.some((text) => bytes?.includes(text));
    });
  }

  #isFileMember({ module }: SdkModule, name: string): boolean {
    return this.conventions.filesAreMembers && /^[a-z]/.test(name) && this.#fileNamed(module, name) !== undefined;
  }

  #fileNamed(module: string, name: string) {
    const byName = () => {
      const files = this.sdks.before.filesOf(module).filter(({ holds }) => holds === 'owners');
      return new Map(files.reverse().map((file) => [plain(posix.basename(file.path).replace(/\..*/, '')), file]));
    };
    return remember(this.#namesakes, module, byName).get(plain(name));
  }

  #ownersIn(module: string): Declaration[] {
    const { before } = this.sdks;
    return before.filesOf(module).flatMap((file) => (file.holds === 'owners' ? before.declarationsIn(file) : []));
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
