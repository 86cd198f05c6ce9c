import type { FileCategory } from '../../report/report.js';

/** The first match decides. Whatever could run stays `api` or `code`, even if a generator wrote it. */
const CATEGORIES: [FileCategory, RegExp][] = [
  ['sourcemap', /\.(?:[cm]?[jt]s|css)\.map$/],
  ['api', /\.d\.[cm]?ts$/],
  ['code', /(?:^|\/)(?:setup|_utilities|_tables|_version|conftest|test_\w+)\.py$/],
  ['api', /\.pyi?$/],
  ['code', /\.(?:[cm]?[jt]sx?|sh|pth)$/],
  ['generated', /\.tsbuildinfo$|\.dist-info\/RECORD$|\.egg-info\/SOURCES\.txt$/],
  ['generated', /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|[^/]+\.lock)$/],
  ['docs', /\.(?:mdx?|markdown|rst|adoc)$|(?:^|\/)(?:readme|licen[cs]e|notice|changelog|copying|authors)[^/]*$/i],
  ['metadata', /\.(?:dist|egg)-info\/|(?:^|\/)(?:package\.json|tsconfig|\.npmignore|\.git(?:ignore|attributes))[^/]*$/],
  ['metadata', /(?:^|\/)(?:PKG-INFO|MANIFEST\.in|pyproject\.toml|setup\.cfg|py\.typed|pulumi-?plugin\.json)$/],
  ['metadata', /(?:^|\/)(?:version|requirements)\.txt$/],
];

export function categoryOf(path: string): FileCategory {
  return CATEGORIES.find(([, pattern]) => pattern.test(path))?.[0] ?? 'code';
}
