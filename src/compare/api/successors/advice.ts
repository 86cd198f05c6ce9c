// Reads the name of a replacement from a deprecation's advice.

export interface Replacement {
  /** As the advice spells it: `tags`, `retention.days`, `aws_s3_bucket_acl`, `acme.index/box.Box`. */
  reference: string;
  /** What the advice calls it, if it says. */
  kind: 'resource' | 'function' | 'property' | undefined;
}

const CUE = String.raw`\b(?:use|using|in favou?r of|(?:replaced|superseded) (?:by|with)|(?:renamed|moved|migrate|switch|transition) to)`;
const NOUN =
  'resource|data[ -]?source|function|field|attribute|property|argument|parameter|block|option|setting|flag|list';
/** A name in any kind of quotes, or none. */
const NAME = String.raw`[\`'"]?(\w+(?:[./:-]\w+)*)[\`'"]?`;

/** `use the new `tags` field`. Captures a noun before the name, the name, and a noun after it. */
const ADVICE = new RegExp(
  `${CUE}:? (?:using |the |an? |new )*(?!th(?:is|at|ese|ose) )(?:(${NOUN}) )?${NAME}(?: (${NOUN})\\b)?`,
  'gi',
);
/** What follows a plain word that is a name, and not the start of a phrase such as `resource specific settings`. */
const END_OF_WORD = /^(?: ?instead\b|[.,;!)]|\s*$)/i;
/** `` `a` ``, `a_b`, `a.b` or `aB`. */
const CODE = /`|\w[_.][A-Za-z]|\b[a-z]+[A-Z]/;
/** `a and b`, `a, b` or `a in the b resource`: the name is one of several, or a part of something else. */
const PARTIAL =
  /^(?:,? (?:and (?!will|it |this |is )|or |(?:with)?in |o[fn] |from |with |under |inside |at )|, (?!which|it |this |and |as |see )| ?[=/])/i;
/** The rest of the clause, in which any other name would be a second replacement. */
const REST = /^.{0,200}?(?=[.;!](?:\s|$)| instead of | and will | https?:|$)/;
/** What leads up to a cue that is no advice, or that holds in one case only: `Do not `, `To sum them, `. */
const NO_ADVICE = /(?:\b(?:not|never|you|when|stop|avoid|longer|for)|n't|(?:^|\. )(?:to|if) [^.]*,(?: please)?) $/i;
const MAX_LEAD_UP = 120;
/** Real advice is a few sentences. The limit keeps the time for a package's text in bounds. */
const MAX_ADVICE = 2000;

/** The replacement that the advice names, if it names exactly one. */
export function replacementIn(advice: string | null | undefined): Replacement | undefined {
  if (!advice || advice.length > MAX_ADVICE) return undefined;
  const named: Replacement[] = [];
  for (const { 0: text, 1: leadingNoun, 2: reference = '', 3: trailingNoun, index } of advice.matchAll(ADVICE)) {
    if (NO_ADVICE.test(advice.slice(Math.max(0, index - MAX_LEAD_UP), index))) continue;
    const [noun, rest] = [leadingNoun ?? trailingNoun, advice.slice(index + text.length)];
    if (!CODE.test(text) && !noun && !END_OF_WORD.test(rest)) continue;
    if (PARTIAL.test(rest) || CODE.test(REST.exec(rest)?.[0] ?? '')) return undefined;
    named.push({ reference, kind: kindCalled(noun) });
  }
  return named.every(({ reference }) => reference === named[0]?.reference) ? named[0] : undefined;
}

function kindCalled(noun: string | undefined): Replacement['kind'] {
  if (noun === undefined) return undefined;
  if (/^resource/i.test(noun)) return 'resource';
  return /^(?:data|function)/i.test(noun) ? 'function' : 'property';
}
