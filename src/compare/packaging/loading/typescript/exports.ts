// Whether a declaration file offers a name. Where that cannot be told, it does.
import { once } from '../../../../sdk/once.js';
import { shortcut } from '../../../../sdk/shortcuts/switch.js';
import { interfacesByLayout } from '../../../../sdk/typescript/shortcuts/interface-spans.js';
import { namespacesByLayout } from '../../../../sdk/typescript/shortcuts/sections.js';
import { groupBy, remember } from '../../../../support/collections.js';
import { parse } from '../../../../syntax/typescript/syntax.js';
import { ifReadable } from '../../../../syntax/unreadable.js';
import type { Release } from '../../../release.js';
import { type Declarations, declarationsOf, type Target } from './declarations.js';
import { DECLARATIONS, resolve } from './resolve.js';

export function exportFinder(release: Release): (path: string, names: string[]) => boolean {
  const { tree } = release;
  const parsed = new Map<string, Declarations | null>();
  const declarationsAt = (path: string) =>
    remember(parsed, path, () => ifReadable(() => declarationsOf(parse(String(tree.read(path)), 'dts'))) ?? null);
  const layouts = new Map<string, (names: string[]) => true | undefined>();
  const layoutAt = (path: string) => remember(layouts, path, () => layoutOf(tree.read(path)?.toString('latin1') ?? ''));

  /** `asked` ends a circle of files that export each other. */
  function offers(path: string, names: string[], asked: Set<string>): boolean {
    const [first, ...rest] = names;
    if (first === undefined || first === 'default' || !DECLARATIONS.test(path) || layoutAt(path)(names)) return true;
    const module = declarationsAt(path);
    if (!module || module.isOpen) return true;
    const question = `${path} ${names}`;
    if (asked.has(question)) return false;
    asked.add(question);

    const leadsSomewhere = (target: Target, members: string[]): boolean => {
      const whole = [...target.names, ...members];
      if (target.specifier !== undefined) {
        const found = resolve(release, path, target.specifier);
        return typeof found === 'string' || offers(found.path, whole, asked);
      }
      const imported = module.imported.get(target.names[0] ?? '');
      return imported ? leadsSomewhere(imported, members) : declares(module, whole);
    };
    const exported = module.exported.get(first);
    // An export that itself leads nowhere is reported where it stands, and not again wherever it is used.
    if (exported) return rest.length === 0 || leadsSomewhere(exported, rest);
    return module.starred.some((specifier) => leadsSomewhere({ specifier, names: [] }, names));
  }

  /** A `declare module` block can add a name to another file. */
  const addedWords = once(() => {
    const blocks = tree.paths.flatMap((path) => {
      const bytes = DECLARATIONS.test(path) ? tree.read(path) : undefined;
      const start = bytes?.indexOf('declare module ') ?? -1;
      return bytes && start >= 0 ? [bytes.toString('latin1', start)] : [];
    });
    return new Set(
      blocks.flatMap((block) => block.match(/(?<=\b(?:interface|type|class|const|function|enum) )\w+/g) ?? []),
    );
  });

  return (path, names) => offers(path, names, new Set()) || addedWords().has(names.at(-1) ?? '');
}

function declares({ declared }: Declarations, names: string[]): boolean {
  const kinds = names.map((_, index) => declared.get(names.slice(0, index + 1).join('.')));
  return kinds.includes('other') || !kinds.includes(undefined);
}

/** `export declare class Box`, `export interface BoxArgs`. */
const TOP_LEVEL_EXPORT = /\nexport (?:declare )?(?:class|interface|function|const|type) (\w+)/g;

/** Finds a name where the generator would have put it, which spares parsing a file of many megabytes for one type. */
function layoutOf(text: string): (names: string[]) => true | undefined {
  const topLevel = once(() => new Set(Array.from(text.matchAll(TOP_LEVEL_EXPORT), ([, name]) => name)));
  const sections = once(() => groupBy(namespacesByLayout(text) ?? [], ({ name }) => name));
  const interfaces = new Map<string, Set<string>>();
  const interfacesIn = (namespace: string) =>
    remember(interfaces, namespace, () => {
      const [section] = sections().get(namespace) ?? [];
      const spans = section && interfacesByLayout(text.slice(section.start, section.end));
      return new Set(spans?.map(({ namespaces, name }) => [...namespaces, name].join('.')));
    });
  return shortcut((names: string[]) => {
    const [first = ''] = names;
    return (names.length === 1 ? topLevel().has(first) : interfacesIn(first).has(names.join('.'))) || undefined;
  });
}
