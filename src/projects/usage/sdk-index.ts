// What the names in a program mean in the old release. Only what the program names is parsed.
import { posix } from 'node:path';
import { shortName } from '../../ecosystems/package.js';
import type { Report, Site } from '../../report/report.js';
import type { Side } from '../../report/severity.js';
import { CONFIG, type Declaration, type Members, SIDES } from '../../sdk/model.js';
import type { SourceFile } from '../../sdk/reader.js';
import type { SdkPair } from '../../sdk/sdk.js';
import type { Type } from '../../sdk/types.js';
import { remember } from '../../support/collections.js';
import type { Conventions } from '../program/languages.js';

export interface SdkModule {
  kind: 'sdk-module';
  module: string;
  /** Set within the namespaces of nested types. */
  side: Side | null;
}

/** A resource class, a function, an enum, or a type for one side of a declaration. */
export interface SdkName {
  kind: 'sdk-name';
  declaration: Declaration;
  side: Side | null;
  /** Set for a hand-written class, of which `declaration` is the generated base. */
  isSubclass?: boolean;
  /** Set where only the new release declares it. */
  isNew?: boolean;
  /** How the program names it. */
  spelling?: string;
}

/** `aws.types.input.s3`, `aws.s3.outputs`. */
const SIDE_NAMESPACES = new Map<string, Side>([
  ['input', 'input'],
  ['_inputs', 'input'],
  ['output', 'output'],
  ['outputs', 'output'],
]);
/** Steps of a path that lead to no other module: `types` in `aws.types.input`, `vars` in `aws/config/vars`. */
const PASSED_THROUGH = /^(?:types|_?enums|index|default|vars)$/;
const NO_MEMBERS: Members = new Map();

/**
 * A name without its case and underscores, so that `log_opts` equals `logOpts`, and `lambda_` equals `lambda`. Leading
 * underscores stay: `_name` is a private attribute, and not the output `name`.
 */
