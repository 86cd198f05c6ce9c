// Tells a sentence that deprecates the thing that it documents from one about a value, another resource or an API.
import { MENTION } from './comments.js';
import { type Paragraph, paragraphsOf } from './prose.js';
import { mayReferTo, type Subject } from './references.js';

/** What prose calls each kind of thing. */
const NOUNS: Record<Subject['kind'], RegExp> = {
  resource: /\b(?:resource|component)$/i,
  function: /\b(?:data ?source|function)$/i,
  property: /\b(?:field|attribute|property|argument|parameter|option|setting|block|flag|input|output)s?$/i,
};

/** `Note: ` or `WARNING - `. */
const NOTICE = /^(?:note|notice|warning|important|caution|attention) ?[:!-] */i;
/** `Deprecated: `, `[DEPRECATED] `, `(Optional, Deprecated) ` or `Deprecation notice: `; but not `Deprecated images`. */
const LABELS = [
  /^(?:\(\w+\) )?[([](?:\w+, )*deprecated\b[^()[\]]{0,100}[)\]][\s.:,-]*/i,
  /^deprecated(?: field)? ?(?:[.:!,;(–—-]+ *|$|(?=(?:in|since|as of|use|please) ))/i,
  /^DEPRECATED\b[\s.:,-]*/,
  /^deprecation(?: notice| warning| note)?: *(?=this )/i,
];
/** `X is deprecated`, `X has been marked as deprecated` or `X is in a deprecation phase`. Captures X and what follows. */
const CLAIM =
  /^(.{1,120}?) (?:is|are|was|were|ha(?:s|ve)(?: now)? been)(?: (?:now|currently|being|officially|considered|marked|as))* (?:deprecated|in a deprecation (?:phase|period))\b(.*)/i;
/** `deprecated for log rules` holds for some uses only. */
const CONDITION = /^ (?:for (?!removal)|when|if|unless)/;
/** `This field` or `This data source`. */
const THIS_THING = /^this(?: [a-z]+){1,2}$/i;
/** `The `box` resource`, which captures `box` and `resource`. */
const NAMED = /^(?:the |this )?(?:(?:resource|data source|field|attribute) )?`?([\w./:]+)`?(?: ([a-z ]+))?$/i;
/** What a label is about, where it is followed by `The `size` field …`. */
const TOPIC = /^(?:the |value )*`([\w./:]+)`/i;
/** A sentence that says what to do, or by when. */
const ADVICE = /\b(?:use\b|instead|migrat|replace|supersede|switch|transition|moved|remov)/i;
const MAX_SENTENCES_OF_ADVICE = 2;

/** The sentence that deprecates the subject, with the advice that follows it. */
export function deprecationStatedIn(comment: string, subject: Subject): string | null {
  if (!MENTION.test(comment)) return null;
  for (const paragraph of paragraphsOf(comment)) {
    const sentences = paragraph.sentences.map((sentence) => sentence.replace(NOTICE, ''));
    const position = sentences.findIndex((sentence, at) => deprecates(sentence, subject, paragraph, at === 0));
    if (position === -1) continue;
    const advice = sentences.slice(position + 1).filter((sentence) => ADVICE.test(sentence));
    return [withoutNeedlessLabel(sentences[position] ?? ''), ...advice.slice(0, MAX_SENTENCES_OF_ADVICE)].join(' ');
  }
  return null;
}

function labelOf(sentence: string): string {
  return LABELS.map((pattern) => pattern.exec(sentence)?.[0]).find(Boolean) ?? '';
}

/** `DEPRECATED: This resource is deprecated.` says it twice. */
function withoutNeedlessLabel(sentence: string): string {
  const statement = sentence.slice(labelOf(sentence).length);
  return /^[A-Z`]/.test(statement) && CLAIM.test(statement) ? statement : sentence;
}

function deprecates(sentence: string, subject: Subject, { isIntroduction }: Paragraph, isFirst: boolean): boolean {
  const label = labelOf(sentence);
  const statement = sentence.slice(label.length);
  const [, claimed, rest = ''] = CLAIM.exec(statement) ?? [];
  if (CONDITION.test(rest)) return false;
  if (claimed && isItself(claimed, subject)) return true;
  // A property such as `deprecated` tells of something else's deprecation.
  if (!isIntroduction || MENTION.test(subject.name)) return false;
  // Later in a paragraph, `This` may be whatever came before it.
  if (claimed === 'This') return isFirst || label !== '';
  return label !== '' && !isAboutAnother(statement, claimed, subject);
}

/** `This resource`, or the subject's own name. */
function isItself(phrase: string, subject: Subject): boolean {
  const { kind } = subject;
  // Many a function's docs were copied from its resource's.
  if (THIS_THING.test(phrase)) return NOUNS[kind].test(phrase) || (kind === 'function' && NOUNS.resource.test(phrase));
  const [, reference, noun] = NAMED.exec(phrase) ?? [];
  return reference !== undefined && mayReferTo(reference, subject) && (noun === undefined || NOUNS[kind].test(noun));
}

/** Whether what follows a label is about a value, or a part of the subject, or anything else that it names. */
function isAboutAnother(statement: string, claimed: string | undefined, subject: Subject): boolean {
  const topic = TOPIC.exec(statement)?.[1];
  if (topic !== undefined) return !mayReferTo(topic, subject);
  if (claimed === undefined) return false;
  return /`|\bvalues?\b/i.test(claimed) || (subject.kind !== 'property' && NOUNS.property.test(claimed));
}
