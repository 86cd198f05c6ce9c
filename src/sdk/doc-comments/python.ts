import { once } from '../once.js';
import { type DocComments, MENTION } from './comments.js';

/** A `class` or `def`, as far as the next one. */
interface Section {
  start: number;
  name: string;
  docstring: string;
  /** By Python name. Filled in when first asked for. */
  parameters?: Map<string, string>;
}

/** The start of a definition, or a whole docstring, so that no line of an example passes for a definition. */
const LANDMARK = /^[ \t]*(?:(?:async )?(?:def|class) (\w+)|"""([\s\S]*?)""")/gm;
/** `:param pulumi.Input[str] name: `, which captures `name`. */
const PARAMETER = /^[ \t]*:param (?:[^:\n]* )?(\w+):/m;

export function docstrings(source: string): DocComments {
  const sections = once(() => sectionsOf(source));

  function ofDeclaration(offset: number): string {
    const position = positionOf(sections(), offset);
    const [own, next] = [sections()[position], sections()[position + 1]];
    // The generator describes a resource on its first constructor.
    const docstring = own?.docstring || (next?.name === '__init__' ? next.docstring : '');
    return unindented(docstring.split(PARAMETER, 1)[0] ?? '');
  }

  /** A member is a getter, or else a parameter of the definition that it stands in. */
  function ofMember({ offset, identifier = '' }: { offset: number; identifier?: string }): string {
    const section = sections()[positionOf(sections(), offset)];
    if (!section) return '';
    section.parameters ??= parametersIn(section.docstring);
    return unindented(section.parameters.get(identifier) ?? (section.name === identifier ? section.docstring : ''));
  }

  return { mayDeprecate: once(() => MENTION.test(source)), ofDeclaration, ofMember };
}

function sectionsOf(source: string): Section[] {
  const sections: Section[] = [];
  for (const { 1: name, 2: docstring = '', index: start } of source.matchAll(LANDMARK)) {
    const current = sections.at(-1);
    if (name) sections.push({ start, name, docstring: '' });
    else if (current) current.docstring ||= docstring;
  }
  return sections;
}

/** Of the last section that starts at or before the offset, or -1. */
function positionOf(sections: Section[], offset: number): number {
  let [low, high] = [0, sections.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sections[middle]?.start ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function parametersIn(docstring: string): Map<string, string> {
  const parameters = new Map<string, string>();
  // The introduction, and then each name followed by its text.
  const parts = docstring.split(PARAMETER);
  for (let at = 1; at < parts.length; at += 2) parameters.set(parts[at] ?? '', parts[at + 1] ?? '');
  return parameters;
}

function unindented(text: string): string {
  return text.replace(/^[ \t]+|\r/gm, '').trim();
}
