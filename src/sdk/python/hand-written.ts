// Python's hand-written functions and classes, as parts that can be compared one by one.
import { collapseWhitespace } from '../../support/text.js';
import {
  bracketedPart,
  type Definition,
  definitionsIn,
  parametersOf,
  returnAnnotation,
} from '../../syntax/python/definitions.js';
import { findUnnested, type Statement } from '../../syntax/python/logical-lines.js';
import { CONSTRUCTOR, createPart, type Parameter, type Part, textPart } from '../hand-written.js';
import type { Member } from '../model.js';
import { foreignType } from '../types.js';
import { readAnnotation } from './annotations.js';

/** `size: int`, `size: int = 1` or `LARGE = "large"`. Captures the name, the annotation and the value. */
const FIELD = /^(?!(?:else|try|finally|except)\b)([A-Za-z]\w*)\s*(?=[:=])(?::([^=]+))?(?:=([\s\S]+))?$/;
/** `*args` or `**kwargs` among parameters. Captures the stars. */
const VARIADIC = /(?:^|,)\s*(\*\*?)\w/g;
/** Decorators that change how a method is called. */
const MODIFIER = /^(?:staticmethod|classmethod)$/;
/** `property`, `_builtins.property` or `functools.cached_property`. */
const PROPERTY = /^[\w.]*property$|^pulumi\.getter\b/;
const [COMMA, EQUALS] = [','.charCodeAt(0), '='.charCodeAt(0)];

export function isPrivate({ name }: Definition): boolean {
  return name.startsWith('_') && name !== '__init__';
}

export function partsOf(definition: Definition, module: string): Part[] {
  if (definition.keyword === 'def') return [callPart(definition, module)];
  const bases = bracketedPart(definition).split(',');
  const named = bases
    .map((base) => base.trim().replace(/^(?:\w+\.)+/, ''))
    .filter((base) => !/^(?:object)?$/.test(base));
  const members = definitionsIn(definition.body).filter((member) => !isPrivate(member));
  // The properties of a class of inputs repeat its constructor's parameters.
  const repeatsInputs = definition.decorators.includes('pulumi.input_type') && members.some(isConstructor);
  const parts = [
    ...named.map((base) => textPart('base', base, definition.start)),
    ...definition.body.flatMap((statement) => fieldPart(statement, module) ?? []),
    ...members.flatMap((member) => partsOfMember(member, module)),
  ];
  return repeatsInputs ? parts.filter(({ kind }) => kind !== 'property') : parts;
}

function isConstructor({ name }: Definition): boolean {
  return name === '__init__';
}

export function partsOfMember(member: Definition, module: string): Part[] {
  const { name, decorators, start } = member;
  if (member.keyword === 'class') {
    return partsOf(member, module).map((part) => ({ ...part, name: [name, part.name].filter(Boolean).join('.') }));
  }
  if (decorators.some((decorator) => /\.(?:setter|deleter)$/.test(decorator))) return [];
  if (decorators.some((decorator) => PROPERTY.test(decorator))) {
    return [createPart('property', memberOf(returnAnnotation(member), start, module), { name })];
  }
  const call = callPart(member, module);
  const parameters = call.parameters.slice(decorators.includes('staticmethod') ? 0 : 1);
  const modifiers = call.modifiers + decorators.filter((decorator) => MODIFIER.test(decorator)).join();
  return [{ ...call, name: isConstructor(member) ? CONSTRUCTOR : name, modifiers, parameters }];
}

function memberOf(annotation: string | undefined, offset: number, module: string): Member {
  const { type, spelling, optionals } = readAnnotation(annotation?.trim(), module);
  return { type, spelling, optional: optionals > 0, deprecation: null, offset };
}

function fieldPart({ text, start }: Statement, module: string): Part | undefined {
  const [, name, annotation, value] = FIELD.exec(text) ?? [];
  if (!name) return undefined;
  const member = memberOf(annotation, start, module);
  const type = annotation || !value ? member.type : foreignType(valueText(value));
  return createPart('property', { ...member, type }, { name });
}

function callPart(definition: Definition, module: string): Part {
  const list = bracketedPart(definition);
  const listOffset = definition.start + definition.text.indexOf('(') + 1;
  const named = parametersOf(definition).map(({ name, annotation, hasDefault, keywordOnly, offset }): Parameter => {
    const text = list.slice(offset - listOffset, findUnnested(list, offset - listOffset, COMMA));
    const fallback = hasDefault ? valueText(text.slice(findUnnested(text, 0, EQUALS) + 1)) : null;
    return {
      ...memberOf(annotation, offset, module),
      name,
      optional: hasDefault,
      isPositional: !keywordOnly,
      fallback,
    };
  });
  const variadic = [...list.matchAll(VARIADIC)].map(([, stars]): Parameter => {
    const name = stars === '*' ? '*args' : '**kwargs';
    return { ...memberOf(undefined, listOffset, module), name, optional: true, isPositional: false, fallback: null };
  });
  const result = memberOf(returnAnnotation(definition), definition.start, module);
  const modifiers = definition.text.startsWith('async') ? 'async' : '';
  return createPart('call', result, { modifiers, parameters: [...named, ...variadic] });
}

function valueText(source: string): string {
  return collapseWhitespace(source).replaceAll("'", '"');
}
