// Cuts types/input.d.ts and types/output.d.ts into interfaces by the generator's layout, without parsing them.
import { shortcut } from '../../shortcuts/switch.js';

/** Where a file declares something. */
export interface NamedSpan {
  /** Outermost first. The spans of one namespace share this list. */
  namespaces: readonly string[];
  name: string;
  start: number;
  end: number;
}

export const MAX_NAMESPACES = 20;
const MAX_NAME = 1000;

/** The next thing that the generator writes between interfaces, or the opening of one. */
const NEXT = new RegExp(
  String.raw`\s*(?:${[
    // `export interface BucketRule {` and `export declare namespace s3 {`
    String.raw`(?:export )?(?:declare )?(?:(interface|namespace) (\w+) \{|function \w+ProvideDefaults\([^;\n]*;)`,
    String.raw`(\})`,
    String.raw`/\*[\s\S]*?\*/|//.*|import [^;\n]*;|export \{\};|$`,
  ].join('|')})`,
  'y',
);

/** Relies on each interface closing at its own indentation. No answer for a file that holds anything unexpected. */
export const interfacesByLayout = shortcut((text: string): NamedSpan[] | undefined => {
  const spans: NamedSpan[] = [];
  let namespaces: string[] = [];
  let indentation = '\n';
  NEXT.lastIndex = 0;
  while (NEXT.lastIndex < text.length) {
    const match = NEXT.exec(text);
    if (!match) return undefined;
    const [, keyword, name = '', closing] = match;
    if (keyword === 'interface') {
      const opened = NEXT.lastIndex;
      // Braces are rare and line breaks are not, so this is several times faster than a search for the whole closer.
      let closed = text.indexOf('}', opened);
      while (closed !== -1 && !text.endsWith(indentation, closed)) closed = text.indexOf('}', closed + 1);
      if (closed === -1) return undefined;
      NEXT.lastIndex = closed + 1;
      spans.push({ namespaces, name, start: opened - `interface ${name} {`.length, end: NEXT.lastIndex });
    } else if (keyword || closing) {
      if (namespaces.length === (closing ? 0 : MAX_NAMESPACES)) return undefined;
      namespaces = closing ? namespaces.slice(0, -1) : [...namespaces, name];
      indentation = `\n${'    '.repeat(namespaces.length)}`;
    }
  }
  // An interface that closes at another indentation has swallowed the next one.
  const isComplete = namespaces.length === 0 && spans.length === (text.match(/interface \w+ \{/g)?.length ?? 0);
  return isComplete ? spans : undefined;
});

/** The interfaces whose names end in `Args`. Hardly any output type's does, so the bytes are searched as they are. */
export const argsInterfacesIn = shortcut((bytes: Buffer) => {
  const names: string[] = [];
  for (let at = bytes.indexOf('Args '); at !== -1; at = bytes.indexOf('Args ', at + 1)) {
    const stem = /interface (\w+)$/.exec(bytes.toString('latin1', Math.max(0, at - MAX_NAME), at))?.[1];
    if (stem) names.push(`${stem}Args`);
  }
  return names;
});
