import { once } from '../../../sdk/once.js';
import type { ScannedRelease } from '../code/scanner.js';
import { scriptFiles } from '../install-scripts.js';
import { reachFrom, TEST_FILE } from './modules.js';

/** Tells the test files that were published by the way, and that no other file, script or entry point may load. */
export function idleTestFinder(release: ScannedRelease): (path: string) => boolean {
  const { modules, scanner, tree } = release;
  const reach = once(() => {
    const roots = [
      ...[...modules.entryPoints(), ...scriptFiles(release)].flatMap(({ path }) => path ?? []),
      ...tree.paths.filter((path) => scanner.isSource(path) && !TEST_FILE.test(path)),
    ];
    return reachFrom(roots, (path) => modules.importsOf(path).map((imported) => imported.path));
  });
  return (path) => TEST_FILE.test(path) && !reach()(path);
}
