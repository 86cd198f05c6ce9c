import type { Message } from '../alerts/message.js';
import { outlineOf } from './outline/message.js';
import { plainText } from './outline/plain.js';
import { painter } from './paint.js';

/** A terminal has no size limit, so a digest is shown whole. */
export function consoleMessage(message: Message, { now, colour }: { now: number; colour: boolean }): string {
  return plainText(outlineOf(message, now), painter(colour));
}
