// Finds what two releases declare differently, and parses no more than that.
import type { Unanalysed } from '../../report/report.js';
import type { Side } from '../../report/severity.js';
import { type Declaration, declarationKey, SIDES } from '../../sdk/model.js';
import { once } from '../../sdk/once.js';
import type { NestedTypeSpan, SourceFile } from '../../sdk/reader.js';
import type { SdkPair } from '../../sdk/sdk.js';
import { type NestedTypes, type Sdk, stemOf } from '../../sdk/sdk.js';
import { isSameSpan } from '../../sdk/shortcuts/unchanged.js';
import { asDeclaration, type DeclarationStub, declarationReloader, stubOf } from '../../sdk/stubs.js';
import { groupBy } from '../../support/collections.js';
import { copyString } from '../../support/text.js';
import { isUnreadable } from '../../syntax/unreadable.js';

type Release = keyof SdkPair;

/** At least one of the two is present. */
export type BeforeAndAfter<T> = Partial<Record<Release, T>>;

/** Matches things by key as they arrive, so that a declaration may move to another file. */
class Matcher<T> {
  readonly unmatched: Record<Release, Map<string, T>> = { before: new Map(), after: new Map() };

  constructor(private readonly onMatch: (before: T, after: T) => void) {}

  add(release: Release, key: string, item: T): void {
    const others = this.unmatched[release === 'before' ? 'after' : 'before'];
    const other = others.get(key);
    if (!other) return void this.unmatched[release].set(key, item);
    others.delete(key);
    if (release === 'before') this.onMatch(item, other);
    else this.onMatch(other, item);
  }

  /** Gives what is still unmatched a second chance, under a looser key. */
  matchRest(keyOf: (item: T) => string, belongTogether: (before: T, after: T) => boolean): void {
    const { before, after } = this.unmatched;
    const candidates = groupBy(after, ([, item]) => keyOf(item));
    for (const [key, item] of before) {
      const match = candidates
        .get(keyOf(item))
        ?.find(([other, each]) => after.has(other) && belongTogether(item, each));
      if (!match) continue;
      before.delete(key);
      after.delete(match[0]);
      this.onMatch(item, match[1]);
    }
  }
}

/**
 * Calls `compare` with each declaration that may have changed, and returns the files that could not be read.
 * A nested type that comes or goes with its holder is left out.
 */
export function pairDeclarations(
  sdks: SdkPair,
  changed: ReadonlySet<string>,
  compare: (pair: BeforeAndAfter<Declaration>) => void,
): Unanalysed[] {
  const unanalysed: Unanalysed[] = [];
  const skip = (path: string, reason: string) => {
    const { tree } = sdks.after.tree.read(path) ? sdks.after : sdks.before;
    unanalysed.push({ file: tree.archivePath(path), reason });
  };
  const guarded = (path: string, work: () => void) => {
    try {
      work();
    } catch (error) {
      if (!isUnreadable(error)) throw error;
      skip(path, `Could not be read: ${error.message}`);
    }
  };

  const reload = { before: declarationReloader(sdks.before), after: declarationReloader(sdks.after) };
  const declarations = new Matcher<Declaration | DeclarationStub>((before, after) =>
    guarded(after.file, () => compare({ before: reload.before(before), after: reload.after(after) })),
  );
  const compareTypes = (before: NestedTypeSpan, after: NestedTypeSpan) =>
    guarded(after.path, () => compare({ before: before.read(), after: after.read() }));
  const nested = { input: new Matcher(compareTypes), output: new Matcher(compareTypes) };

  function pairTypes(side: Side, before: NestedTypes, after: NestedTypes): void {
    for (const [key, type] of before) if (!after.has(key)) nested[side].add('before', key, type);
    for (const [key, type] of after) {
      const old = before.get(key);
      if (!old) nested[side].add('after', key, type);
      else if (!isSameSpan(old, type)) compareTypes(old, type);
    }
  }

  // A library of components is written by hand throughout, and is judged like the hand-written parts of an SDK.
  const hasResources = once(() => declaresResource(sdks.after));

  // Both versions are read before either is used: half of a file would look like removals.
  function pairFile(path: string): void {
    const [oldFile, newFile] = [sdks.before.file(path), sdks.after.file(path)];
    const [before, after] = [
      contentsOf(sdks.before, oldFile, sdks.after),
      contentsOf(sdks.after, newFile, sdks.before),
    ];
    if (![before, after].some(isModelled) && !sdks.after.reader.generated) {
      const doubt = hasResources() ? lostReExport(path, before, sdks) : 'Declares no Pulumi resource, function or type';
      if (doubt) skip(path, doubt);
    }
    for (const side of SIDES) pairTypes(side, before[side] ?? NO_TYPES, after[side] ?? NO_TYPES);
    const add = (release: Release, declaration: Declaration) =>
      declarations.add(release, declarationKey(declaration), oldFile && newFile ? declaration : stubOf(declaration));
    for (const declaration of before.declarations) add('before', declaration);
    for (const declaration of after.declarations) add('after', declaration);
  }

  for (const path of changedSources(sdks, changed, skip)) guarded(path, () => pairFile(path));

  declarations.matchRest(nameInModule, isHandWrittenPair);
  const isExplained = mentionTest(sdks.before, changed);
  for (const before of declarations.unmatched.before.values()) {
    if (before.kind !== 'enum' || !isExplained(before.name)) compare({ before: asDeclaration(before) });
  }
  for (const after of declarations.unmatched.after.values()) compare({ after: asDeclaration(after) });
  for (const side of SIDES) {
    for (const type of nested[side].unmatched.before.values()) {
      if (!isExplained(type.name)) guarded(type.path, () => compare({ before: type.read() }));
    }
  }
  return unanalysed;
}

