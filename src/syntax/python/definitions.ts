// The classes and functions among a block's logical lines, and their signatures, found without parsing their bodies.
import { UnreadableSource } from '../unreadable.js';
import { findUnnested, type Statement } from './logical-lines.js';
import { checkPython } from './parse.js';

export interface Definition extends Statement {
  keyword: 'class' | 'def';
  name: string;
  decorators: string[];
}

export interface Parameter {
  name: string;
  annotation: string | undefined;
  hasDefault: boolean;
  keywordOnly: boolean;
  offset: number;
}

/** `def get_box(`, `class Box:` or `class Box[`. */
const HEADER = /^(?:async\s+)?(class|def)\s+([\p{ID_Continue}]+)\s*[(:[]/u;
/** The head of a block, such as `if TYPE_CHECKING:`, is no statement by itself. Every file repeats its imports. */
const UNCHECKED = /^(?:async|if|elif|else|try|except|finally|for|while|with|match|import|from)\b/;
const code = (character: string) => character.charCodeAt(0);
const [COMMA, COLON, EQUALS, CLOSE] = [code(','), code(':'), code('='), code(')')];

/** Other statements go to the full parser, so that nothing broken passes for an empty file. */
export function definitionsIn(block: Statement[]): Definition[] {
  const definitions: Definition[] = [];
  let decorators: string[] = [];
  for (const { text, start, end, body } of block) {
    if (text.startsWith('@')) {
      decorators.push(text.slice(1));
      continue;
    }
    const [, keyword, name] = HEADER.exec(text) ?? [];
    if (name && (keyword === 'class' || keyword === 'def')) {
      definitions.push({ text, start, end, body, keyword, name, decorators });
    } else if (!UNCHECKED.test(text)) {
      checkPython(text);
    }
    decorators = [];
  }
  return definitions;
}

/** What stands between the brackets after the name. */
export function bracketedPart({ text }: Definition): string {
  const open = text.indexOf('(') + 1;
  return open === 0 ? '' : text.slice(open, findUnnested(text, open, CLOSE));
}

export function returnAnnotation({ text, name }: Definition): string | undefined {
  const afterParameters = findUnnested(text, text.indexOf('(') + 1, CLOSE) + 1;
  const colon = findUnnested(text, afterParameters, COLON);
  if (colon === text.length) throw new UnreadableSource(`syntax error in the signature of ${name}`);
  return /^\s*->([\s\S]+)/.exec(text.slice(afterParameters, colon))?.[1]?.trim();
}

/** Without `*args` and `**kwargs`. */
export function parametersOf(definition: Definition): Parameter[] {
  const list = bracketedPart(definition);
  const listOffset = definition.start + definition.text.indexOf('(') + 1;
  const parameters: Parameter[] = [];
  let keywordOnly = false;
  for (let start = 0, end = 0; start < list.length; start = end + 1) {
    end = findUnnested(list, start, COMMA);
    const text = list.slice(start, end).trimStart();
    keywordOnly ||= text.startsWith('*');
    if (text === '' || text.startsWith('*') || text.startsWith('/')) continue;
    const equals = findUnnested(text, 0, EQUALS);
    const [, name, annotation] = /^([^\s:]+)\s*(?::([\s\S]+))?$/.exec(text.slice(0, equals)) ?? [];
    if (!name) throw new UnreadableSource(`syntax error in the signature of ${definition.name}`);
    const offset = listOffset + end - text.length;
    parameters.push({ name, annotation: annotation?.trim(), hasDefault: equals < text.length, keywordOnly, offset });
  }
  return parameters;
}
