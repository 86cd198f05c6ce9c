import { normalizeName } from '../../ecosystems/package.js';
import type { Finding } from '../../report/report.js';
import { groupBy } from '../../support/collections.js';
import type { ScannedRelease } from './code/scanner.js';
import type { Context } from './context.js';
import { excerpt, type FileLine, finding } from './finding.js';

/** Modules whose distribution cannot be guessed from their name. */
const DISTRIBUTIONS = new Map([
  ['attr', 'attrs'],
  ['bs4', 'beautifulsoup4'],
  ['crypto', 'pycryptodome'],
  ['google', 'protobuf'],
  ['grpc', 'grpcio'],
  ['pil', 'pillow'],
  ['pkg-resources', 'setuptools'],
  ['sklearn', 'scikit-learn'],
]);

interface Import extends FileLine {
  module: string;
}

export function* undeclaredImportFindings({ from, to, changed }: Context): Generator<Finding> {
  // An unchanged file's import becomes undeclared only if a requirement went away, and then names one of its modules.
  const lost = [...from.manifest.dependencies.keys()].filter((name) => !to.manifest.dependencies.has(name));
  const mention = lost.length > 0 ? mentionOf(lost) : undefined;
  const paths = to.tree.paths.filter(
    (path) =>
      changed.has(path) ||
      (mention && path.endsWith('.py') && mention.test(to.tree.read(path)?.toString('latin1') ?? '')),
  );
  const introduced = groupBy(
    paths.flatMap((path) => undeclaredIn(to, path)),
    ({ module }) => module,
  );
  // A module that the old release also left undeclared is no news. Its changed files come first: they are already
  // inflated, and the first few usually clear every module.
  for (const path of new Set([...changed, ...from.tree.paths])) {
    if (introduced.size === 0) break;
    for (const { module } of undeclaredIn(from, path)) introduced.delete(module);
  }
  for (const [module, places] of introduced) {
    const summary = `The code imports ${excerpt(module)}, which none of the package's requirements declares`;
    yield finding('undeclared-import', summary, places);
  }
}

function undeclaredIn(release: ScannedRelease, path: string): Import[] {
  if (!release.isInstalled(path)) return [];
  const declared = [...release.manifest.dependencies.keys()];
  return release
    .factsOf(path)
    .imports.map((found) => ({ ...found, file: release.tree.archivePath(path) }))
    .filter(({ module }) => !declared.some((distribution) => provides(distribution, normalizeName('pypi', module))));
}

function provides(distribution: string, module: string): boolean {
  const spellings = [module, `py${module}`, `python-${module}`, `${module}-python`, DISTRIBUTIONS.get(module)];
  // `azure-core` fills the namespace `azure`; but `pulumi-aws` is a module of its own, and does not provide `pulumi`.
  return spellings.includes(distribution) || (module !== 'pulumi' && distribution.startsWith(`${module}-`));
}

/** Matches at least every module that one of the distributions provides, by the first word of its name. */
function mentionOf(distributions: string[]): RegExp {
  const renamed = [...DISTRIBUTIONS].flatMap(([module, name]) => (distributions.includes(name) ? [module] : []));
  const names = [...renamed, ...distributions.flatMap((name) => [name, name.replace(/^py(?:thon-)?/, '')])];
  return new RegExp(names.map((name) => /\w*/.exec(name)?.[0]).join('|'), 'i');
}
