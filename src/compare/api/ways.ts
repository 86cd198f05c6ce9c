// What a site records of the holders of its nested type: a few paths to show, and enough for a filter to decide by.
import type { Site } from '../../report/report.js';
import { formatPath, groupByModule, parsePath, type Way } from '../../report/ways.js';
import type { Holder, Holding } from '../../sdk/holders.js';
import type { TypeName } from '../../sdk/types.js';

const MAX_PATHS = 3;

/** Every site of a type repeats its holders, and a type such as `ObjectMeta` has hundreds. */
const MAX_HOLDERS = 100;

/** The paths end at the type. */
export type Ways = Pick<Site, 'paths' | 'holders'>;

export function waysOf(type: TypeName, { holders, hasOtherWays }: Holding): Ways {
  const pathOf = ({ module, name, step, rest }: Holder) =>
    formatPath({ module, name: name + step + rest }, type.module);
  const paths = holders
    .toSorted((a, b) => remoteness(a, type) - remoteness(b, type))
    .slice(0, MAX_PATHS)
    .map(pathOf);
  // A path has no way to say that it starts in the top module.
  const showsModule = (holder: Holder) => parsePath(pathOf(holder), type.module).module === holder.module;
  const arePathsComplete = holders.length <= MAX_PATHS && !hasOtherWays && holders.every(showsModule);
  return arePathsComplete || holders.length === 0 ? { paths } : { paths, holders: groupByModule(startsOf(holders)) };
}

/** The best example starts at what the type is named after, and the next best in the type's own module. */
function remoteness({ module, name }: Holder, type: TypeName): number {
  if (module !== type.module) return 2;
  const [resourceOrFunction = ''] = name.split('.');
  return type.name.toLowerCase().startsWith(resourceOrFunction.toLowerCase()) ? 0 : 1;
}

/** In as much detail as there is room for. Less detail covers more, so a filter can only err towards telling. */
function startsOf(holders: Holder[]): Way[] {
  const distinct = (nameOf: (holder: Holder) => string) => {
    const ways = holders.map((holder) => ({ module: holder.module, name: nameOf(holder) }));
    const byKey = new Map(ways.map((way) => [`${way.module} ${way.name}`, way]));
    return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, way]) => way);
  };
  const detailed = [distinct(({ name, step }) => name + step), distinct(({ name }) => name)];
  return detailed.find((ways) => ways.length <= MAX_HOLDERS) ?? distinct(() => '*');
}
