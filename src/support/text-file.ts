import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/**
 * The Encoding Standard's "decode": UTF-8, unless a byte-order mark says UTF-16, as in files that Windows PowerShell's
 * `>` wrote. The mark is dropped, and bytes that are not valid become U+FFFD.
 */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export function readTextFile(path: string): string {
  return decodeText(readFileSync(path));
}
