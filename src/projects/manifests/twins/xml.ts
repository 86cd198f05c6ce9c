import { DomUtils, parseDocument } from 'htmlparser2';
import { InputError } from '../../../support/errors.js';
import { type DependencyFile, readDependencyText } from '../dependency.js';

export type XmlElement = ReturnType<typeof DomUtils.getElementsByTagName>[number];

/** Every element of an MSBuild or Maven project. */
export function readProjectXml(file: DependencyFile): XmlElement[] {
  const text = readDependencyText(file);
  // The parser forgives anything, so a file that was cut short would pass for one with fewer dependencies.
  if (!/<\/project\s*>|<project\b[^<>]*\/>/i.test(text)) {
    throw new InputError(`Cannot parse ${file.path}: its project element is not closed. Correct its syntax.`);
  }
  return DomUtils.getElementsByTagName(() => true, parseDocument(text, { xmlMode: true }));
}

/** An attribute, or else the text of the child with that name. */
export function fieldOf(element: XmlElement, name: string): string | undefined {
  const [child] = DomUtils.getElementsByTagName(name, element.children, false);
  return element.attribs[name]?.trim() ?? (child && DomUtils.textContent(child).trim());
}

/** The text of each child of the elements named `parent`, by the child's name. */
export function propertiesIn(elements: XmlElement[], parent: string): Map<string, string> {
  const children = elements
    .filter(({ name }) => name === parent)
    .flatMap(({ children }) => DomUtils.getElementsByTagName(() => true, children, false));
  return new Map(children.map((child) => [child.name, DomUtils.textContent(child).trim()]));
}
