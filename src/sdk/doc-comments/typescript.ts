import { once } from '../once.js';
import { type DocComments, MENTION } from './comments.js';

/** What may stand between a comment and the offset of what it describes, such as `export declare const `. */
const LEAD_IN = /\*\/\s*(?:(?:export|default|declare|const)\s+)*$/;
const MAX_LEAD_IN = 80;
/** The `@param` and `@deprecated` tags that end a comment. */
const TAGS = /^[ \t]*@[a-z]+\b[\s\S]*/m;

/** `decode` turns a piece of an undecoded source into its characters. */
export function jsDocComments(source: string, decode = (text: string) => text): DocComments {
  function before(offset: number): string {
    const leadIn = LEAD_IN.exec(source.slice(Math.max(0, offset - MAX_LEAD_IN), offset))?.[0];
    if (leadIn === undefined) return '';
    const end = offset - leadIn.length;
    // A comment cannot hold `*/`, but it can hold `/**`, as in the pattern `src/**`.
    const sinceLast = source.slice(source.lastIndexOf('*/', end - 2) + 1, end);
    const start = sinceLast.indexOf('/**');
    if (start === -1) return '';
    const comment = decode(sinceLast.slice(start + '/**'.length));
    return comment
      .replace(/^[ \t]*\*(?: |$)|\r/gm, '')
      .replace(TAGS, '')
      .trim();
  }
  return {
    mayDeprecate: once(() => MENTION.test(source)),
    ofDeclaration: before,
    ofMember: ({ offset }) => before(offset),
  };
}