function nameInModule({ module, name }: Declaration | DeclarationStub): string {
  return `${module} ${name}`;
}

/** What is hand-written may move to another file, and a class or a function may enter or leave the model. */
function isHandWrittenPair(...pair: (Declaration | DeclarationStub)[]): boolean {
  const forms = pair.map((each) => ('handWritten' in each && each.handWritten?.form) || each.kind);
  const isOnly = (...allowed: string[]) => forms.every((form) => allowed.includes(form));
  if (pair.every(({ kind }) => kind === 'other')) return true;
  return isOnly('class', 'resource') || isOnly('function');
}

type Contents = { declarations: Declaration[] } & Partial<Record<Side, NestedTypes>>;

const NO_TYPES: NestedTypes = new Map();

/** What the file declares, leaving out the sections that the other release has alike. */
function contentsOf(sdk: Sdk, file: SourceFile | undefined, other: Sdk): Contents {
  if (!file) return { declarations: [] };
  const { holds } = file;
  if (holds !== 'input' && holds !== 'output') return { declarations: sdk.reader.declarations(file) };

  const otherFile = other.file(file.path);
  const others = new Map(otherFile && other.sectionsOf(otherFile).map(({ section }) => [section?.module, section]));
  const changed = sdk.sectionsOf(file).filter(({ section }) => {
    const counterpart = others.get(section?.module);
    return !(section && counterpart && isSameSpan(section, counterpart));
  });
  return { declarations: [], [holds]: new Map(changed.flatMap((part) => [...sdk.locateNestedTypes(part, holds)])) };
}

function isModelled({ declarations, input, output }: Contents): boolean {
  return Boolean(input?.size || output?.size) || declarations.some(({ kind }) => kind !== 'other');
}

function declaresResource(sdk: Sdk): boolean {
  return sdk.reader.files
    .filter(({ path, holds }) => holds === 'declarations' && sdk.tree.read(path)?.includes('Resource'))
    .some((file) => sdk.declarationsIn(file).some(({ kind }) => kind === 'resource'));
}

/** A name that the file only passed on, so that no comparison of its declarations would miss it. */
function lostReExport(path: string, { declarations }: Contents, { before, after }: SdkPair): string | null {
  if (!before.file(path) || !after.file(path)) return null;
  const accountedFor = new Set([...after.reader.exportedNames(path), ...declarations.map(({ name }) => name)]);
  const lost = [...before.reader.exportedNames(path)].find((name) => !accountedFor.has(name));
  return lost === undefined ? null : `No longer exports ${lost}`;
}

function changedSources(
  { before, after }: SdkPair,
  changed: ReadonlySet<string>,
  skip: (path: string, reason: string) => void,
): string[] {
  const isSource = (path: string) => before.file(path) !== undefined || after.file(path) !== undefined;
  const sources = new Set<string>();
  for (const path of changed) {
    const candidates = isSource(path) ? [path] : [after, before].flatMap(({ reader }) => reader.declaredIn(path) ?? []);
    if (candidates.length === 0) continue;
    const source = candidates.find(isSource);
    if (source !== undefined) sources.add(source);
    // Code that is new to a generated SDK cannot have had callers.
    else if (!after.reader.generated || before.tree.read(path)) skip(path, 'Has no type declarations');
  }
  return [...sources].sort();
}

/**
 * Gives the test of whether a changed file of the old release mentions a type. Whatever referred to a type that is gone
 * must have changed as well, and that change is the finding, so the type's own removal is not reported.
 */
function mentionTest(sdk: Sdk, changed: ReadonlySet<string>): (typeName: string) => boolean {
  const mentioned = new Set<string>();
  const unsearched = sdk.reader.files.filter(({ path }) => changed.has(path)).flatMap((file) => sdk.sectionsOf(file));
  return (typeName) => {
    const stem = stemOf(typeName);
    while (!mentioned.has(stem)) {
      const file = unsearched.pop();
      if (!file) return false;
      for (const found of sdk.stemsMentionedIn(file)) if (!mentioned.has(found)) mentioned.add(copyString(found));
    }
    return true;
  };
}
