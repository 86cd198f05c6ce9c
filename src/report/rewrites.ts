// The ways in which Pulumi's generator has respelled types, each told by what it means for a program.
import type { SummaryWords } from './rule-row.js';

/** A property of this type can be set as before, but a component can no longer pass it on to a plain `Input<T>`. */
export const INPUT_OR_UNDEFINED = 'Input<T | undefined>';

/** The two spellings of a property that has only one value, such as `str` and `Literal['v1']`. */
export const CONSTANT = { plain: 'T', literal: 'Literal[…]' };

const HARMLESS = 'Programs run as before';

export function describeRewrite({ title, before, after, change, total }: SummaryWords): string {
  const gains = (form: string) => after?.includes(form) === true && before?.includes(form) === false;
  if (after === INPUT_OR_UNDEFINED) {
    return `Optional inputs may now resolve to undefined, on ${total}. Direct use compiles; components that forward Args may not`;
  }
  if (gains(CONSTANT.literal)) return `Constants are now typed as their one value (Literal), on ${total}. ${HARMLESS}`;
  if (gains('Input[Optional['))
    return `Optional inputs now also take an output that may be None, on ${total}. ${HARMLESS}`;
  if (gains('XDict')) return `Nested inputs now also take typed dictionaries, on ${total}. ${HARMLESS}`;
  if (gains('outputs.X')) return `Nested inputs now also take the matching output, on ${total}. ${HARMLESS}`;
  return `${title} on ${total} (${change}). ${HARMLESS}`;
}
