// A published SDK has declarations and compiled code. One that `pulumi package add` writes has only its sources.
import { rootOf } from '../layout.js';

export type Language = 'dts' | 'ts' | 'js';

export interface Layout {
  /** Where the generator's output starts. Null in any other package. */
  root: string | null;
  /** Of the files that declare the API. */
  extension: '.d.ts' | '.ts';
}

/** `bucket.d.ts`, `bucket.d.mts`. */
export const DECLARATIONS = /\.d\.([cm]?)ts$/;

/** Where a package has both, programs import the compiled form. */
export function layoutOf(paths: readonly string[]): Layout {
  const compiled = rootOf(paths, 'utilities.d.ts');
  const sources = compiled === null ? rootOf(paths, 'utilities.ts') : null;
  return sources === null ? { root: compiled, extension: '.d.ts' } : { root: sources, extension: '.ts' };
}

export function languageOf(path: string): Language {
  if (DECLARATIONS.test(path)) return 'dts';
  return path.endsWith('.ts') ? 'ts' : 'js';
}

/** `bucket.js` for `bucket.d.ts`. A source holds its own code. */
export function codePath(path: string): string {
  return path.replace(DECLARATIONS, '.$1js');
}
