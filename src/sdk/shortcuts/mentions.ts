// Narrows the search for what holds a nested type to the source that mentions it, by looking at text alone.
// The first pass notes which modules each file refers to. Names are indexed only for a module that is asked about.
import { remember } from '../../support/collections.js';
import { copyString } from '../../support/text.js';
import type { SdkSource, SourceFile } from '../reader.js';
import { type Sdk, stemOf } from '../sdk.js';
import type { TypeName } from '../types.js';
import { shortcut } from './switch.js';

/** Gives the sources in `files` that may refer to a type: all that do, in their order, and seldom any other. */
export function mentionFinder(sdk: Sdk, files: SourceFile[]): (type: TypeName) => SdkSource[] | undefined {
  let byModule: Map<string, SourceFile[]> | undefined;
  const byModuleAndStem = new Map<string, Map<string, SdkSource[]>>();

  function index<Source>(sources: Source[], keysOf: (source: Source) => string[]): Map<string, Source[]> {
    const byKey = new Map<string, Source[]>();
    for (const source of sources) {
      for (const key of keysOf(source)) {
        const listed = byKey.get(key);
        if (!listed) byKey.set(copyString(key), [source]);
        else if (listed.at(-1) !== source) listed.push(source);
      }
    }
    return byKey;
  }

  function indexStems(module: string): Map<string, SdkSource[]> {
    byModule ??= index(files, (file) => sdk.reader.modulesMentioned(file));
    const sources = (byModule.get(module) ?? []).flatMap((file) => sdk.sourcesIn(file));
    return index(sources, (source) => sdk.stemsMentionedIn(source));
  }

  return shortcut(({ module, name }) => {
    return remember(byModuleAndStem, module, () => indexStems(module)).get(stemOf(name)) ?? [];
  });
}
