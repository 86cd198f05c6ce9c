// Which files are TypeScript or JavaScript, and what their imports mean.
import { fitsPattern, type ImportAlias, type ImportableFiles, type ImportTarget, isOutside } from '../imports.js';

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
export function nodeConfigsAmong(paths: readonly string[], scripts: string[]): string[] {
  return paths.filter((path) => {
    if (!CONFIG.test(path)) return false;
    const folder = isOutside(path) ? '' : path.slice(0, path.lastIndexOf('/') + 1);
    return scripts.some((script) => script.startsWith(folder));
  });
}

/** `lib/a.d.ts` → `lib/a`; `lib/index.ts` and `lib/` → `lib`. */
export function scriptStem(path: string): string {
  return path.replace(/(?:\.d)?\.[cm]?[jt]sx?$|\/$/, '').replace(/(?:^|\/)(?:index|\.)$/, '');
}

export function resolveScriptImport(specifier: string, folder: string, files: ImportableFiles): ImportTarget {
  const name = installedName(specifier);
  const target = name.startsWith('.') ? files.relativeTo(folder, name) : search(name, folder, files);
  const isData = target?.kind !== 'files' && DATA_FILE.test(name);
  return target && !isData ? target : { kind: 'package', name };
}

function search(name: string, folder: string, files: ImportableFiles): ImportTarget | undefined {
  if (ALWAYS_INSTALLED.test(name)) return undefined;
  // No package can have a name such as `@/a`, `~/a` or `#a`.
  let isOwnCode = /^(?:[@~$]\/|#)/.test(name);
  for (const alias of aliasesFor(name, folder, files.aliases)) {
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
  return files.guess(name) ?? (isOwnCode ? { kind: 'unmatched' } : undefined);
}

/** `../node_modules/a` → `a`. */
function installedName(path: string): string {
  return path.replace(/.*node_modules\//, '');
}

/** Those of the nearest folder come first, and among them the longest pattern. */
function aliasesFor(specifier: string, importer: string, aliases: readonly ImportAlias[]): ImportAlias[] {
  return aliases
    .filter(({ pattern }) => fitsPattern(pattern, specifier))
    .filter((alias) => depthOf(alias) <= 0 || `${importer}/`.startsWith(`${alias.folder}/`))
    .sort((a, b) => depthOf(b) - depthOf(a) || b.pattern.length - a.pattern.length);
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
