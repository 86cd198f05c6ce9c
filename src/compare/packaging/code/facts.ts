export type Power = 'process' | 'network' | 'evaluation';

/** What a source file does that a generated SDK has no reason to. Comments and docstrings never count. */
export interface CodeFacts {
  /** `name` is the module or function that gives the power. */
  uses: { power: Power; name: string; line: number }[];
  /** Plugin download locations that are written into the code. */
  locations: { value: string; line: number }[];
  /** Python modules from outside the package and the standard library, unless guarded by `try` or `TYPE_CHECKING`. */
  imports: { module: string; line: number }[];
}

export interface Language {
  isSource(path: string): boolean;
  /** Undefined if the file needs a closer look and does not parse. */
  scan(path: string, bytes: Buffer): CodeFacts | undefined;
  /** The code with comments and docstrings blanked. Lines keep their numbers. */
  withoutComments(path: string, text: string): string;
}

export const noFacts = (): CodeFacts => ({ uses: [], locations: [], imports: [] });

/** Turns lists of names for each power into a table of powers by name. */
export function powersByName(names: Record<Power, string[]>): ReadonlyMap<string, Power> {
  const powers: Power[] = ['process', 'network', 'evaluation'];
  return new Map(powers.flatMap((power) => names[power].map((name) => [name, power] as const)));
}
