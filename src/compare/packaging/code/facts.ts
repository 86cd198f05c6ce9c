export type Capability = 'process' | 'network' | 'evaluation';

/** What a source file does that a generated SDK has no reason to. Comments and docstrings never count. */
export interface CodeFacts {
  /** `name` is the module or function that gives the capability. */
  uses: { capability: Capability; name: string; line: number }[];
  /** Plugin download locations that are written into the code. */
  locations: { value: string; line: number }[];
  /** Python modules from outside the package and the standard library, unless guarded by `try` or `TYPE_CHECKING`. */
  imports: { module: string; line: number }[];
  /** The file needed a closer look and does not parse, so it may do more than is listed. */
  isUnparsed: boolean;
}

/** Reads one language's files. A cheap filter picks the few that are worth parsing, and the parser decides. */
export interface Scanner {
  isSource(path: string): boolean;
  /** The generated helper module, which states where the plugin is downloaded from. */
  utilitiesFile: RegExp;
  /** The filter alone, for lines that are out of their context and so cannot be parsed. */
  mayHaveUses(lines: Buffer): boolean;
  scan(path: string, bytes: Buffer): CodeFacts;
  /** The code with comments and docstrings blanked. Lines keep their numbers. */
  withoutComments(path: string, text: string): string;
}

export const noFacts = (): CodeFacts => ({ uses: [], locations: [], imports: [], isUnparsed: false });
export const unparsed = (): CodeFacts => ({ ...noFacts(), isUnparsed: true });

/** Turns lists of names for each capability into a table of capabilities by name. */
export function capabilitiesByName(names: Record<Capability, string[]>): ReadonlyMap<string, Capability> {
  const capabilities: Capability[] = ['process', 'network', 'evaluation'];
  return new Map(capabilities.flatMap((capability) => names[capability].map((name) => [name, capability] as const)));
}
