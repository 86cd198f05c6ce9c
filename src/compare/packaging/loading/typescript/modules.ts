import { posix } from 'node:path';
import type { Program } from 'oxc-parser';
import { lineFinder } from '../../../../support/text.js';
import { parseScript } from '../../../../syntax/typescript/parse.js';
import { decoded } from '../../../../syntax/undecoded.js';
import { ifReadable } from '../../../../syntax/unreadable.js';
import type { Release } from '../../../release.js';
import type { Fault, Import, Modules, Span } from '../modules.js';
import { piecesAround } from '../pieces.js';
import { requiredSpecifiersIn } from './code.js';
import { declarationsOf, referencesIn } from './declarations.js';
import { exportFinder } from './exports.js';
import { mentionsOfLosses } from './losses.js';
import { DECLARATIONS, entryPointsOf, loaderOf, otherEntryPointsOf, resolve } from './resolve.js';

/** `box.js`, `box.mjs` or `box.d.ts`, but not of a package that is bundled. */
const MODULE = /^(?!(?:.*\/)?node_modules\/).*\.(?:[cm]?js|d\.[cm]?ts)$/;
/** The line before an interface. */
const BEFORE_INTERFACE = /\n(?=(?:export | +)interface \w)/g;
const INDENTATION = / */y;
/** A line, or `"./box"` in it. A line that is indented or commented out is told by its first character. */
const LINE_OR_SPECIFIER = /^[\s/]?|["'`](\.\.?(?:\/[^"'`\n]*)?)["'`]/gm;

type Problem = Pick<Fault, 'kind' | 'subject'> & { start: number };

export function typescriptModules(release: Release): Modules {
  const { tree, manifest } = release;
  const offers = exportFinder(release);
  const rawTextOf = (path: string) => tree.read(path)?.toString('latin1') ?? '';
  // A folder is yet to be built, and a script that does more than fetch the plugin may write any file that is missing.
  const mayBuild =
    release.archive.container === 'folder' ||
    [...manifest.installScripts.values()].some(({ value }) => !/plugin/i.test(value));

  function problemsOfCode(path: string, program: Program): Problem[] {
    return requiredSpecifiersIn(program)
      .filter(({ specifier }) => !mayBuild && resolve(release, path, specifier) === 'missing')
      .map(({ specifier, start }) => ({ kind: 'missing-module', subject: specifier, start }));
  }

  function problemsOfDeclarations(path: string, program: Program): Problem[] {
    const references = referencesIn(program, declarationsOf(program));
    return references.flatMap(({ specifier, names, spelling, start }): Problem[] => {
      const found = specifier === undefined ? undefined : resolve(release, path, specifier);
      if (found === 'missing') return mayBuild ? [] : [{ kind: 'missing-module', subject: specifier ?? '', start }];
      const isFound = found === 'elsewhere' || (found !== undefined && offers(found.path, names));
      return isFound ? [] : [{ kind: 'missing-name', subject: spelling, start }];
    });
  }

  /** Each problem once, at its first place. */
  function problemsIn(path: string, text: string): Problem[] {
    const isCode = loaderOf(path) === 'code';
    // A name that is declared twice is a syntax error to Node.
    const parsed = parseScript(path, text, { sourceType: 'unambiguous', showSemanticErrors: isCode });
    if (!parsed) return [];
    // Node runs a file as the body of a function, unless it is a module.
    const isScript = isCode && parsed.errors.length > 0 && parseScript(path, text, AS_COMMONJS)?.errors.length === 0;
    const [error] = isScript ? [] : parsed.errors;
    if (error) return [{ kind: 'syntax', subject: error.message, start: error.labels.at(-1)?.start ?? 0 }];
    const problems = (isCode ? problemsOfCode : problemsOfDeclarations)(path, parsed.program);
    return [...new Map(problems.reverse().map((problem) => [problem.subject, problem])).values()].reverse();
  }

  function faultsIn(path: string, spans: readonly Span[]): Fault[] {
    if (DECLARATIONS.test(path) && problemsIn(path, excerptOf(rawTextOf(path), spans)).length === 0) return [];
    const text = String(tree.read(path));
    const lineAt = lineFinder(text);
    return problemsIn(path, text).map(({ kind, subject, start }) => ({ kind, subject, path, line: lineAt(start) }));
  }

  function importsOf(importer: string): Import[] {
    const imports: Import[] = [];
    let isCertain = false;
    for (const [found, specifier] of rawTextOf(importer).matchAll(LINE_OR_SPECIFIER)) {
      if (specifier === undefined) isCertain = found === '' || found === '\n';
      const resolution = resolve(release, importer, specifier ?? '');
      if (typeof resolution !== 'string') imports.push({ path: resolution.path, isCertain });
    }
    return imports;
  }

  function missingEntryPoints(other: Modules): Fault[] {
    const usual = new Set(other.entryPoints().flatMap(({ path, isCertain }) => (isCertain ? [loaderOf(path)] : [])));
    const missing = entryPointsOf(release).filter(
      ({ resolution, declared, loader }) => resolution === 'missing' && !mayBuild && (declared || usual.has(loader)),
    );
    return missing.map(({ declared, name }) => {
      return { kind: 'missing-entry', path: posix.basename(manifest.file), line: declared?.line ?? 1, subject: name };
    });
  }

  return {
    paths: tree.paths.filter((path) => MODULE.test(path)),
    entryPoints: () => [
      ...entryPointsOf(release).flatMap(({ resolution }) =>
        typeof resolution === 'string' ? [] : [{ path: resolution.path, isCertain: true }],
      ),
      ...otherEntryPointsOf(release).map((path) => ({ path, isCertain: false })),
    ],
    importsOf,
    faultsIn: (path, spans) => ifReadable(() => faultsIn(path, spans)) ?? [],
    missingEntryPoints,
    mentionsOfLosses: (old, diffs) => mentionsOfLosses(old, release, diffs),
  };
}

const AS_COMMONJS = { sourceType: 'commonjs', showSemanticErrors: true } as const;

/** A declaration file's imports, and its interfaces around the spans, each in as many namespaces as it is indented. */
function excerptOf(text: string, spans: readonly Span[]): string {
  const depthAt = (offset: number) => {
    INDENTATION.lastIndex = offset;
    return offset === 0 ? 0 : (INDENTATION.exec(text)?.[0].length ?? 0) >> 2;
  };
  let [excerpt, done] = ['', 0];
  for (const { start, end } of piecesAround(text, [{ start: 0, end: 0 }, ...spans], BEFORE_INTERFACE)) {
    if (start > done) excerpt += '}'.repeat(depthAt(done)) + 'namespace a {'.repeat(depthAt(start));
    excerpt += text.slice(start, end);
    done = end;
  }
  return decoded(excerpt + '}'.repeat(depthAt(done)));
}
