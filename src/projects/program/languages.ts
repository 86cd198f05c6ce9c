// All that reading and following a program needs to know of its language.
import { posix } from 'node:path';
import type { Language, RegistryName } from '../../ecosystems/ecosystems.js';
import type { Module } from './expression.js';
import type { ProjectFiles } from './files.js';
import type { AliasFile, ImportableFiles, ImportResolver } from './imports.js';
import { pythonFilesRun, pythonPackageOf, pythonResolver, pythonStem } from './python/resolve.js';
import {
  nodeConfigsAmong,
  scriptFilesRun,
  scriptPackageOf,
  scriptResolver,
  scriptStem,
  scriptsAmong,
} from './typescript/resolve.js';

export interface ProgramReader {
  readModule(file: string, text: string): Module;
  readAliases?(project: ProjectFiles, config: string): AliasFile;
}

export interface ProgramLanguage {
  /** The language's name in messages. */
  label: string;
  registry: RegistryName;
  /** The file that Pulumi's generator writes at the top of each SDK. */
  sdkMark: string;
  /** The project's files of code. */
  sourcesOf(project: ProjectFiles): string[];
  /** The files that can give packages and code other names. */
  configsOf(project: ProjectFiles, sources: readonly string[]): string[];
  /** Parsers take time to load, so only the one that is needed is. */
  loadReader(): Promise<ProgramReader>;
  /** A file's path as an import names it. */
  stemOf(path: string): string;
  resolverFor(files: ImportableFiles, configs: AliasFile[]): ImportResolver;
  /** The files that run when the stems are imported. `member` is the name that the import takes from them. */
  filesRun(stems: string[], files: ImportableFiles, member: string | undefined): string[];
  /** The installed package that an import names, unless the language brings it. */
  packageOf(specifier: string): string | undefined;
  /** How code or a config file would spell a package's name. It is a guess, made before the package is downloaded. */
  spellingsOf(packageName: string): { inSources: string; inConfigs?: string };
  conventions: Conventions;
}

/** How programs in a language name and call what an SDK declares. */
export interface Conventions {
  /** What a program imports, given the path of a file in the SDK's top module. */
  importName(packageName: string, topFile: string | undefined): string;
  /** Between the parts of an import: `@pulumi/aws/s3`, `pulumi_aws.s3`. */
  importSeparator: string;
  /** Whether a package's files are among its members: `aws.s3.bucket.Bucket`. */
  filesAreMembers: boolean;
  /** Whether Pulumi's names are spelled in another way: `log_opts` for `logOpts`. */
  respellsNames: boolean;
  /** The words that declare a resource, a function or an enum in the SDK. */
  declaringWords: string[];
  /** Whether `BoxArgs` means the nested type `Box` where there is also a resource `Box`. */
  argsNamePrefersType: boolean;
  /** Whether a hand-written class that extends a generated resource is followed to that resource. */
  followsSubclasses: boolean;
  /** `new Box("a", { size: 1 })` or `Box("a", size=1)`. */
  inputsAs: 'object' | 'keywords';
}

export const PROGRAM_LANGUAGES: Record<Language, ProgramLanguage> = {
  typescript: {
    label: 'TypeScript or JavaScript',
    registry: 'npm',
    sdkMark: 'utilities.ts',
    sourcesOf: ({ paths }) => scriptsAmong(paths),
    configsOf: ({ pathsAbove, paths }, sources) => nodeConfigsAmong([...pathsAbove, ...paths], sources),
    loadReader: async () => ({
      readModule: (await import('./typescript/read.js')).readTypeScriptModule,
      readAliases: (await import('./typescript/aliases.js')).readNodeAliases,
    }),
    stemOf: scriptStem,
    resolverFor: scriptResolver,
    filesRun: scriptFilesRun,
    packageOf: scriptPackageOf,
    spellingsOf: (name) => ({ inSources: name, inConfigs: `npm:${name}` }),
    conventions: {
      importName: (name) => name,
      importSeparator: '/',
      filesAreMembers: false,
      respellsNames: false,
      declaringWords: ['class', 'function', 'const'],
      argsNamePrefersType: false,
      followsSubclasses: true,
      inputsAs: 'object',
    },
  },
  python: {
    label: 'Python',
    registry: 'pypi',
    sdkMark: '_utilities.py',
    sourcesOf: ({ paths }) => paths.filter((path) => path.endsWith('.py')),
    configsOf: () => [],
    loadReader: async () => ({ readModule: (await import('./python/read.js')).readPythonModule }),
    stemOf: pythonStem,
    resolverFor: pythonResolver,
    filesRun: pythonFilesRun,
    packageOf: pythonPackageOf,
    spellingsOf: (name) => ({ inSources: name.replaceAll('-', '_') }),
    conventions: {
      importName: (name, topFile) => (topFile ? posix.basename(posix.dirname(topFile)) : name),
      importSeparator: '.',
      filesAreMembers: true,
      respellsNames: true,
      declaringWords: ['class', 'def'],
      argsNamePrefersType: true,
      followsSubclasses: false,
      inputsAs: 'keywords',
    },
  },
};
