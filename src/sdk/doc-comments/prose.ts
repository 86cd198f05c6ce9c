// A doc comment's Markdown as plain sentences, without the examples, lists and tables, which speak of other things.
import { collapseWhitespace } from '../../support/text.js';

export interface Paragraph {
  sentences: string[];
  /** Whether it stands before the first heading. Later ones have topics of their own. */
  isIntroduction: boolean;
}

const FENCE = /^\s*```/;
const HEADING = /^\s*#{1,6} /;
/** The marks of a heading that is only there to be loud: `### DEPRECATED! Use getBox.` */
const SHOUTED = /^#{1,6} (?=DEPRECATED[!:.])/;
/** `* a`, `- a`, `1. a` or `| a | b |`. */
const ITEM = /^\s*(?:[*+-] |\d+\. |\|)/;
/** The `>`, `~>` or `!>` of a callout. */
const CALLOUT = /^\s*(?:[~!-] ?)?>\s*/;
/** `[text](address)`, which captures the text. */
const LINK = /\[([^[\]]*)\]\([^()\s]*\)/g;
/** `**Note** ` or `**Deprecated** `: bold type ends a label as a colon would. */
const BOLD_LABEL = /\*\*([A-Z][A-Za-z ]{0,30})\*\*(?= +[A-Z`])/g;
/** The generator takes the underscores of `host_tags_lists` for emphasis, and writes `host*tags*lists`. */
const MANGLED_UNDERSCORE = /(?<=\w)\*(?=\w)/g;
/** After a full stop, or before a label that starts a line or a sentence of its own. */
const SENTENCE_BREAK =
  /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s+|\n(?=[([]?(?:Deprecated|DEPRECATED)\b)|(?<=[\w"`]) (?=Deprecated: [A-Z])/;
/** A list whose line breaks were lost: `Types are: * IPv4: An address. * FQDN: A name.` */
const RUN_IN_LIST = /[.:] [*-] [\s\S]*/;

export function paragraphsOf(markdown: string): Paragraph[] {
  const blocks: { lines: string[]; isIntroduction: boolean }[] = [];
  let isIntroduction = true;
  let within: 'gap' | 'paragraph' | 'callout' | 'list' | 'code' = 'gap';
  for (const written of markdown.split('\n')) {
    const line = written.replace(CALLOUT, '').replace(SHOUTED, '');
    if (FENCE.test(line)) within = within === 'code' ? 'gap' : 'code';
    else if (within === 'code') continue;
    else if (line.trim() === '') within = 'gap';
    else if (HEADING.test(line)) [within, isIntroduction] = ['gap', false];
    else if (ITEM.test(line)) within = 'list';
    else if (within === 'gap' || (line !== written && within !== 'callout')) {
      blocks.push({ lines: [line], isIntroduction });
      within = line === written ? 'paragraph' : 'callout';
    } else if (within !== 'list') blocks.at(-1)?.lines.push(line);
  }
  return blocks.map(({ lines, isIntroduction }) => ({ sentences: sentencesOf(lines), isIntroduction }));
}

function sentencesOf(lines: string[]): string[] {
  const text = lines.map(collapseWhitespace).join('\n');
  const plain = text
    .replace(LINK, '$1')
    .replace(BOLD_LABEL, '$1:')
    .replaceAll('**', '')
    .replace(MANGLED_UNDERSCORE, '_')
    .replace(RUN_IN_LIST, '.');
  return plain.split(SENTENCE_BREAK).map(collapseWhitespace);
}
