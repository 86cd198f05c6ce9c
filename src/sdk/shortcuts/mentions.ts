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
  let byModule: Map<string, SdkSource[]> | undefined;
  const byModuleAndStem = new Map<string, Map<string, SdkSource[]>>();

  function index(sources: SdkSource[], keysOf: (source: SdkSource) => string[]): Map<string, SdkSource[]> {
    const byKey = new Map<string, SdkSource[]>();
    for (const source of sources) {
      for (const key of keysOf(source)) {
        const listed = byKey.get(key);
        if (!listed) byKey.set(copyString(key), [source]);
        else if (listed.at(-1) !== source) listed.push(source);
      }
    }
    return byKey;
  }

  function indexModules(): Map<string, SdkSource[]> {
    // A file that serves every module would be listed under each, so its types are listed one by one.
    const sources = files.flatMap((file) => (file.module === null ? sdk.sourcesIn(file) : [file]));
    return index(sources, (source) => sdk.reader.modulesMentioned(source));
  }

  function indexStems(module: string): Map<string, SdkSource[]> {
    byModule ??= indexModules();
    const sources = (byModule.get(module) ?? []).flatMap((each) => ('text' in each ? [each] : sdk.sourcesIn(each)));
    return index(sources, (source) => sdk.stemsMentionedIn(source));
  }

  return shortcut(({ module, name }) => {
    return remember(byModuleAndStem, module, () => indexStems(module)).get(stemOf(name)) ?? [];
  });
}
