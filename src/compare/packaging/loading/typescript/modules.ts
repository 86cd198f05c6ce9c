import { posix } from 'node:path';
import type { Program } from 'oxc-parser';
import { shortcut } from '../../../../sdk/shortcuts/switch.js';
import { remember } from '../../../../support/collections.js';
import { lineFinder } from '../../../../support/text.js';
import { parseScript } from '../../../../syntax/typescript/parse.js';
import { decoded } from '../../../../syntax/undecoded.js';
import { ifReadable } from '../../../../syntax/unreadable.js';
import type { Release } from '../../../release.js';
import type { Fault, Import, Modules, Span } from '../modules.js';
import { isValidCommonJs, requiredSpecifiersIn, specifiersIn } from './code.js';
import { declarationsOf, referencesIn } from './declarations.js';
import { excerptOf } from './excerpt.js';
import { exportFinder } from './exports.js';
import { DECLARATIONS, entryPointsOf, loaderOf, otherEntryPointsOf, type Resolution, resolve } from './resolve.js';
import { placesAtRisk } from './risks.js';

/** `box.js`, `box.mjs` or `box.d.ts`, but not of a package that is bundled. */
const MODULE = /^(?!(?:.*\/)?node_modules\/).*\.(?:[cm]?js|d\.[cm]?ts)$/;
const UTF16_BOM = /^(?:\xff\xfe|\xfe\xff)/;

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
    const resolutions = new Map<string, Resolution>();
    const resolved = (specifier: string) => remember(resolutions, specifier, () => resolve(release, path, specifier));
    return references.flatMap(({ specifier, names, spelling, start }): Problem[] => {
      const found = specifier === undefined ? undefined : resolved(specifier);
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
    const [error] = isCode && isValidCommonJs(text) ? [] : parsed.errors;
    if (error) return [{ kind: 'syntax', subject: error.message, start: error.labels.at(-1)?.start ?? 0 }];
    const problems = (isCode ? problemsOfCode : problemsOfDeclarations)(path, parsed.program);
    return [...new Map(problems.reverse().map((problem) => [problem.subject, problem])).values()].reverse();
  }

  /** Nearly every file passes, and is spared a syntax tree. */
  const isSoundCode = shortcut((path: string, raw: string) => {
    const lacksFile = specifiersIn(raw).some(({ specifier }) => resolve(release, path, specifier) === 'missing');
    return !lacksFile && isValidCommonJs(decoded(raw));
  });

  function faultsIn(path: string, spans: readonly Span[]): Fault[] {
    const raw = rawTextOf(path);
    // The compiler reads UTF-16, which Node does not.
    if (DECLARATIONS.test(path) && UTF16_BOM.test(raw)) return [];
    if (DECLARATIONS.test(path) ? problemsIn(path, excerptOf(raw, spans)).length === 0 : isSoundCode(path, raw))
      return [];
    const text = String(tree.read(path));
    const lineAt = lineFinder(text);
    return problemsIn(path, text).map(({ kind, subject, start }) => ({ kind, subject, path, line: lineAt(start) }));
  }

  function importsOf(importer: string): Import[] {
    return specifiersIn(rawTextOf(importer)).flatMap(({ specifier, isCertain }) => {
      const resolution = resolve(release, importer, specifier);
      return typeof resolution === 'string' ? [] : [{ path: resolution.path, isCertain }];
    });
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
    placesAtRisk: (changes) => placesAtRisk(release, changes),
  };
}
