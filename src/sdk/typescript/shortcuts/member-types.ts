// Generated properties repeat a few shapes of type with different names in them, so each shape is parsed once.
import type { Side } from '../../../report/severity.js';
import { parse } from '../../../syntax/typescript/syntax.js';
import { decoded } from '../../../syntax/undecoded.js';
import { ifReadable } from '../../../syntax/unreadable.js';
import type { Member } from '../../model.js';
import { formatType, leavesOf, type Type, unionOf } from '../../types.js';
import { readMember, readReference, type Scope } from '../annotations.js';

type Typed = Pick<Member, 'type' | 'spelling' | 'optional'>;

/** `inputs.s3.BucketRule`. */
const REFERENCE = /(?<![\w.$])(?:types\.)?(?:input|output|enum)s?(?:\.\w+)+/g;
/** Stands for a shape's nth reference, as `enums._0`. */
const PLACEHOLDER = 'enums._';
const MAX_SHAPES = 10_000;

const shapesOfOneForm = () => new Map<string, Typed | undefined>();
const SHAPES = {
  input: { optional: shapesOfOneForm(), required: shapesOfOneForm() },
  output: { optional: shapesOfOneForm(), required: shapesOfOneForm() },
};

/** Reads a property's type from its undecoded text. Undefined unless the text is exactly one type. */
export function memberOfType(text: string, optional: boolean, side: Side, scope: Scope): Typed | undefined {
  const shapes = SHAPES[side][optional ? 'optional' : 'required'];
  const references: string[] = [];
  const shape = text.replace(REFERENCE, (reference) => PLACEHOLDER + (references.push(reference) - 1));
  let template = shapes.get(shape);
  if (!template) {
    const source = decoded(shape);
    template = ifReadable(() => readShape(source, optional, side, references.length));
    // `source` is a copy, which does not keep its file in memory. It differs from the shape unless that is ASCII.
    if (shapes.size < MAX_SHAPES && source === shape) shapes.set(source, template);
  }
  if (!template || references.length === 0) return template;
  return { type: fill(template.type, references, scope), spelling: template.spelling, optional: template.optional };
}

function readShape(shape: string, optional: boolean, side: Side, placeholders: number): Typed | undefined {
  const opening = 'interface I { property: ';
  const text = `${opening}${shape}; }`;
  const [node] = parse(text, 'dts').body;
  const [property] = node?.type === 'TSInterfaceDeclaration' ? node.body.body : [];
  const annotation = property?.type === 'TSPropertySignature' ? property.typeAnnotation : undefined;
  if (annotation?.end !== opening.length + shape.length) return undefined;
  const member = readMember({ start: 0, optional }, annotation.typeAnnotation, side, { text, inputName: String });
  // Each placeholder must have become a type. One inside a string, or in code that is kept as text, cannot be filled.
  const named = leavesOf(member.type).filter(({ leaf }) => leaf.kind === 'named' && leaf.module !== null);
  const isSound = named.length === placeholders && named.every(({ leaf }) => /^_\d+$/.test(formatType(leaf)));
  return isSound ? member : undefined;
}

function fill(type: Type, references: string[], scope: Scope): Type {
  if (type.kind === 'list' || type.kind === 'map') return { kind: type.kind, of: fill(type.of, references, scope) };
  if (type.kind === 'union') return unionOf(type.options.map((option) => fill(option, references, scope)));
  if (type.kind !== 'named' || type.module === null) return type;
  return readReference(references[Number(type.name.slice(1))] ?? '', scope);
}
