import { messageOf } from './errors.js';
import { redact } from './secrets.js';

/** Text from outside, fit to store: short, and without NUL, which PostgreSQL refuses. Null if empty. */
export function storable(text: unknown): string | null {
  return (typeof text === 'string' && text.replaceAll('\0', '').trim().slice(0, 1000)) || null;
}

/** Why something failed, fit to store, log and show. */
export function reasonOf(error: unknown): string {
  return storable(redact(messageOf(error))) ?? '';
}
