import { normalizeName } from '../../packages/package.js';
import type { Finding } from '../../report/report.js';
import { groupBy } from '../../support/collections.js';
import type { ScannedRelease } from './code/scanner.js';
import { type Context, isInstalled } from './context.js';
import { excerpt, finding, missingFrom, type Place } from './finding.js';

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

interface Import extends Place {
  module: string;
}

export function* undeclaredImportFindings({ from, to, changed }: Context): Generator<Finding> {
  if (to.registry !== 'pypi') return;
  // An unchanged file's import becomes undeclared only if a requirement went away.
  const lostRequirement = [...from.manifest.dependencies.keys()].some((name) => !to.manifest.dependencies.has(name));
  const now = undeclared(to, (path) => lostRequirement || changed.has(path));
  const moduleOf = ({ module }: Import) => module;
  // The old release's changed files are at hand, and usually settle it without the rest being read.
  let introduced = now;
  for (const includes of [(path: string) => changed.has(path), () => true]) {
    if (introduced.length > 0) introduced = missingFrom(undeclared(from, includes), introduced, moduleOf);
  }
  for (const [module, places] of groupBy(introduced, moduleOf)) {
    const summary = `The code imports ${excerpt(module)}, which none of the package's requirements declares`;
    yield finding('undeclared-import', 'warning', summary, places);
  }
}

function undeclared(release: ScannedRelease, includes: (path: string) => boolean): Import[] {
  const { tree, manifest } = release;
  const declared = [...manifest.dependencies.keys()];
  return tree.paths
    .filter((path) => includes(path) && isInstalled(release, path))
    .flatMap((path) => release.factsOf(path).imports.map((found) => ({ ...found, file: tree.archivePath(path) })))
    .filter(({ module }) => !declared.some((distribution) => provides(distribution, normalizeName('pypi', module))));
}

function provides(distribution: string, module: string): boolean {
  const spellings = [module, `py${module}`, `python-${module}`, `${module}-python`, DISTRIBUTIONS.get(module)];
  // `azure-core` fills the namespace `azure`; but `pulumi-aws` is a module of its own, and does not provide `pulumi`.
  return spellings.includes(distribution) || (module !== 'pulumi' && distribution.startsWith(`${module}-`));
}
