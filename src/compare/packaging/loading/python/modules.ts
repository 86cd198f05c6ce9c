import { lineFinder } from '../../../../support/text.js';
import { compilePython } from '../../../../syntax/python/compile.js';
import { decoded } from '../../../../syntax/undecoded.js';
import { ifReadable } from '../../../../syntax/unreadable.js';
import type { Release } from '../../../release.js';
import { type Fault, type Modules, type Span, TEST_FILE } from '../modules.js';
import { piecesAround } from '../pieces.js';
import { certainImportsIn, importLinesIn, importResolver } from './imports.js';
import { placesAtRisk } from './risks.js';
import { validityByShape } from './shapes.js';

/** The empty line before a class, a function or a method. */
const BEFORE_DEFINITION = /\n\r?\n(?=(?: {4})?(?:@|def |class ))/g;
/** What a piece must hold to import one of the package's own modules. */
const OWN_IMPORT = /\n(?:from|import) |lazy_import\(/;

export function pythonModules(release: Release): Modules {
  const { tree } = release;
  const paths = tree.paths.filter((path) => path.endsWith('.py') && release.isInstalled(path));
  const resolver = importResolver(release);
  const hasValidShape = validityByShape();
  const rawTextOf = (path: string) => tree.read(path)?.toString('latin1') ?? '';

  /** If every piece of a file is valid by itself, then so is the file. */
  function isSound(path: string, text: string, { start, end }: Span): boolean {
    const piece = text.slice(start, end);
    // A method needs a class around it, and one that follows needs this piece to leave a class open.
    const code = `${start > 0 && text[start] === ' ' ? 'class A:\n' : ''}${piece}${text[end] === ' ' ? '    pass\n' : ''}`;
    if (!hasValidShape(code) && compilePython(decoded(code)).error) return false;
    const imports = start === 0 || OWN_IMPORT.test(piece) ? importLinesIn(piece) : [];
    return imports.every((statement) => !statement.isCertain || resolver.lacking(path, statement).length === 0);
  }

  function faultsOfWhole(path: string): Fault[] {
    const text = String(tree.read(path));
    const { body, error } = compilePython(text);
    if (error) return [{ kind: 'syntax', path, line: error.line, subject: error.message }];
    const lineAt = lineFinder(text);
    return certainImportsIn(body).flatMap((statement) =>
      resolver.lacking(path, statement).map((lack) => ({ ...lack, path, line: lineAt(statement.start) })),
    );
  }

  function faultsIn(path: string, spans: readonly Span[]): Fault[] {
    const text = rawTextOf(path);
    const pieces = [...piecesAround(text, spans, BEFORE_DEFINITION)];
    return pieces.every((piece) => isSound(path, text, piece)) ? [] : faultsOfWhole(path);
  }

  /** A program may import any subpackage, whether or not its parent does. A stray `build/lib/` is no package. */
  const isEntryPoint = (path: string) =>
    path.endsWith('/__init__.py') && resolver.isInPackage(path) && !TEST_FILE.test(path);

  return {
    paths,
    entryPoints: () => paths.filter(isEntryPoint).map((path) => ({ path, isCertain: true })),
    importsOf: (importer) =>
      importLinesIn(rawTextOf(importer)).flatMap((statement) =>
        resolver.filesOf(importer, statement).map((path) => ({ path, isCertain: statement.isCertain })),
      ),
    faultsIn: (path, spans) => ifReadable(() => faultsIn(path, spans)) ?? [],
    missingEntryPoints: () => [],
    placesAtRisk: (changes) => placesAtRisk(release, changes),
  };
}
