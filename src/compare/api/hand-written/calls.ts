// Compares the signatures of a hand-written function, method or constructor.
import { severityOf } from '../../../report/rules.js';
import { CONSTRUCTOR, type Parameter, type Part } from '../../../sdk/hand-written.js';
import type { Declaration } from '../../../sdk/model.js';
import { formatType } from '../../../sdk/types.js';
import type { Change } from '../change.js';
import { type Context, dotted, found, merged, NOTHING, type Outcome, unknown } from './outcome.js';
import { diffStandIns, standIn } from './stand-ins.js';

/** No caller uses such a result, so any other may take its place. */
const NO_RESULT = /^(?:void|None)$/;

/** A method can have hundreds of overloads, and each that changed is tried against them all. */
const MAX_COMPARISONS = 1000;

/** The `parts` of each declaration are the overloads of one name. */
export function diffCalls(before: Declaration, after: Declaration, context: Context): Outcome {
  const compare = (old: Part, part: Part) => diffSignatures(old, part, before, after, context);
  const [[old, ...oldOverloads], [part, ...overloads]] = [before.parts, after.parts];
  if (!old || !part) return NOTHING;
  if (oldOverloads.length + overloads.length === 0) return compare(old, part);
  const signatures = new Set(after.parts.map(signatureOf));
  const changed = before.parts.filter((each) => !signatures.has(signatureOf(each)));
  if (changed.length * after.parts.length > MAX_COMPARISONS) return unknown(after, part.name);
  const isKept = (each: Part) => after.parts.some((candidate) => isHarmless(compare(each, candidate)));
  return changed.every(isKept) ? NOTHING : unknown(after, part.name);
}

function signatureOf(call: Part): string {
  const members = [call, ...call.parameters];
  return JSON.stringify(members.map(({ name, type, spelling, optional }) => [name, type, spelling, optional]));
}

function isHarmless({ changes, doubts }: Outcome): boolean {
  return (
    doubts.length === 0 && changes.every(({ rule, side, severity = severityOf(rule, side) }) => severity === 'info')
  );
}

function diffSignatures(old: Part, part: Part, before: Declaration, after: Declaration, context: Context): Outcome {
  const parameters = context.sdks.after.reader.hasKeywordArguments ? part.parameters : underOldNames(old, part);
  const counterpartOf = ({ name }: Parameter) => parameters.find((parameter) => parameter.name === name);
  const takesAnyKeyword = parameters.some(({ name }) => name === '**kwargs');
  const isPassedOtherwise = (parameter: Parameter) => {
    const counterpart = counterpartOf(parameter);
    return counterpart ? parameter.isPositional && !counterpart.isPositional : takesAnyKeyword;
  };
  if (old.parameters.some(isPassedOtherwise)) return unknown(after, part.name);

  const asFunction = (owner: Declaration, call: Part) =>
    standIn(owner, {
      name: dotted(owner.name, call.name === CONSTRUCTOR ? '' : call.name),
      offset: call.offset,
      deprecation: call.deprecation,
      input: new Map(call.parameters.map((parameter) => [parameter.name, parameter])),
      output: NO_RESULT.test(formatType(old.type)) ? null : new Map([['result', { ...call, deprecation: null }]]),
      positional: call.parameters.filter(({ isPositional }) => isPositional).map(({ name }) => name),
    });
  const declaration = asFunction(after, { ...part, parameters });
  const defaults = old.parameters.flatMap((parameter): Change[] => {
    const { fallback = null, offset } = counterpartOf(parameter) ?? {};
    if (parameter.fallback === null || fallback === null || parameter.fallback === fallback) return [];
    const site = { declaration, side: 'input', property: parameter.name, offset } as const;
    return [{ rule: 'default-changed', before: parameter.fallback, after: fallback, ...site }];
  });
  return merged([diffStandIns(asFunction(before, old), declaration, context), found(...defaults)]);
}

/** Where calls go by position alone, a parameter that has only a new name is the same one. */
function underOldNames(old: Part, part: Part): Parameter[] {
  const has = ({ parameters }: Part, name: string) => parameters.some((parameter) => parameter.name === name);
  return part.parameters.map((parameter, position) => {
    const { name } = old.parameters[position] ?? parameter;
    return has(part, name) || has(old, parameter.name) ? parameter : { ...parameter, name };
  });
}
