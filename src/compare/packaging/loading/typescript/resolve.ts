// Which of an npm package's own files a specifier or the manifest leads to.
import { posix } from 'node:path';
import { JsonFile, type Located, objectOf } from '../../../manifests/manifest.js';
import type { Release } from '../../../release.js';

/** `box.d.ts`, `box.d.mts`. */
export const DECLARATIONS = /\.d\.[cm]?ts$/;

/** Node loads code, and the compiler loads types. */
export type Loader = 'code' | 'types';

const CANDIDATES: Record<Loader, (target: string) => string[]> = {
  code: (target) => ['', '.js', '.json', '.node', '/index.js', '/index.json'].map((ending) => target + ending),
  types: (target) => [
    target.replace(/\.([cm]?)js$/, '.d.$1ts'),
    target.replace(/\.([cm]?)js$/, '.$1ts'),
    ...['.d.ts', '.ts', '.tsx', '/index.d.ts', '/index.ts'].map((ending) => target + ending),
  ],
};

export const loaderOf = (path: string): Loader => (/\.[cm]?ts$/.test(path) ? 'types' : 'code');

/** A file of the package; `missing`; or `elsewhere` for another package's, and wherever it cannot be told. */
export type Resolution = { path: string } | 'missing' | 'elsewhere';

export function resolve(
  { files }: Release,
  importer: string,
  specifier: string,
  loader = loaderOf(importer),
): Resolution {
  if (!/^\.\.?(?:\/|$)/.test(specifier)) return 'elsewhere';
  const target = posix.join(posix.dirname(importer), specifier).replace(/\/$/, '');
  if (/^\.\.(?:\/|$)|(?:^|\/)node_modules\//.test(target)) return 'elsewhere';
  const path = CANDIDATES[loader](target)
    .map((candidate) => posix.normalize(candidate))
    .find((candidate) => files.has(candidate) && (loader === 'code' || !/\.[cm]?js$/.test(candidate)));
  if (path) return { path };
  return target !== '.' && files.has(`${target}/package.json`) ? 'elsewhere' : 'missing';
}

export interface EntryPoint {
  loader: Loader;
  /** Where the manifest names it. Absent for `index.js`, which needs no naming, and the declarations beside the code. */
  declared: Located | undefined;
  name: string;
  resolution: Resolution;
}

/** What `require` and the compiler load when a program imports the package by its name. */
export function entryPointsOf(release: Release): EntryPoint[] {
  const json = new JsonFile(release.tree, 'package.json');
  const find = (loader: Loader, declared: Located | undefined, names: (string | undefined)[]): EntryPoint => {
    const found = names.flatMap((name) => (name ? [resolve(release, 'package.json', `./${name}`, loader)] : []));
    const name = posix.normalize(names.find(Boolean) ?? '');
    return { loader, declared, name, resolution: found.find((each) => each !== 'missing') ?? 'missing' };
  };

  const exported = exportedFiles(json, json.at('exports', '.') === undefined ? ['exports'] : ['exports', '.']);
  if (exported.length > 0) return exported.map((each) => find(loaderOf(each.value), each, [each.value]));
  const [main, types] = [json.located('main'), json.located('types') ?? json.located('typings')];
  const besideMain = main?.value.replace(/\.([cm]?)js$/, '.d.$1ts');
  return [
    find('code', main, [main?.value, 'index.js']),
    find('types', types, [types?.value, besideMain, 'index.d.ts']),
  ];
}

/** The conditions under which Node or the compiler reads an entry of `exports`. */
const CONDITIONS = ['types', 'node', 'require', 'import', 'default'];
const MAX_NESTING = 6;

function exportedFiles(json: JsonFile, keys: string[]): Located[] {
  const file = json.located(...keys);
  if (file || keys.length > MAX_NESTING) return file ? [file] : [];
  return CONDITIONS.filter((key) => key in objectOf(json.at(...keys))).flatMap((key) =>
    exportedFiles(json, [...keys, key]),
  );
}

/** The files that the manifest offers besides: commands, and other entries of `exports`. */
export function otherEntryPointsOf(release: Release): string[] {
  const json = new JsonFile(release.tree, 'package.json');
  const names = JSON.stringify([json.at('bin'), json.at('exports')]).match(/[^"]+/g) ?? [];
  return names.map((name) => posix.normalize(name)).filter((path) => release.files.has(path));
}
