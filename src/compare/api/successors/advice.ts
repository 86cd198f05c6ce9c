// Reads the name of a replacement from a deprecation's advice.

export interface Replacement {
  /** As the advice spells it: `tags`, `retention.days`, `aws_s3_bucket_acl`, `acme.index/box.Box`. */
  reference: string;
  /** What the advice calls it, if it says. */
  kind: 'resource' | 'function' | 'property' | undefined;
}

const CUE = String.raw`\b(?:use|using|in favou?r of|(?:replaced|superseded) (?:by|with)|(?:renamed|moved|migrate|switch|transition) to)`;
const NOUN = 'resource|data[ -]?source|function|field|attribute|property|argument|parameter|block|option|setting|flag';
/** A name in any kind of quotes, or none. */
const NAME = String.raw`[\`'"]?(\w+(?:[./:-]\w+)*)[\`'"]?`;

/** `use the new `tags` field`. Captures a noun before the name, the name, and a noun after it. */
const ADVICE = new RegExp(`${CUE}:? (?:using |the |new )*(?:(${NOUN}) )?${NAME}(?: (${NOUN})\\b)?`, 'gi');
/** What follows the whole of a replacement. After `and`, `or`, `in` or `of`, the name is only a part of it. */
const END =
  /^(?: ?instead\b(?! of)| ?[.;!)](?:\s|$)|\s*$| (?:and (?:it |this )?(?:will|is)|which|as|going forward)\b|, (?:and )?(?:which|it|this|will)\b)/i;
/** `Do not use`, `if you use`. */
const NO_ADVICE = /\b(?:not|n't|never|you|when|if|stop|avoid|longer) $/i;

/** The replacement that the advice names, if it names exactly one. */
export function replacementIn(advice: string | null | undefined): Replacement | undefined {
  if (!advice) return undefined;
  const matches = [...advice.matchAll(ADVICE)].filter(
    ({ index }) => !NO_ADVICE.test(advice.slice(Math.max(0, index - 10), index)),
  );
  const whole = matches.filter(({ 0: text, index }) => END.test(advice.slice(index + text.length)));
  const [first] = whole;
  if (!first || whole.some((match) => match[2] !== first[2])) return undefined;
  const [, leadingNoun, reference = '', trailingNoun] = first;
  return { reference, kind: kindCalled(leadingNoun ?? trailingNoun) };
}

function kindCalled(noun: string | undefined): Replacement['kind'] {
  if (noun === undefined) return undefined;
  if (/^resource/i.test(noun)) return 'resource';
  return /^(?:data|function)/i.test(noun) ? 'function' : 'property';
}