export const bareName = (name: string) => name.replace(/(?<=[^_])_+/g, '').toLowerCase();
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
  readonly #filesByName = new Map<string, Map<string, SourceFile>>();
  readonly #spellings = new Map<Members, Map<string, string>>();
  #modulesInLowerCase: Map<string, string> | undefined;
  #next: SdkIndex | undefined;

  constructor(
    private readonly sdks: SdkPair,
    private readonly ref: Report['package'],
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
        (this.#isFileMember(from, name) ? from : (this.#subclass(from.module, name) ?? this.#added(from, name))),
    );
  }

  /** The same questions, asked of the new release. A program may already be written for that. */
  get next(): SdkIndex {
    const { before, after } = this.sdks;
    this.#next ??= new SdkIndex({ before: after, after: before }, this.ref, this.conventions);
    return this.#next;
  }

  /** A resource or a function, by a module's name in lower case. */
  findInAnyCase(lowerModule: string, name: string): Declaration | undefined {
    this.#modulesInLowerCase ??= new Map([...this.#modules.before].map((module) => [module.toLowerCase(), module]));
    const module = this.#modulesInLowerCase.get(lowerModule);
    if (module === undefined) return undefined;
    const file = this.#fileNamed(module, name);
    const inFile = file ? this.sdks.before.declarationsIn(file) : [];
    return this.#find(module, name) ?? inFile.find((found) => found.name.toLowerCase() === name.toLowerCase());
  }

  settings(): Declaration | undefined {
    return this.#declarationsIn(CONFIG).find(({ kind }) => kind === 'config');
  }

  /** Types of settings have an output side only, whichever way they are used. */
  members(declaration: Declaration, side: Side): Members {
    return (
      declaration[side] ??
      (declaration.module === CONFIG ? (declaration.input ?? declaration.output) : null) ??
      NO_MEMBERS
    );
  }

  /** Pulumi's name for what the program calls `key`. */
  property(declaration: Declaration, side: Side, key: string): string | undefined {
    const members = this.members(declaration, side);
    if (members.has(key)) return key;
    if (!this.conventions.respellsNames) return undefined;
    const spellings = remember(this.#spellings, members, () => {
      const loosely = [...members.keys()].map((name) => [bareName(name), name] as const);
      return new Map([
        ...loosely,
        ...[...members].map(([name, { identifier }]) => [identifier ?? name, name] as const),
      ]);
    });
    return spellings.get(key) ?? spellings.get(bareName(key));
  }

  method({ name, methods }: Declaration, key: string): Declaration | undefined {
    return methods.find((method) => !key.startsWith('_') && bareName(method.name) === bareName(`${name}.${key}`));
  }

  /** The type with its hand-written aliases replaced. */
  expand(type: Type): Type {
    if (type.kind === 'list' || type.kind === 'map') return { ...type, of: this.expand(type.of) };
    if (type.kind === 'union') return { ...type, options: type.options.map((option) => this.expand(option)) };
    if (type.kind !== 'named' || type.module !== null) return type;
    // Kept, because looking for one alias reads every module.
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

  declarationOf(
    { module, owner: name, ownerKind }: Pick<Site, 'module' | 'owner' | 'ownerKind'>,
    side: Side,
  ): Declaration | undefined {
    if (name === null) return undefined;
    if (ownerKind === 'config') return this.settings();
    return ownerKind === 'type' || ownerKind === 'enum'
      ? this.resolve({ kind: 'named', module, name }, side)
      : this.#find(module, name);
  }

  /** The same declaration in the new release. */
  counterpartOf({ module, name, kind }: Declaration, side: Side): Declaration | undefined {
    return this.next.declarationOf({ module, owner: name, ownerKind: kind === 'other' ? null : kind }, side);
  }

  /** Whether the new release lacks a nested type or an enum. */
  isLost(declaration: Declaration): boolean {
    if (declaration.kind !== 'type' && declaration.kind !== 'enum') return false;
    const side = SIDES.find((candidate) => declaration[candidate]) ?? 'input';
    return !this.sdks.after.resolve({ kind: 'named', module: declaration.module, name: declaration.name }, side);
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
    // Python writes `lambda_` for a module whose name is a keyword.
    const module = posix.join(from.module, name.replace(/_$/, ''));
    if (name && module !== 'types' && this.#modules.before.has(module)) return this.#module(module, from.side);
    const side = SIDE_NAMESPACES.get(name);
    if (side) return this.#module(from.module, side);
    return PASSED_THROUGH.test(name) ? from : undefined;
  }

  /** What the name means in the module: `Box`, or a type or form of it such as `BoxArgs` or `get_box_output`. */
  #declared({ module, side }: SdkModule, name: string): SdkName | undefined {
    const found = (declaration: Declaration | undefined, as: Side | null): SdkName | undefined =>
      declaration && { kind: 'sdk-name', declaration, side: as, spelling: name };
    const nested = (as: Side, ...names: string[]) => {
      const types = names.map((candidate) => this.resolve({ kind: 'named', module, name: candidate }, as));
      return found(types.find(Boolean), as);
    };
    // BoxInitArgs, LidArgsDict, BoxState, GetBoxResult, getBoxOutput, get_box_output
    const [, stem = name, suffix] =
      /^(.+?)((?:Init|Output)?Args(?:Dict)?|State|Result|Output|_output)$/.exec(name) ?? [];
    const typeName = name.replace(/Args(?:Dict)?$/, '');
    if (side) return side === 'input' ? nested(side, typeName, name) : nested(side, name, stem);

    const input = this.conventions.argsNamePrefersType && typeName !== name ? nested('input', typeName) : undefined;
    const exact = input ?? found(this.#find(module, name), null);
    if (exact || !suffix) return exact;
    if (/output$/i.test(suffix)) return found(this.#find(module, stem), null);
    const candidates = new Set([typeName, stem, lowerFirst(stem.replace(/^Awaitable/, ''))]);
    candidates.delete(name);
    const holder = [...candidates].reduce<Declaration | undefined>(
      (first, next) => first ?? this.#find(module, next),
      undefined,
    );
    return found(holder, suffix.includes('Args') ? 'input' : 'output');
  }

  #added(from: SdkModule, name: string): SdkName | null {
    const added = this.next.#declared(from, name);
    return added ? { ...added, isNew: true } : null;
  }

  /** A resource, function or enum. The file that is named after it is tried first. */
  #find(module: string, name: string): Declaration | undefined {
    const { before } = this.sdks;
    const isWanted = (declaration: Declaration) =>
      declaration.kind !== 'other' &&
      declaration.name[0] === name[0] &&
      (this.conventions.respellsNames ? bareName(declaration.name) === bareName(name) : declaration.name === name);
    const namedFile = this.#fileNamed(module, name);
    const found = namedFile && before.declarationsIn(namedFile).find(isWanted);
    if (found) return found;
    // No resource or function has a name such as `BoxArgs` or `getBoxOutput`, so other files need not be searched.
    if (/(?:Args|Dict|_output|^get.*Output)$/.test(name)) return undefined;
    const heads = this.conventions.declaringWords.map((word) => `${word} ${name}`);
    return this.#filesWith(module, heads)
      .flatMap((file) => before.declarationsIn(file))
      .find(isWanted);
  }

  /** A hand-written class that extends a generated resource. The model does not hold these, so its head is read here. */
  #subclass(module: string, name: string, seen: string[] = []): SdkName | null {
    if (!this.conventions.followsSubclasses || !/^[A-Z]\w*$/.test(name) || seen.includes(name)) return null;
    for (const { path } of this.#filesWith(module, [`class ${name}`])) {
      const text = this.sdks.before.tree.read(path)?.toString() ?? '';
      // class Fancy<E> extends lambda.Function
      const head = new RegExp(`class ${name}(?:<.*>)? extends (?:(\\w+)\\.)?(\\w+)`).exec(text);
      const [, qualifier, written] = head ?? [];
      if (!written) continue;
      // import { Function as LambdaFunction }
      const base = new RegExp(`(\\w+) as ${written}\\b`).exec(text)?.[1] ?? written;
      const home = qualifier && this.#modules.before.has(qualifier) ? qualifier : module;
      const declaration = this.#find(home, base) ?? this.#subclass(home, base, [...seen, name])?.declaration;
      if (declaration?.kind === 'resource') return { kind: 'sdk-name', declaration, side: null, isSubclass: true };
    }
    return null;
  }

  #filesWith(module: string, texts: string[]): SourceFile[] {
    const { before } = this.sdks;
    return before.filesOf(module).filter(({ path, holds }) => {
      const bytes = holds === 'declarations' || holds === 'enums' ? before.tree.read(path) : undefined;
      return texts.some((text) => bytes?.includes(text));
    });
  }

  #isFileMember({ module }: SdkModule, name: string): boolean {
    return this.conventions.filesAreMembers && /^[a-z]/.test(name) && this.#fileNamed(module, name) !== undefined;
  }

  #fileNamed(module: string, name: string) {
    const byName = () => {
      const files = this.sdks.before.filesOf(module).filter(({ holds }) => holds === 'declarations');
      return new Map(files.reverse().map((file) => [bareName(posix.basename(file.path).replace(/\..*/, '')), file]));
    };
    return remember(this.#filesByName, module, byName).get(bareName(name));
  }

  #declarationsIn(module: string): Declaration[] {
    const { before } = this.sdks;
    return before.filesOf(module).flatMap((file) => (file.holds === 'declarations' ? before.declarationsIn(file) : []));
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
