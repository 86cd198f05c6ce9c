// Deprecation advice, cut to fit a summary. It tends to explain first, and to say what to do last.

/** In characters. */
const MAX_ADVICE = 140;

/** The space between two sentences or clauses. A full stop before a small letter is that of `e.g.` or the like. */
const BREAK = /(?<=[.!?])\s+(?=[^a-z])|(?<=;)\s+/;

/** Where an instruction starts, the surest sign first: `Please use`, `…, migrate to`, `in favor of`. */
const INSTRUCTIONS = [
  /(?<=^|[,:;.(-] ?|\b(?:so|and|should|must|to) )(?:please |instead,? )*(?:use|migrate|switch|move|replace|set|specify|configure|remove|upgrade|prefer|consider)\b/i,
  /\b(?:please (?!note|see|refer)|in favou?r of|(?:replaced|superseded) (?:by|with)|(?:renamed|moved) to|recommend)/i,
  /\binstead\b/i,
];

export function clipAdvice(advice: string): string {
  if (advice.length <= MAX_ADVICE) return advice;
  const sentences = advice.split(BREAK);
  for (const instruction of INSTRUCTIONS) {
    const position = sentences.findIndex((sentence) => instruction.test(sentence));
    const sentence = sentences[position];
    if (sentence === undefined) continue;
    const rest = sentences.slice(position).join(' ');
    if (sentence.length <= MAX_ADVICE) return rest.length <= MAX_ADVICE ? rest : sentence;
    // From the instruction on, with as much before it as there is room for.
    const start = Math.min(sentence.search(instruction), sentence.indexOf(' ', sentence.length - MAX_ADVICE + 1) + 1);
    return clip(start > 0 ? `…${sentence.slice(start)}` : sentence);
  }
  return clip(advice);
}

/** Between words where it can be, since half a name misleads. */
function clip(text: string): string {
  if (text.length <= MAX_ADVICE) return text;
  const space = text.lastIndexOf(' ', MAX_ADVICE - 1);
  return `${text.slice(0, space > MAX_ADVICE / 2 ? space : MAX_ADVICE - 1)}…`;
}
