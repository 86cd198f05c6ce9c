// The nested types and enums that a source refers to, found without parsing it. The generator writes every such
// reference in single quotes; hand-written code may write one anywhere.
import type { PackageTree } from '../../archives/tree.js';
import { capturesOf } from '../captures.js';
import { rawTextOf, type SdkSource } from '../reader.js';
import { readClassReference } from './annotations.js';
import { importsNoOtherModule } from './shortcuts/generated.js';

/** `PodSpecArgs` in `Input['_core.v1.PodSpecArgs']`. */
const QUOTED_NAME = /(?:\[|[:,>] )'(?:\w+\.)*(\w+)'/g;
const WORD = /(\w+)/g;
/** `_core.v1.PodSpecArgs`. Another module is imported under a name that starts with an underscore. */
const QUOTED_ELSEWHERE = /'(_\w+(?:\.\w+)+)'/g;
const ELSEWHERE = /\b(_\w+(?:\.\w+)+)/g;

export function pythonNamesIn(tree: PackageTree, source: SdkSource, isGenerated: (path: string) => boolean): string[] {
  return capturesOf(isGenerated(source.path) ? QUOTED_NAME : WORD, rawTextOf(source, tree));
}

export function pythonModulesIn(
  tree: PackageTree,
  source: SdkSource,
  isGenerated: (path: string) => boolean,
): string[] {
  const { path, module } = source;
  // Most files of a wheel are then never inflated.
  if (importsNoOtherModule(tree.peek?.(path) ?? tree.read(path))) return [module ?? ''];
  const references = capturesOf(isGenerated(path) ? QUOTED_ELSEWHERE : ELSEWHERE, rawTextOf(source, tree));
  const types = references.map((reference) => readClassReference(reference, ''));
  return [module ?? '', ...types.flatMap((type) => (type.kind === 'named' ? (type.module ?? []) : []))];
}
