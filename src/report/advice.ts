// Deprecation advice, cut to fit a summary. It tends to explain first, and to say what to do last.

/** In characters. */
const MAX_ADVICE = 140;

/** The space between two sentences or clauses. A full stop before a small letter is that of `e.g.` or the like. */
const BREAK = /(?<=[.!?])\s+(?=[^a-z])|(?<=;)\s+/;

const VERB =
  'use(?! of)|migrate|switch|move|transition|replace|set|specify|configure|remove|upgrade|prefer|consider|rely';

/** Where an instruction starts, the surest sign first. */
const INSTRUCTIONS = [
  // `Use x`, `…, please migrate to x`, `you should set x`
  new RegExp(`(?<=^|[,:.-] |\\b(?:so|and|should|must) )(?:please |instead,? )*(?:${VERB})\\b`, 'i'),
  /\b(?:in favou?r of|(?:replaced|superseded) (?:by|with)|(?:renamed|moved) to|recommended|can be (?:safely )?removed)\b/i,
  /\b(?:please|instead)\b/i,
  /\b(?:see|refer to)\b/i,
];

/** `Deprecated.` or `This attribute is deprecated.`, which adds nothing to a line that says so. */
export function isBareDeprecation(advice: string): boolean {
  return /^(?:this(?: \w+){1,2} (?:is|has been) )?deprecated\.?$/i.test(advice);
}

/** `Use x.` for `DEPRECATED: Use x.` or `(Deprecated) Use x.`, since the line that quotes it has said so. */
export function withoutLabel(advice: string): string {
  return advice.replace(/^(?:deprecated[:.!]|\(deprecated\)) +(?=\S)/i, '');
}

export function clipAdvice(advice: string, limit = MAX_ADVICE): string {
  if (advice.length <= limit) return advice;
  const sentences = advice.split(BREAK);
  for (const instruction of INSTRUCTIONS) {
    const position = sentences.findIndex((sentence) => instruction.test(sentence));
    const sentence = sentences[position];
    if (sentence === undefined) continue;
    const rest = sentences.slice(position).join(' ');
    if (sentence.length <= limit) return rest.length <= limit ? rest : sentence;
    // From the instruction on, with as much before it as there is room for.
    const start = Math.min(sentence.search(instruction), sentence.indexOf(' ', sentence.length - limit + 1) + 1);
    return clip(start > 0 ? `…${sentence.slice(start)}` : sentence, limit);
  }
  return clip(advice, limit);
}

/** Between words where it can be, since half a name misleads. */
function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const space = text.lastIndexOf(' ', limit - 1);
  return `${text.slice(0, space > limit / 2 ? space : limit - 1)}…`;
}
