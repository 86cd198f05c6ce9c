import type { ContextBlock, HeaderBlock, MrkdwnElement, PlainTextElement, SectionBlock } from '@slack/web-api';
import type { Message } from '../alerts/message.js';
import { largestFitting } from './largest-fitting.js';
import { outlineOf } from './outline/message.js';
import { fitParts, type Item, lineOf, type Outline, type Part, type Pointer } from './outline/outline.js';
import { TONE_EMOJI } from './tone.js';
import { clip, defang } from './untrusted.js';

type Block = HeaderBlock | SectionBlock | ContextBlock;

export interface SlackPost {
  /** What a notification shows. */
  text: string;
  blocks: Block[];
}

export interface SlackMessage extends SlackPost {
  /** Replies with what the message only counts. The message is complete without them, since webhooks cannot reply. */
  thread?: SlackPost[];
}

const MAX_BLOCKS = 50;
const MAX_HEADER = 150;
const MAX_SECTION = 3000;
const MAX_LINE = 600;
/** Undocumented: Slack has answered `msg_blocks_too_long` from about 13,200 characters. */
const MAX_JSON = 12_000;
/** Slack tolerates only short bursts in one channel. */
const MAX_REPLIES = 4;

export function slackMessage(message: Message, now: number): SlackMessage {
  const outline = outlineOf(message, now);
  const emoji = TONE_EMOJI[outline.tone];
  const layOut = (parts: Part[]): Block[] => [
    { type: 'header', text: plain(escaped(`${emoji} ${outline.title ?? outline.headline}`, MAX_HEADER)) },
    ...context([plain(escaped(outline.context))]),
    ...parts.flatMap(partBlocks),
    ...context(outline.pointers.map(pointerElement)),
    ...context(outline.footer.map((line) => plain(escaped(line)))),
  ];
  const { counted, rest } = fitParts(outline.parts, (parts) => fits(layOut(parts)));
  const thread = replies(outline, [...rest, ...outline.further]);
  const text = escaped(`${emoji} ${defang(outline.headline)}`);
  return { text, blocks: layOut(counted), ...(thread.length > 0 && { thread }) };
}

function replies({ headline, title, pointers }: Outline, parts: Part[]): SlackPost[] {
  const layOut = (shown: Part[]) => [
    ...shown.flatMap(partBlocks),
    ...context(pointers.slice(0, 1).map(pointerElement)),
  ];
  const posts: SlackPost[] = [];
  for (let left = parts; left.length > 0; ) {
    const { shown, counted, rest } = fitParts(left, (tried) => fits(layOut(tried)));
    const last = posts.length === MAX_REPLIES - 1 || shown.length === 0;
    posts.push({ text: escaped(`More on ${defang(title ?? headline)}`), blocks: layOut(last ? counted : shown) });
    left = last ? [] : rest;
  }
  return posts;
}

function fits(blocks: Block[]): boolean {
  return blocks.length <= MAX_BLOCKS && JSON.stringify(blocks).length <= MAX_JSON;
}

/** Mrkdwn has no escape for `*`, `_` or a backtick, so whatever may quote a package is plain text. */
function partBlocks({ heading, tone, items }: Part): Block[] {
  const blocks: Block[] = heading ? [{ type: 'section', text: mrkdwn(`${TONE_EMOJI[tone]} *${heading}*`) }] : [];
  let open: PlainTextElement | null = null;
  for (const item of items) {
    for (const line of itemLines(item).filter(Boolean)) {
      if (open && open.text.length + line.length < MAX_SECTION) {
        open.text += `\n${line}`;
      } else {
        open = plain(line);
        blocks.push({ type: 'section', text: open });
      }
    }
    // A link takes a block of its own, which a one-line entry of a long list is not worth.
    if (item.pointer && (item.details || !item.bullet)) {
      blocks.push(...context([pointerElement(item.pointer)]));
      open = null;
    }
  }
  return blocks;
}

function itemLines(item: Item): string[] {
  const mark = item.bullet && (item.isFinding ? TONE_EMOJI[item.bullet] : '•');
  const line = mark ? `${mark} ${lineOf(item)}` : lineOf(item);
  // An em space, because Slack collapses ordinary ones.
  return [line, ...(item.details ?? []).map((detail) => `\u2003${detail}`)].map((text) => escaped(text));
}

function pointerElement(pointer: Pointer): PlainTextElement | MrkdwnElement {
  return 'url' in pointer
    ? mrkdwn(`<${escapeControls(pointer.url)}|${pointer.label}>`)
    : plain(escaped(`${pointer.label}: ${pointer.command}`));
}

function context(elements: (PlainTextElement | MrkdwnElement)[]): ContextBlock[] {
  const filled = elements.filter(({ text }) => text);
  return filled.length > 0 ? [{ type: 'context', elements: filled }] : [];
}

function plain(text: string): PlainTextElement {
  return { type: 'plain_text', text, emoji: false };
}

function mrkdwn(text: string): MrkdwnElement {
  return { type: 'mrkdwn', text, verbatim: true };
}

function escapeControls(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Slack measures after escaping, and a cut must not fall inside an entity. */
function escaped(text: string, limit = MAX_LINE): string {
  const cut = (length: number) => escapeControls(clip(text, Math.max(1, length)));
  return cut(largestFitting(text.length, (length) => JSON.stringify(cut(length)).length <= limit));
}
