// Which files are TypeScript or JavaScript, and what their imports mean.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { groupBy } from '../../../support/collections.js';
import {
  type AliasFile,
  foldersAround,
  type ImportAlias,
  type ImportableFiles,
  type ImportResolver,
  type ImportTarget,
  isOutside,
} from '../imports.js';

/** The ending of an import that brings no code: `./policy.json`, `./start.bash?raw`. */
export const DATA_FILE =
  /\.(?:json[5c]?|ya?ml|toml|ini|xml|csv|txt|md|html?|s?css|less|svg|png|jpe?g|gif|webp|ico|woff2?|sh|ps1|sql|pem|crt|tm?pl|hbs|graphql|zip|wasm)$|\?\w+$/;

// a.ts, a.mjs, a.tsx
const SCRIPT = /\.(?:[cm]?[jt]s|[jt]sx)$/;
// package.json, tsconfig.json, lib/tsconfig.base.json, jsconfig.json
const CONFIG = /(?:^|\/)(?:package|[jt]sconfig(?:\.[^/]+)?)\.json$/;
/** Many repositories have a folder named `pulumi` or after a provider, which `@pulumi/aws` never means. */
const ALWAYS_INSTALLED = /^@pulumi(?:verse)?\/|^pulumi(?:\/|$)/;

/** Leaves out what the compiler wrote beside its source: `a.js` and `a.d.ts`, where there is an `a.ts`. */
export function scriptsAmong(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return paths.filter((path) => {
    const original = path.replace(/\.([cm]?)js$|\.d\.([cm]?)ts$/, '.$1$2ts');
    return SCRIPT.test(path) && (path === original || !all.has(original));
  });
}

/** Each `package.json` and `tsconfig.json` that has scripts below it. */
export function nodeConfigsAmong(paths: readonly string[], scripts: readonly string[]): string[] {
  const folders = new Set(scripts.flatMap(foldersAround));
  return paths.filter((path) => CONFIG.test(path) && folders.has(isOutside(path) ? '.' : posix.dirname(path)));
}

/** `lib/a.d.ts` → `lib/a`; `lib/index.ts` and `lib/` → `lib`. */
export function scriptStem(path: string): string {
  return path.replace(/(?:\.d)?\.[cm]?[jt]sx?$|\/$/, '').replace(/(?:^|\/)(?:index|\.)$/, '');
}

/** `@pulumi/aws/s3` → `@pulumi/aws`. Undefined for a path, and for a module of Node's own. */
export function scriptPackageOf(specifier: string): string | undefined {
  return isBuiltin(specifier) ? undefined : /^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0];
}

/** A workspace may be entered through a file that only its build creates. Then any of its files may run. */
export function scriptFilesRun(stems: string[], files: ImportableFiles): string[] {
  const entries = stems.flatMap((stem) => files.filesAt(stem));
  return entries.length > 0 ? entries : stems.flatMap((stem) => files.startingWith(`${stem}/`));
}

export function scriptResolver(files: ImportableFiles, configs: AliasFile[]): ImportResolver {
  const dependencies = new Set(configs.flatMap((config) => config.dependencies));
  const aliasesFor = aliasFinder(configs.flatMap((config) => config.aliases));
  return (specifier, folder) => {
    const name = installedName(specifier);
    const isInstalled = isBuiltin(name) || dependencies.has(scriptPackageOf(name) ?? '');
    const target = name.startsWith('.')
      ? files.relativeTo(folder, name)
      : search(name, aliasesFor(name, folder), files, () => (isInstalled ? undefined : guess(name, folder, files)));
    const isData = target?.kind !== 'files' && DATA_FILE.test(name);
    return target && !isData ? target : { kind: 'package', name };
  };
}

function search(
  name: string,
  aliases: ImportAlias[],
  files: ImportableFiles,
  lastResort: () => ImportTarget | undefined,
): ImportTarget | undefined {
  if (ALWAYS_INSTALLED.test(name)) return undefined;
  // No package can have a name such as `@/a`, `~/a` or `#a`.
  let isOwnCode = /^(?:[@~$]\/|#)/.test(name);
  for (const alias of aliases) {
    const isWorkspace = alias.folder === undefined;
    const targets = expand(alias, name).map(installedName);
    const paths = targets.filter((target) => target.startsWith('.'));
    const found = files.at(paths, isWorkspace);
    if (found) return found;
    const packageName = targets.find((target) => !target.startsWith('.'));
    if (packageName) return { kind: 'package', name: packageName };
    // An installed package may share a workspace's name, and is what `*` falls back to.
    if (isWorkspace || alias.pattern === '*') continue;
    if (targets.some(isOutside)) return { kind: 'outside' };
    // A team that maps a whole scope, as in `@team/*`, may also install packages of that scope.
    isOwnCode ||= !/^@[^/]+\/\*$/.test(alias.pattern);
  }
  return lastResort() ?? (isOwnCode ? { kind: 'unmatched' } : undefined);
}

/** `../node_modules/a` → `a`. */
function installedName(path: string): string {
  return path.replace(/.*node_modules\//, '');
}

function guess(name: string, folder: string, files: ImportableFiles): ImportTarget | undefined {
  // `@/lib/a` is tried as `lib/a`; `@team/lib` as `team/lib`, then as `lib`.
  const spellings = [name.replace(/^[@~#$]\/?/, ''), name.replace(/^[@~#$][^/]*\//, '')];
  const found = spellings.map((spelling) => files.endingInNear(scriptStem(spelling), folder));
  return files.at(found.find(({ length }) => length > 0) ?? [], true);
}

/** Gives the aliases that fit an import. Those of the nearest folder come first, and among them the longest pattern. */
function aliasFinder(aliases: ImportAlias[]): (specifier: string, importer: string) => ImportAlias[] {
  const placeOf = ({ folder, pattern }: ImportAlias) =>
    folder === undefined ? `workspace ${scriptPackageOf(pattern)}` : isOutside(folder) ? '.' : folder;
  const byPlace = groupBy(aliases, placeOf);
  return (specifier, importer) =>
    [...foldersAround(importer), `workspace ${scriptPackageOf(specifier)}`]
      .flatMap((place) => byPlace.get(place) ?? [])
      .filter(({ pattern }) => fitsPattern(pattern, specifier))
      .sort((a, b) => depthOf(b) - depthOf(a) || b.pattern.length - a.pattern.length);
}

/** The pattern may have one `*`. */
function fitsPattern(pattern: string, specifier: string): boolean {
  const star = pattern.indexOf('*');
  if (star < 0) return pattern === specifier;
  return specifier.startsWith(pattern.slice(0, star)) && specifier.endsWith(pattern.slice(star + 1));
}

/** Orders folders that hold one another: negative above the project's, positive below it. */
function depthOf({ folder = '..' }: ImportAlias): number {
  if (folder === '.') return 0;
  return isOutside(folder) ? -folder.length : folder.length;
}

function expand({ pattern, targets }: ImportAlias, specifier: string): string[] {
  const [start = '', end = ''] = pattern.split('*');
  return targets.map((target) => target.split('*').join(specifier.slice(start.length, specifier.length - end.length)));
}
